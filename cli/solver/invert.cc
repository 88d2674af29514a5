#include "foucault/study/invert.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/cli/measurement_options.h"
#include "foucault/cli/report_options.h"
#include "foucault/hardware/read.h"
#include "foucault/signals/tables/text.h"
#include "foucault/study/inversion/inversion_output.h"
#include "foucault/study/invert_indications.h"
#include "foucault/support/error.h"
#include "foucault/support/files.h"

namespace foucault::cli {
namespace {

/// FILE:KEY=VALUE,... where a scenario's file may stand among the numbers.
Calibration parse_calibration(const std::string& text, const ImportOptions& reading,
                              const Progress& progress) {
  const auto malformed = [&] {
    return InputError(
        "--calibrate is '{}'; it takes FILE:KEY=VALUE,... or FILE:STANDARD.toml, such as "
        "standard.csv:conductivity_s_per_m=17.47e6,thickness_mm=15",
        text);
  };
  const std::size_t colon = text.rfind(':');
  if (colon == std::string::npos || colon + 1 == text.size()) throw malformed();
  Calibration standard;
  for (const std::string_view item : split(std::string_view(text).substr(colon + 1), ',')) {
    if (item.ends_with(".toml") && !standard.scenario) {
      standard.scenario = read_scenario(item, progress);
      continue;
    }
    const std::vector<std::string_view> sides = split(item, '=');
    const auto value = sides.size() == 2 ? parse_number(sides[1]) : std::nullopt;
    if (!value || !standard.known.emplace(sides[0], *value).second) throw malformed();
  }
  standard.signals = import_file(text.substr(0, colon), reading, progress);
  return standard;
}

int run_invert(const Arguments& arguments) {
  const Progress progress = console_progress(arguments);
  Scenario scenario = read_scenario(arguments.operands[0], progress);
  if (const auto tolerance = arguments.number("tolerance")) scenario = scenario.with_tolerance(*tolerance);
  ImportPlan plan =
      measurement_plan(arguments, {arguments.operands.begin() + 1, arguments.operands.end()}, progress);
  InvertOptions options{.corrections = std::exchange(plan.corrections, {}),
                        .start_model = arguments.text("start"),
                        .model_error = arguments.share("model-error")};
  if (const auto repeats = arguments.choice("repeats", {"mean", "each"}))
    options.average_repeats = repeats == 0;
  if (const auto part = arguments.choice("component", {"real", "imaginary"}))
    options.component = part == 0 ? ChannelInfo::Parts::real : ChannelInfo::Parts::imaginary;
  for (const std::string& text : arguments.all("calibrate"))
    options.calibrations.push_back(parse_calibration(text, plan.options, progress));
  if (const auto file = arguments.text("surrogate"))
    options.surrogate_database = read_signals(*file, progress);
  std::optional<OutputFile> page;  // opened first, so that an unwritable folder shows before the work
  if (arguments.has("output")) page.emplace(page_file(arguments));

  Signals signals = import_files(plan, progress);
  const Inversion inversion = arguments.has("indications")
                                  ? invert_indications(scenario, std::move(signals), options, {}, progress)
                                  : invert(scenario, std::move(signals), options, progress);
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
      "shape = \"free\", or a slot with profile = \"free\", finds the outline itself, with a band round it.\n"
      "Several files of signals are joined, as by 'import'.",
      "foucault invert scenarios/invert-team15.toml examples/measured/team15-900hz.csv -o fit.html",
      with_measurement_options(
          {{"calibrate", "FILE:KEY=VALUE,...",
            "a standard or a notch, and its own numbers or STANDARD.toml; may be repeated"},
           {"indications", "", "fit each indication of long pulls or rasters, as 'indications' finds them"},
           {"component", "real|imaginary", "fit only the resistance, or only the reactance"},
           {"repeats", "mean|each", "how to fit a specimen's repeats (default: mean for measured sweeps)"},
           {"start", "MODEL", "take the first guesses from a trained model"},
           {"surrogate", "DATABASE", "interpolate a database of this scenario instead of solving"},
           {"model-error", "E",
            "count a smooth error of this share, in place of a real probe's usual errors"},
           {"tolerance", "T", "the solver's tolerance (default: the scenario's)"},
           {"output,o", "REPORT.html", "draw the fit over the data, and the defect found", Product::page},
           {"json", "", "print the result as JSON"}}),
      run_invert};
}

}  // namespace foucault::cli
