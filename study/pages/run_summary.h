#pragma once

#include "foucault/study/run.h"

namespace foucault::study {

/// The text of summary.json.
std::string summary_json(const Study& study);
/// The main results, for a terminal.
std::string summary_text(const Study& study);

}  // namespace foucault::study
