#pragma once

#include <vector>

#include "foucault/inspection/problem/setup.h"
#include "foucault/report/body_outlines.h"
#include "foucault/report/page.h"

namespace foucault::report {

/// The probe at x, seen from across the scan: in a tube, what faces one side of the wall.
std::vector<Region> probe_from_side(const Setup& setup, double x);
/// Seen from above, with z in place of depth: in a tube, what faces the wall, unrolled.
std::vector<Region> probe_from_above(const Setup& setup, double x);

/// Of the coils and, if there are any, the cores and the time slots.
std::vector<Table> probe_tables(const Setup& setup);

Region region_of(std::string name, Region::Fill fill, const Polyline& outline);

}  // namespace foucault::report
