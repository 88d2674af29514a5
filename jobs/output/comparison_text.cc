#include <fmt/format.h>
#include <cmath>
#include <nlohmann/json.hpp>

#include "foucault/inverse/output/json.h"
#include "foucault/jobs/output/comparison_text.h"

namespace foucault::jobs {
namespace {

const char* sample_heading(const Signals& signals) {
  return signals.is_over_time() ? "time_s" : "frequency_hz";
}

nlohmann::ordered_json agreement_json(const Agreement& agreement) {
  return {{"rms_of_peak", agreement.rms_of_peak},
          {"max_of_peak", agreement.max_of_peak},
          {"peak_error", agreement.peak_error},
          {"phase_error_deg", agreement.phase_error_deg},
          {"points", agreement.points}};
}

}  // namespace

std::string comparison_json(const Comparison& comparison) {
  const Signals& measured = comparison.measured;
  nlohmann::ordered_json json = agreement_json(comparison.overall);
  if (comparison.variation) json["variation"] = agreement_json(*comparison.variation);
  if (const auto& part = comparison.worst_part)
    json["worst_part"] = {{"rms_of_peak", part->rms_of_peak},
                          {"channel", part->channel},
                          {part->is_over_time ? "first_s" : "lowest_hz", part->lowest_hz},
                          {part->is_over_time ? "last_s" : "highest_hz", part->highest_hz}};
  json["points_left_out"] = comparison.points_left_out;
  json["quantity"] = comparison.quantity_name();
  json["fitted"] = nlohmann::ordered_json::object();
  for (const auto& [name, value] : comparison.fitted) json["fitted"][name] = value;
  json["history"] = measured.history;
  for (const Comparison::Curve& curve : comparison.curves) {
    nlohmann::ordered_json entry{{"case", measured.cases[curve.case_index].name},
                                 {"simulated_case", comparison.simulated.cases[curve.case_index].name},
                                 {"channel", measured.channels[curve.channel].name}};
    if (curve.frequency) entry[sample_heading(measured)] = measured.samples()[*curve.frequency];
    entry.update(agreement_json(curve.agreement));
    json["curves"].push_back(std::move(entry));
  }
  return inverse::json_text(json);
}

std::string comparison_text(const Comparison& comparison) {
  std::string text;
  const Signals& measured = comparison.measured;
  const Agreement& overall = comparison.overall;
  text += fmt::format(
      "compared       the {} at {} points\nRMS over peak  {:.3g} %\npeak error     {:+.3g} %\n",
      comparison.quantity_name(), overall.points, 100 * overall.rms_of_peak, 100 * overall.peak_error);
  if (!std::isnan(overall.phase_error_deg))
    text += fmt::format("phase error    {:+.3g} degrees\n", overall.phase_error_deg);
  if (comparison.variation)
    text += fmt::format(
        "variation      {:.3g} % RMS over peak, each scan less its mean: this judges the defect\n",
        100 * comparison.variation->rms_of_peak);
  if (const auto& part = comparison.worst_part)
    text += fmt::format("worst part     {:.3g} % RMS over its own peak, less the noise: {}\n",
                        100 * part->rms_of_peak, part->name());
  if (comparison.fitted.empty()) text += "fitted         nothing\n";
  for (const auto& [name, value] : comparison.fitted)
    text += fmt::format("fitted         {} = {:.5g}\n", name, value);
  for (const std::string& step : measured.history) text += fmt::format("measurement    {}\n", step);
  if (comparison.curves.size() == 1) return text;
  text += fmt::format("\n{:<24} {:<14} {:>12} {:>9} {:>9} {:>10}\n", "case", "channel",
                      sample_heading(measured), "rms_%", "peak_%", "phase_deg");
  for (const auto& [case_index, frequency, channel, agreement] : comparison.curves)
    text += fmt::format(
        "{:<24} {:<14} {:>12} {:>9.3g} {:>+9.3g} {:>10}\n", measured.cases[case_index].name,
        measured.channels[channel].name,
        frequency                 ? fmt::to_string(measured.samples()[*frequency])
        : measured.is_over_time() ? "all"
                                  : "sweep",
        100 * agreement.rms_of_peak, 100 * agreement.peak_error,
        std::isnan(agreement.phase_error_deg) ? "-" : fmt::format("{:+.3g}", agreement.phase_error_deg));
  return text;
}

}  // namespace foucault::jobs
