#pragma once

#include <span>
#include <vector>

#include "foucault/inspection/problem/body.h"

namespace foucault {

/// A simple polygon in (x, depth), in either sense.
using Polygon = std::vector<SectionPoint>;

/// A defect's own section: a slot's face, laid along x about its centre, or the cut through a pit's axis.
/// Curves have enough corners for 0.3 % of the area. Empty for a hole or an edge.
Polygon outline_of(const Body& body);

/// Positive if the corners run from +x towards greater depth.
double signed_area(std::span<const SectionPoint> polygon);

/// The polygon stretched to fill a box.
Polygon stretched_to(Polygon polygon, const SectionBox& box);

/// Their intersection over their union.
double overlap_of(const Polygon& a, const Polygon& b);

/// Where a polygon's edges cross the upright line at x, by rising depth: it is inside from each even one on.
std::vector<double> crossings_at(std::span<const SectionPoint> polygon, double x);

}  // namespace foucault
