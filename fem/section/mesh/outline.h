#pragma once

#include <vector>

#include "foucault/fem/section/mesh/mesh_plan.h"

namespace foucault::section {

/// The lines that a mesh must follow: bodies, interfaces and the far boundary, cut where they meet.
struct Outline {
  struct Edge {
    int from = 0;
    int to = 0;
    int body = -1;  ///< The body that it bounds, if any.
    bool is_arc = false;
  };

  std::vector<Point> points;
  std::vector<Edge> edges;
  int corners = 0;  ///< At this many first points a body's boundary bends or meets another line.
};

Outline trace_outline(const Problem& problem, const MeshPlan& plan);

/// Points closer than this to a line, or to each other, are taken to touch.
double touching_distance(const SectionBody& body);
/// Whether a body's box meets another, or all but does.
bool may_touch(const SectionBody& body, const SectionBox& box);

/// The point at a fraction of an edge, on the ellipse if it is an arc.
Point point_on(const Problem& problem, const Outline& outline, const Outline::Edge& edge, double fraction);

/// Cuts an edge at a fraction of its length; it keeps the first piece, and the second goes last.
void cut_edge(const Problem& problem, Outline& outline, std::size_t edge, double fraction);

}  // namespace foucault::section
