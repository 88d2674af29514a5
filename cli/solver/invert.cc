#include "foucault/study/invert.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/cli/measurement_options.h"
#include "foucault/cli/report_options.h"
#include "foucault/hardware/read.h"
#include "foucault/study/inversion/inversion_output.h"
#include "foucault/support/error.h"
#include "foucault/support/files.h"

namespace foucault::cli {
namespace {

Calibration parse_calibration(const std::string& text, const ImportOptions& reading,
                              const Progress& progress) {
  const std::size_t colon = text.rfind(':');
  std::map<std::string, double> known;
  std::istringstream items(colon == std::string::npos ? "" : text.substr(colon + 1));
  for (std::string item; std::getline(items, item, ',');) {
    const std::size_t equals = item.find('=');
    const Arguments value{
        .options = {{"calibrate", {equals == std::string::npos ? item : item.substr(equals + 1)}}}};
    known[item.substr(0, equals)] = value.number("calibrate").value();
  }
  if (known.empty())
    throw InputError("--calibrate takes FILE:KEY=VALUE, such as standard.csv:conductivity_s_per_m=17.47e6");
  return {import_file(text.substr(0, colon), reading, progress), known};
}

int run_invert(const Arguments& arguments) {
  const Progress progress = console_progress(arguments);
  Scenario scenario = read_scenario(arguments.operands[0], progress);
  if (const auto tolerance = arguments.number("tolerance")) scenario = scenario.with_tolerance(*tolerance);
  ImportPlan plan =
      measurement_plan(arguments, {arguments.operands.begin() + 1, arguments.operands.end()}, progress);
  InvertOptions options{.corrections = std::exchange(plan.corrections, {}),
                        .start_model = arguments.text("start"),
                        .model_error = arguments.number("model-error")};
  if (const auto repeats = arguments.choice("repeats", {"mean", "each"}))
    options.average_repeats = repeats == 0;
  if (const auto text = arguments.text("calibrate"))
    options.calibration = parse_calibration(*text, plan.options, progress);
  if (const auto file = arguments.text("surrogate"))
    options.surrogate_database = read_signals(*file, progress);
  std::optional<OutputFile> page;  // opened first, so that an unwritable folder shows before the work
  if (arguments.has("output")) page.emplace(page_file(arguments));

  const Inversion inversion = invert(scenario, import_files(plan, progress), options, progress);
  fmt::print("{}", arguments.has("json") ? inversion_json(inversion) : inversion_text(inversion));
  if (page) {
    page->append(inversion_page(inversion).html());
    page->commit();
  }
  const auto failed =
      std::ranges::count_if(inversion.cases, [](const CaseInversion& each) { return each.shapes.empty(); });
  if (failed == 0) return 0;
  throw Error("{} of {} cases could not be fitted; the result gives the causes", failed,
              inversion.cases.size());
}

}  // namespace

Command invert_command() {
  return {
      "SCENARIO SIGNALS...",
      "Fits the scenario's {min, max} numbers to each case of the signals, and gives 90 % intervals.\n"
      "Several [[case]] tables, or a list of shapes, are candidates that it ranks.\n"
      "Several files of signals are joined, as by 'import'.",
      "foucault invert scenarios/invert-team15.toml examples/measured/team15-900hz.csv -o fit.html",
      with_measurement_options(
          {{"calibrate", "FILE:KEY=VALUE,...", "a standard or a notch, and what is known of it"},
           {"repeats", "mean|each", "how to fit a specimen's repeats (default: mean for measured sweeps)"},
           {"start", "MODEL", "take the first guesses from a trained model"},
           {"surrogate", "DATABASE", "interpolate a database of this scenario instead of solving"},
           {"model-error", "E", "the least relative error to count (default: 0.02 for measured signals)"},
           {"tolerance", "T", "the solver's tolerance (default: the scenario's)"},
           {"output,o", "REPORT.html", "draw the fit over the data, and the defect found"},
           {"json", "", "print the result as JSON"}}),
      run_invert};
}

}  // namespace foucault::cli
