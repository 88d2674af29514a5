#include "foucault/indications/survey_output.h"
#include "foucault/jobs/jobs.h"

namespace foucault::jobs {

Findings find_indications(const Request& request) {
  indications::SurveyOptions options{.channel = request.text("channel"),
                                     .frequency_hz = request.number("frequency"),
                                     .standard_flaws = request.words("standard-flaws"),
                                     .is_reversed = request.has("reversed")};
  options.longest_mm = request.number("longest-mm", above_zero).value_or(options.longest_mm);
  options.threshold = request.number("threshold", zero_or_more).value_or(options.threshold);
  options.volts = request.number("volts", above_zero).value_or(options.volts);
  const auto imported = [&](const std::vector<std::string>& inputs) {
    return import_files(measurement_plan(request, inputs), request.progress);
  };
  if (const auto standard = request.text("standard")) options.standard = imported({*standard});
  const auto survey = std::make_shared<const indications::Survey>(
      indications::find_indications(imported(request.operands), options, request.progress));
  return {.text = [survey] { return survey_text(*survey); },
          .json = [survey] { return survey_json(*survey); },
          .html = [survey] { return survey_page(*survey).html(); },
          .csv = [survey] { return survey_csv(*survey); }};
}

}  // namespace foucault::jobs
