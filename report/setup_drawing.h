#pragma once

#include <vector>

#include "foucault/inspection/scenario.h"
#include "foucault/report/body_outlines.h"
#include "foucault/report/page.h"

namespace foucault::report {

/// The cross-section along the scan, to scale, in mm of x and depth, with the probe in the middle of the
/// scan. Series that the caller adds are drawn over it.
Plot setup_drawing(const Inspection& inspection);

/// A plate from above, or a tube unrolled: its bodies, the coils and the path of the scan.
Plot top_view(const Inspection& inspection);

/// A close-up of the defects in the wall, without the probe. A slot is cut along its length.
Plot defect_drawing(const Inspection& inspection);

/// The cross-section with the probe at `probe_x` (metres) and flux lines, cut off at the drawing's edge.
Plot flux_picture(const Inspection& inspection, double probe_x, const std::vector<Polyline>& flux_lines);

/// Adds the drawings of one case that suit the geometry, tables of its layers and probe, and the ranges of
/// those numbers of the set-up that differ between the cases.
void add_setup(Page& page, const Scenario& scenario, const Case& drawn);

}  // namespace foucault::report
