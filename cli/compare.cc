#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/cli/lab_solver.h"
#include "foucault/cli/measurement_options.h"
#include "foucault/cli/report_options.h"
#include "foucault/hardware/read.h"
#include "foucault/report/comparison_report.h"
#include "foucault/support/error.h"

namespace foucault::cli {
namespace {

ComparisonOptions comparison_options(const Arguments& arguments) {
  const std::set<std::string> fits = arguments.choices("fit", {"gain", "phase", "shift", "offset"});
  ComparisonOptions options{.case_name = arguments.text("case")};
  options.fit_gain = fits.contains("gain");
  options.fit_phase = fits.contains("phase");
  options.fit_shift = fits.contains("shift");
  options.fit_offset = fits.contains("offset");
  return options;
}

Signals signals_to_compare(const std::string& file, const Signals& measured, const ImportPlan& plan,
                           const Progress& progress) {
  Signals signals = read_signals(file, progress);
  if (!needs_simulated_air(signals, measured)) return signals;
  if (is_simulated(signals) && !signals.scenario.empty()) {
    if (linked_solver() == nullptr) hand_over_to_solver();
    linked_solver()->subtract_simulated_air(signals);
  } else if (is_measured(signals)) {
    correct(signals, plan.corrections);  // of the same coil, so corrected alike
  }
  return signals;
}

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

void print_comparison_json(const Comparison& comparison) {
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
  fmt::print("{}\n", json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

void print_comparison(const Comparison& comparison) {
  const Signals& measured = comparison.measured;
  const Agreement& overall = comparison.overall;
  fmt::print("compared       the {} at {} points\nRMS over peak  {:.3g} %\npeak error     {:+.3g} %\n",
             comparison.quantity_name(), overall.points, 100 * overall.rms_of_peak, 100 * overall.peak_error);
  if (!std::isnan(overall.phase_error_deg))
    fmt::print("phase error    {:+.3g} degrees\n", overall.phase_error_deg);
  if (comparison.variation)
    fmt::print("variation      {:.3g} % RMS over peak, each scan less its mean: this judges the defect\n",
               100 * comparison.variation->rms_of_peak);
  if (const auto& part = comparison.worst_part)
    fmt::print("worst part     {:.3g} % RMS over its own peak, less the noise: {}\n", 100 * part->rms_of_peak,
               part->name());
  if (comparison.fitted.empty()) fmt::print("fitted         nothing\n");
  for (const auto& [name, value] : comparison.fitted) fmt::print("fitted         {} = {:.5g}\n", name, value);
  for (const std::string& step : measured.history) fmt::print("measurement    {}\n", step);
  if (comparison.curves.size() == 1) return;
  fmt::print("\n{:<24} {:<14} {:>12} {:>9} {:>9} {:>10}\n", "case", "channel", sample_heading(measured),
             "rms_%", "peak_%", "phase_deg");
  for (const auto& [case_index, frequency, channel, agreement] : comparison.curves)
    fmt::print(
        "{:<24} {:<14} {:>12} {:>9.3g} {:>+9.3g} {:>10}\n", measured.cases[case_index].name,
        measured.channels[channel].name,
        frequency                 ? fmt::to_string(measured.samples()[*frequency])
        : measured.is_over_time() ? "all"
                                  : "sweep",
        100 * agreement.rms_of_peak, 100 * agreement.peak_error,
        std::isnan(agreement.phase_error_deg) ? "-" : fmt::format("{:+.3g}", agreement.phase_error_deg));
}

void hold_to_limit(const Comparison& comparison, double limit) {
  const double error = comparison.worst_rms_of_peak();
  if (error <= limit) return;
  const auto& part = comparison.worst_part;
  throw Error("the RMS error of {:.3g} % of the peak{} is over --max-error, {:g} %", 100 * error,
              part && part->rms_of_peak == error ? " of " + part->name() : "", 100 * limit);
}

int run_compare(const Arguments& arguments) {
  const std::string& file = arguments.operands[0];
  const ComparisonOptions options = comparison_options(arguments);
  const std::optional<double> limit = arguments.share("max-error");
  const std::string page = arguments.has("output") ? page_file(arguments) : "";
  const bool is_scenario = is_scenario_file(file);
  if (is_scenario && linked_solver() == nullptr) hand_over_to_solver();
  const Progress progress = console_progress(arguments);
  const ImportPlan plan = measurement_plan(arguments, {arguments.operands[1]}, progress);
  const Signals measured = import_files(plan, progress);
  const Signals simulated =
      is_scenario ? linked_solver()->simulate_as_measured(read_scenario(file, progress), measured, options)
                  : signals_to_compare(file, measured, plan, progress);
  const Comparison comparison = compare(simulated, measured, options, progress);
  if (!page.empty()) report::comparison_page(comparison).write(page);
  (arguments.has("json") ? print_comparison_json : print_comparison)(comparison);
  if (limit) hold_to_limit(comparison, *limit);
  return 0;
}

}  // namespace

Command compare_command() {
  return {
      .operands = "SCENARIO|SIGNALS MEASURED",
      .description =
          "Lays a simulation over a measurement, on the measurement's grid, and prints the RMS of their "
          "complex\n"
          "difference over the measured peak, and the errors of peak and phase. Nothing is fitted unless "
          "asked.",
      .example =
          "foucault compare scenarios/team15-900hz.toml examples/measured/team15-900hz.csv -o team15.html",
      .options = with_measurement_options(
          {{"output,o", "PAGE.html", "plot overlays, residuals and the impedance plane", Product::page},
           {"json", "", "print JSON"},
           {"max-error", "LIMIT",
            "exit with 1 if RMS over peak, overall or of one frequency or channel, is above this, such as "
            "4%"},
           {"case", "NAME", "the simulated case (default: pair cases by name)"},
           {"fit", "WHAT", "fit any of gain, phase, shift and offset, such as gain,phase"}}),
      .run = run_compare};
}

}  // namespace foucault::cli
