#include <fmt/core.h>
#include <algorithm>
#include <utility>

#include "foucault/jobs/solving/solving_jobs.h"
#include "foucault/study/inversion/inversion_output.h"
#include "foucault/study/invert_indications.h"

namespace foucault::jobs {
namespace {

/// FILE:KEY=VALUE,... where a scenario's file may stand among the numbers.
Calibration parse_calibration(const Request& request, const std::string& text, const ImportOptions& reading) {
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
    if (request.is_scenario(std::string(item)) && !standard.scenario) {
      standard.scenario = request.scenario(std::string(item));
      continue;
    }
    const std::vector<std::string_view> sides = split(item, '=');
    const auto value = sides.size() == 2 ? parse_number(sides[1]) : std::nullopt;
    if (!value || !standard.known.emplace(sides[0], *value).second) throw malformed();
  }
  standard.signals = request.signals(text.substr(0, colon), reading);
  return standard;
}

}  // namespace

Findings invert(const Request& request) {
  const Scenario scenario = scenario_to_solve(request);
  ImportPlan plan = measurement_plan(request, {request.operands.begin() + 1, request.operands.end()});
  InvertOptions options{.corrections = std::exchange(plan.corrections, {}),
                        .start_model = request.text("start"),
                        .model_error = request.share("model-error")};
  if (const auto repeats = request.choice("repeats", {"mean", "each"}))
    options.average_repeats = repeats == 0;
  if (const auto part = request.choice("component", {"real", "imaginary"}))
    options.component = part == 0 ? ChannelInfo::Parts::real : ChannelInfo::Parts::imaginary;
  for (const std::string& text : request.all("calibrate"))
    options.calibrations.push_back(parse_calibration(request, text, plan.options));
  if (const auto file = request.text("surrogate")) options.surrogate_database = request.signals(*file);

  Signals signals = import_files(plan, request.progress);
  const auto inversion = std::make_shared<const Inversion>(
      request.has("indications")
          ? invert_indications(scenario, std::move(signals), options, {}, request.progress)
          : foucault::invert(scenario, std::move(signals), options, request.progress));
  const auto failed =
      std::ranges::count_if(inversion->cases, [](const CaseInversion& each) { return each.shapes.empty(); });
  return {.text = [inversion] { return inversion_text(*inversion); },
          .json = [inversion] { return inversion_json(*inversion); },
          .html = [inversion] { return inversion_page(*inversion).html(); },
          .failure = failed == 0
                         ? ""
                         : fmt::format("{} of {} cases could not be fitted; the result gives the causes",
                                       failed, inversion->cases.size())};
}

}  // namespace foucault::jobs
