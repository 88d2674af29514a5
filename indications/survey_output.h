#pragma once

#include <string>

#include "foucault/indications/survey.h"
#include "foucault/inverse/answer.h"
#include "foucault/report/page.h"

namespace foucault::indications {

/// The list, rounded for people.
report::Table survey_table(const Survey& survey);
/// That, and what the list was read in, for a terminal.
std::string survey_text(const Survey& survey);
/// A list of {case, channel, x_mm, peak_to_peak, phase_deg, kind, depth_percent, side, …}.
std::string survey_json(const Survey& survey);
/// The same as a table.
std::string survey_csv(const Survey& survey);

/// The list, the phase-to-depth curve, strip charts, and each indication's Lissajous figure.
report::Page survey_page(const Survey& survey);
/// Adds the strip charts, or the C-scans, of the first cases.
void add_strip_charts(report::Page& page, const Survey& survey);

/// A model's answers, and the scans that they are of. `survey` is null unless those were cut from pulls.
report::Page answers_page(const std::vector<inverse::Answer>& answers, const Signals& scans,
                          const Survey* survey, const std::string& caveat);

}  // namespace foucault::indications
