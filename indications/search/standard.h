#pragma once

#include "foucault/indications/search/supports.h"
#include "foucault/indications/survey.h"

namespace foucault::indications {

/// What a standard shows, in the series of the pulls that it is for.
struct Standard {
  std::map<std::size_t, Calibration> calibrations;
  std::vector<Pattern> supports;
  double longest_flaw_mm = 0;
  std::vector<std::string> notes;
};

/// Calibrates each of the `watched` series of the survey that it can. If it can none, that is an InputError.
Standard read_standard(const Survey& survey, const std::vector<std::size_t>& watched,
                       const SurveyOptions& options, const Progress& progress);

}  // namespace foucault::indications
