#include "foucault/cli/measurement_options.h"

namespace foucault::cli {

std::vector<Option> with_measurement_options(std::vector<Option> own) {
  own.insert(
      own.end(),
      {{"columns", "NAMES",
        "what the columns hold: one name each, or COLUMN=NAME pairs. Names: frequency_hz, time_s, x_mm, "
        "z_mm, "
        "r_ohm, x_ohm, minus_x_ohm, magnitude_ohm, phase_deg, l_mH, q, d, lp_mH, rp_ohm, z_ohm "
        "(complex), x_v, y_v, "
        "delta_r_ohm, delta_x_ohm, delta_l_uH (or other units), case, repeat, label; r_100kHz_ohm "
        "states a frequency; - skips one"},
       {"frequency", "HZ",
        "the frequency of a table that has no such column, or to store an LC tank's readings at"},
       {"tank-capacitance-pf", "C",
        "take the table's frequency for that of an LC tank with this capacitor, and so find L"},
       {"channel", "NAME", "the coil that was measured, or a channel such as pickup.V"},
       {"decimal", "MARK", "point or comma, where the numbers leave it open"},
       {"traces", "WHAT", "what a table's pulses are: its rows, or its columns as cases or as channels"},
       {"time-step", "S", "the time between the readings of pulses that have no times"},
       {"trigger", "S", "make this time of the file t = 0"},
       {"zero", "FROM:TO", "subtract each trace's mean between these times, in s"},
       {"gates", "FIRST:LAST:COUNT", "average each trace in gates at these logarithmic times, in s"},
       {"speed", "MM_PER_S", "make a scan of a hand probe's trace over time"},
       {"air", "FILE", "take the change from this reading in air"},
       {"sound", "FILE", "take the change from this reading over sound metal"},
       {"baseline", "", "take the change from the line through each scan's ends"},
       {"stray-capacitance-pf", "C|fit",
        "remove this capacitance across the coil, or the one that --air shows"},
       {"wire-resistance-ohm", "R|fit", "remove this resistance, or the one that --air shows"},
       {"drift", "", "remove the wire resistance's drift since the sweep in air"},
       {"notch", "FILE", "set gain and phase from this scan of a reference notch"},
       {"notch-expected", "FILE", "the notch's simulated signal"}});
  return own;
}

}  // namespace foucault::cli
