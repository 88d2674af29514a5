#include "foucault/fem/section/mesh/cell_size.h"

#include <numeric>

namespace foucault::section {
namespace {

// The sizes are those at a growth of 1. They were tuned on the first 300 seeds of bench/campaign.py, for the
// least time at which the first mesh mostly meets the tolerance; the refinement checks each case.

/// The cell at a corner, over the distance to the next line. Below 1, so that its rings hold no other detail.
constexpr double corner_cell_per_clearance = 0.8;
/// Of the edges that meet at a corner. Its rings are scaled copies, so unequal edges make all their cells
/// blunt.
constexpr double longest_spoke_ratio = 3;
/// A driven cell, over its distance from the probe: about as far as the elements can follow that field.
constexpr double cell_per_probe_distance = 1.2;
/// Cells may be this much longer than a body's edge beside them before their angles grow blunt.
constexpr double cell_per_edge = 1.5;

/// The first far ring is 1 + this times as wide as the near zone: little more than the cells within it.
constexpr double first_ring_growth = 1.6;
/// The field's energy falls outwards, so each ring's ratio may be this much above the last,
constexpr double ring_widening = 1.3;
/// up to 1 + this, beyond which the elements cannot follow 1/distance across one ring.
constexpr double widest_ring_growth = 7;
/// The last ring lies within this share of the domain's width, which leaves room for one more.
constexpr double last_ring_per_width = 0.25;
/// A ring cuts no interface much further off than its radius, where it would leave needlessly short edges.
constexpr double least_radius_per_offset = 0.6;

/// An edge that rises by less than this per run is shallow; a steeper one crosses the skin layers instead.
constexpr double shallow_slope = 0.7;
/// A piece of a shallow edge may rise by a skin depth, and this share of its cover, as the field fades there.
constexpr double rise_per_cover = 0.7;
/// The radians that an arc may turn: a polynomial of degree 5 then follows it to 1e-7 of its radius.
constexpr double widest_arc = 0.8;
/// A gap narrower than this share of an edge's length would fill with blunt triangles, unless it is matched.
constexpr double narrow_gap = 0.25;

double clear_distance(const Outline& outline, int point) {
  double distance = infinity;
  for (const Outline::Edge& edge : outline.edges) {
    const Point from = outline.points[edge.from];
    const Point to = outline.points[edge.to];
    distance = std::min(distance, edge.from == point || edge.to == point
                                      ? length(to - from) * (edge.is_arc ? 2 : 1)
                                      : distance_to_segment(outline.points[point], from, to));
  }
  return distance;
}

double curvature_radius(const Ellipse& ellipse, Point point) {
  return std::pow(length(tangent(ellipse, parameter_towards(ellipse, point))), 3) /
         (ellipse.half_width * ellipse.half_height);
}

/// The fractions that cut an edge into pieces of the wanted size.
template <class Size>
std::vector<double> even_cuts(double edge_length, const Size& size_at_fraction) {
  constexpr double pieces_per_step = 0.25;  // of the midpoint rule that counts the pieces
  constexpr double spare_piece = 0.25;      // what is left over below this stretches the others instead
  std::vector<double> steps{0};
  double step = 0;
  while (steps.back() < 1) {
    const double guess = pieces_per_step * size_at_fraction(steps.back()) / edge_length;
    step = pieces_per_step * size_at_fraction(std::min(steps.back() + guess / 2, 1.0)) / edge_length;
    steps.push_back(steps.back() + step);
  }
  const double total_steps = static_cast<double>(steps.size() - 1) - (steps.back() - 1) / step;
  const int pieces = static_cast<int>(std::ceil(total_steps * pieces_per_step - spare_piece));
  std::vector<double> cuts;
  for (int piece = 1; piece < pieces; ++piece) {
    const double place = total_steps * piece / pieces;
    const auto whole = static_cast<std::size_t>(place);
    cuts.push_back(std::lerp(steps[whole], steps[whole + 1], place - static_cast<double>(whole)));
  }
  return cuts;
}

void divide_by_size(const Problem& problem, const CellSize& size, Outline& outline, std::size_t index) {
  const Outline::Edge edge = outline.edges[index];
  const Point from = outline.points[edge.from];
  const Point to = outline.points[edge.to];
  const std::vector<double> cuts = even_cuts(length(to - from), [&](double fraction) {
    return size.at(from + fraction * (to - from), edge.body >= problem.first_driven());
  });
  double remaining = 1;
  for (auto cut = cuts.rbegin(); cut != cuts.rend(); remaining = *cut++)
    cut_edge(problem, outline, index, *cut / remaining);
}

/// Along a shallow edge near a face, the field changes with the metal between them, by a neper per skin
/// depth.
bool spans_too_many_skins(const Problem& problem, const MeshPlan& plan, const Outline& outline,
                          const Outline::Edge& edge) {
  const Point from = outline.points[edge.from];
  const Point to = outline.points[edge.to];
  const double rise = std::abs(to.imag() - from.imag());
  const double skin =
      problem.setup.specimen.material_at((from + to).imag() / 2).skin_depth(plan.frequency.highest_hz);
  if (edge.body < problem.first_driven() || rise > shallow_slope * std::abs(to.real() - from.real()) ||
      rise < plan.growth * skin)
    return false;
  std::vector<double> faces = problem.setup.specimen.interface_depths();
  faces.push_back(bounding_box(problem.bodies[edge.body]).top);
  if (plan.is_lit_from_beyond) faces.push_back(bounding_box(problem.bodies[edge.body]).bottom);
  double cover = infinity;
  for (const double face : faces)
    cover = std::min({cover, std::abs(from.imag() - face), std::abs(to.imag() - face)});
  // The energy falls by two nepers per skin depth of cover.
  const double thickest = skin * std::sqrt(plan.frequency.highest_hz / plan.frequency.lowest_hz);
  const bool is_felt = 2 * cover / thickest < std::log(1 / plan.tolerance);
  return is_felt && rise > plan.growth * (skin + rise_per_cover * cover);
}

bool bends_too_far(const Problem& problem, const Outline& outline, const Outline::Edge& edge) {
  if (!edge.is_arc) return false;
  const Arc arc(*problem.bodies[edge.body].ellipse, outline.points[edge.from], outline.points[edge.to]);
  return std::max(arc.turn(), std::abs(arc.sweep)) > widest_arc;
}

/// The fraction of an edge that lies over a fraction of its chord. They differ along a flat ellipse.
double fraction_facing(const Problem& problem, const Outline& outline, const Outline::Edge& edge,
                       double of_chord) {
  // A damped iteration, as the chord's fraction can run faster than the arc's. It need only come close.
  constexpr int steps = 12;
  constexpr double damping = 0.8;
  double fraction = of_chord;
  for (int step = 0; step < steps && edge.is_arc; ++step) {
    const double reached = fraction_along(point_on(problem, outline, edge, fraction),
                                          outline.points[edge.from], outline.points[edge.to]);
    fraction = std::clamp(fraction + damping * (of_chord - reached), fraction / 2, (1 + fraction) / 2);
  }
  return fraction;
}

void cut_at_far_rings(const Problem& problem, const MeshPlan& plan, Outline& outline) {
  const Point centre = plan.centre();
  const std::vector<double> radii = far_radii(plan);
  for (std::size_t index = 0; index < outline.edges.size(); ++index) {
    for (auto radius = radii.rbegin(); radius != radii.rend() && outline.edges[index].body < 0; ++radius) {
      for (const double x : {centre.real() + *radius, centre.real() - *radius}) {
        const Point from = outline.points[outline.edges[index].from];
        const Point to = outline.points[outline.edges[index].to];
        if (from.real() >= x || to.real() <= x ||
            *radius < least_radius_per_offset * std::abs(from.imag() - centre.imag()))
          continue;
        cut_edge(problem, outline, index, (x - from.real()) / (to.real() - from.real()));
        outline.points.back().real(x);
      }
    }
  }
}

}  // namespace

CellSize::CellSize(const Problem& problem, const MeshPlan& plan, const Outline& outline) : plan_(plan) {
  for (int corner = 0; corner < outline.corners; ++corner) {
    // The less of the field reaches a corner, the less its details count.
    const double clearance =
        clear_distance(outline, corner) * std::exp(plan.spreading_at(outline.points[corner]));
    details_.push_back({outline.points[corner], corner_cell_per_clearance * plan.growth * clearance});
  }
  const std::vector<double> depths = problem.setup.specimen.interface_depths();
  for (const Outline::Edge& edge : outline.edges) {
    if (!edge.is_arc) continue;
    const Point point = outline.points[edge.from];
    const double radius = curvature_radius(*problem.bodies[edge.body].ellipse, point);
    // The ligament between a curve and a face is √(radius · thickness) long.
    double thickness = radius;
    for (const double depth : depths)
      if (depth != point.imag()) thickness = std::min(thickness, std::abs(depth - point.imag()));
    details_.push_back({point, plan.growth * std::sqrt(radius * thickness)});
  }
}

void CellSize::follow_corners(const Outline& outline) {
  for (const Outline::Edge& edge : outline.edges) {
    const double longest = longest_spoke_ratio * length(outline.points[edge.to] - outline.points[edge.from]);
    for (const int end : {edge.from, edge.to})
      if (end < outline.corners) details_[end].size = std::min(details_[end].size, longest);
  }
}

void CellSize::follow_edges(const Outline& outline) {
  for (const Outline::Edge& edge : outline.edges) {
    if (edge.body < 0) continue;
    const Point from = outline.points[edge.from];
    const Point to = outline.points[edge.to];
    if (at((from + to) / 2.0, false) > cell_per_edge * length(to - from))
      details_.push_back({(from + to) / 2.0, length(to - from)});
  }
}

double CellSize::at(Point point, bool is_driven) const {
  double size = infinity;
  if (is_driven)
    for (const MeshPlan::Lamp& lamp : plan_.lamps)
      size = std::min(
          size, cell_per_probe_distance * plan_.growth * (lamp.detail + distance_to_box(point, lamp.path)));
  for (const Detail& detail : details_)
    size = std::min(size, detail.size + plan_.growth * length(point - detail.place));
  return size;
}

std::vector<double> far_radii(const MeshPlan& plan) {
  std::vector<double> radii;
  double ratio = 1 + first_ring_growth * plan.growth;
  for (double radius = plan.near_radius(); radius < last_ring_per_width * plan.domain.width();
       radius *= ratio) {
    if (!radii.empty()) ratio = std::min(ratio * ring_widening, 1 + widest_ring_growth * plan.growth);
    radii.push_back(radius);
  }
  return radii;
}

void divide_edges(const Problem& problem, const MeshPlan& plan, CellSize& size, Outline& outline) {
  for (std::size_t index = 0; index < outline.edges.size(); ++index) {
    while (bends_too_far(problem, outline, outline.edges[index]) ||
           spans_too_many_skins(problem, plan, outline, outline.edges[index]))
      cut_edge(problem, outline, index, 0.5);
  }
  cut_at_far_rings(problem, plan, outline);
  match_across_gaps(problem, outline, 0);
  size.follow_corners(outline);
  // Each edge's new points are matched at once, so that the edge opposite needs none of its own.
  for (const bool of_bodies : {true, false}) {
    for (std::size_t index = 0; index < outline.edges.size(); ++index) {
      const Outline::Edge edge = outline.edges[index];
      const double distance =
          distance_to_segment(plan.centre(), outline.points[edge.from], outline.points[edge.to]);
      constexpr double clearly_within = 0.99;  // an edge that starts on the first far ring is not near
      if ((edge.body >= 0) != of_bodies || distance > clearly_within * plan.near_radius()) continue;
      const std::size_t first_new = outline.points.size();
      divide_by_size(problem, size, outline, index);
      match_across_gaps(problem, outline, first_new);
    }
    if (of_bodies) size.follow_edges(outline);
  }
}

void match_across_gaps(const Problem& problem, Outline& outline, std::size_t first_point) {
  for (std::size_t index = first_point; index < outline.points.size(); ++index) {
    const Point point = outline.points[index];
    for (std::size_t edge = outline.edges.size(); edge-- > 0;) {
      const Point from = outline.points[outline.edges[edge].from];
      const Point along = outline.points[outline.edges[edge].to] - from;
      // All three are lengths times the edge's length.
      const double foot = dot(point - from, along);
      const double to_nearer_end = std::min(foot, std::norm(along) - foot);
      const double gap = std::abs(cross(along, point - from));
      if (to_nearer_end > gap && gap < narrow_gap * std::norm(along) && point != from + along && gap > 0)
        cut_edge(problem, outline, edge,
                 fraction_facing(problem, outline, outline.edges[edge], foot / std::norm(along)));
    }
  }
}

}  // namespace foucault::section
