#pragma once

#include "foucault/inspection/scenario.h"
#include "foucault/report/page.h"
#include "foucault/support/progress.h"

namespace foucault {

/// Adds the flux lines at the first frequency, if there are any. A failure is only a warning.
void add_flux_picture(report::Page& page, const Inspection& inspection, double probe_x,
                      const Progress& progress);

/// A first look at a scenario: its set-up, flux lines, and the simulated signals of some cases of
/// every [[case]] table.
report::Page scenario_page(const Scenario& scenario, const Progress& progress = {});

}  // namespace foucault
