#pragma once

#include <vector>

#include "foucault/inspection/problem/body.h"

// Bodies as the drawings show them. One that runs on for ever ends at the border of `window`.
namespace foucault::report {

using Polyline = std::vector<SectionPoint>;

Polyline box_outline(const SectionBox& box);
Polyline ellipse_outline(const Ellipse& ellipse);

/// Whether a slot is seen from across the scan, or from its own side.
enum class SlotView { along_scan, along_length };

/// In x and depth. Empty for an edge that the scan never meets.
Polyline side_outline(const Body& body, SlotView view, const SectionBox& window);
/// From the probe's side, with z in place of depth.
Polyline top_outline(const Body& body, const SectionBox& window);

}  // namespace foucault::report
