#pragma once

#include <string>

#include "foucault/report/page.h"
#include "foucault/study/invert.h"

namespace foucault {

/// Those of its unknowns, then those of its outline.
std::vector<fit::Estimate> estimates_of(const ShapeFit& shape);

/// A list of {case, label, parameters, rms_of_peak, doubts, candidates, …}; {case, error} where the fit
/// failed.
std::string inversion_json(const Inversion& inversion);

/// The same for a terminal.
std::string inversion_text(const Inversion& inversion);

/// The fits over the data, and the defects found.
report::Page inversion_page(const Inversion& inversion);

/// Whether only sweeps were fitted, whose residual is relative to each reading.
bool is_sweep_fit(const fit::Fit& fit);

/// Such as "2.5 %". A scan with no signal has no peak to measure by, and gives "only noise".
std::string residual_text(const fit::Fit& fit);

}  // namespace foucault
