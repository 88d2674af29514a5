#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "foucault/hardware/formats/formula.h"
#include "foucault/signals/tables/table.h"

// Frequencies that were counted rather than set, and so differ from row to row of one scan.
namespace foucault {

/// What a table's first rows hold.
struct CountedRows {
  std::vector<double> frequencies_hz;
  std::vector<std::pair<double, double>> places;
  double frequency_rounding = 0;  ///< As a share of it.
};

/// Whether the frequency is that of an LC tank whose inductance `formula` gives: f²L then stays the same.
bool is_tank_frequency(const CountedRows& rows, const ReadingFormula& formula, const TableSample& sample);

/// One frequency for a tank's scan: its usual one, to three digits, so that like scans mostly share it.
double nominal_tank_frequency(const CountedRows& rows);

/// Whether a tank's reading may be stored at the nominal frequency. A coil's inductance hardly changes so
/// far.
bool is_near_tank_frequency(double frequency_hz, double nominal_hz);

/// Takes the jitter out of a counter's readings of steady frequencies.
class SteadyFrequencies {
 public:
  /// Nothing unless the rows are a scan whose frequency jitters. `given_hz` is one that it is known to have.
  static std::optional<SteadyFrequencies> of(const CountedRows& rows, std::optional<double> given_hz);

  double steadied(double frequency_hz);

 private:
  std::set<double> steady_hz_;
};

}  // namespace foucault
