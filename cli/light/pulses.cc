#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/hardware/read.h"
#include "foucault/signals/pulse_features.h"

namespace foucault::cli {
namespace {

using NamedNumbers = std::vector<std::pair<const char*, std::optional<double>>>;

NamedNumbers numbers_of(const Signals& signals, const PulseSummary& summary, bool has_lift_offs) {
  const PulseFeatures& features = summary.features;
  NamedNumbers numbers{{"x_mm", signals.x_mm[summary.position]},
                       {"peak", features.peak},
                       {"time_to_peak_s", features.time_to_peak_s},
                       {"zero_crossing_s", features.zero_crossing_s},
                       {"decay_rate_per_s", features.decay_rate_per_s}};
  if (!signals.z_mm.empty()) numbers.insert(numbers.begin() + 1, {"z_mm", signals.z_mm[summary.position]});
  if (has_lift_offs)
    numbers.insert(numbers.end(), {{"intersection_s", summary.intersection_s},
                                   {"at_intersection", summary.at_intersection}});
  return numbers;
}

int run_pulses(const Arguments& arguments) {
  const Progress progress = console_progress(arguments);
  const Signals signals = read_signals(arguments.operands[0], progress);
  PulseSummaryOptions options{arguments.has("whole"), arguments.has("all-positions")};
  if (const auto file = arguments.text("lift-off")) options.lift_offs = read_signals(*file, progress);
  auto json = nlohmann::ordered_json::array();
  std::string rows;
  std::string header;
  for (const PulseSummary& summary : summarise_pulses(signals, options)) {
    const std::string& name = signals.cases[summary.case_index].name;
    const ChannelInfo& channel = signals.channels[summary.channel];
    const char* const trace = summary.is_change ? "change" : "whole";
    nlohmann::ordered_json& entry = json.emplace_back(nlohmann::ordered_json{
        {"case", name}, {"channel", channel.name}, {"trace", trace}, {"unit", channel.unit()}});
    constexpr std::string_view start = "{:<20} {:<12} {:<6} {:<4}";
    header = fmt::format(start, "case", "channel", "trace", "unit");
    rows += fmt::format(start, name, channel.name, trace, channel.unit());
    for (const auto& [key, number] : numbers_of(signals, summary, options.lift_offs.has_value())) {
      entry[key] = number ? nlohmann::ordered_json(*number) : nlohmann::ordered_json();
      const std::size_t width = std::max<std::size_t>(std::string_view(key).size(), 10) + 1;
      header += fmt::format("{:>{}}", key, width);
      rows += fmt::format("{:>{}}", number ? fmt::format("{:.4g}", *number) : "-", width);
    }
    rows += '\n';
  }
  if (arguments.has("json"))
    fmt::print("{}\n", json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
  else
    fmt::print("{}\n{}", header, rows);
  return 0;
}

}  // namespace

Command pulses_command() {
  return {
      .operands = "SIGNALS",
      .description =
          "Reads each pulsed trace's peak, time to peak, zero crossing and late decay rate. They are those "
          "of a\n"
          "case's change if it has one, at the position where that is largest.",
      .example = "foucault pulses lap-joint.h5 --lift-off lift-offs.h5",
      .options = {{"lift-off", "FILE", "also read each trace where these traces at several lift-offs cross"},
                  {"whole", "", "use the whole readings, and not the change"},
                  {"all-positions", "", "give a row for every position"},
                  {"json", "", "print JSON"}},
      .run = run_pulses};
}

}  // namespace foucault::cli
