#pragma once

#include "foucault/inspection/scenario.h"
#include "foucault/report/page.h"
#include "foucault/support/progress.h"

namespace foucault {

/// Adds the flux lines at the first frequency, with the probe over the first defect, if there are any to
/// draw.
void add_flux_picture(report::Page& page, const Inspection& inspection);

/// A first look at a scenario: its set-up, flux lines, and the simulated signals of its first cases.
report::Page scenario_page(const Scenario& scenario, const Progress& progress = {});

}  // namespace foucault
