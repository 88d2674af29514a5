#include "foucault/report/pulse_table.h"

#include "foucault/report/signal_plots.h"
#include "foucault/signals/pulse_features.h"

namespace foucault::report {

Table pulse_table(const Signals& signals, const std::vector<std::size_t>& cases) {
  const Signals shown = select_cases(signals, cases);
  Table table{"Features of the traces",
              {"Case", "Channel", "x (mm)", "Peak", "Time to peak", "Zero crossing", "Late decay rate (1/s)"},
              {},
              "Each is read where the case's trace is largest. Δ marks a change from the sound specimen."};
  const auto time_text = [](const std::optional<double>& time) { return time ? prefixed(*time, "s") : ""; };
  for (const PulseSummary& summary : summarise_pulses(shown)) {
    const ChannelInfo& channel = shown.channels[summary.channel];
    const auto& [peak, time_to_peak, crossing, rate] = summary.features;
    if (peak)
      table.rows.push_back({shown.cases[summary.case_index].name,
                            (summary.is_change ? "Δ " : "") + channel.name,
                            rounded(shown.x_mm[summary.position], 4), prefixed(*peak, channel.unit()),
                            time_text(time_to_peak), time_text(crossing), rate ? rounded(*rate, 4) : ""});
  }
  return table;
}

}  // namespace foucault::report
