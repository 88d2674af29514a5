#pragma once

#include "foucault/study/run.h"

namespace foucault::study {

/// The study as one HTML page. `signals` are the simulated ones, without measurement effects.
std::string report_html(const Study& study, const Signals& signals, const Progress& progress);

}  // namespace foucault::study
