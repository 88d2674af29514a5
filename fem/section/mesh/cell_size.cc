#include "foucault/fem/section/mesh/cell_size.h"

#include <numeric>

namespace foucault::section {
namespace {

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
  constexpr double pieces_per_step = 0.25;
  std::vector<double> steps{0};
  double step = 0;
  while (steps.back() < 1) {
    const double guess = pieces_per_step * size_at_fraction(steps.back()) / edge_length;
    step = pieces_per_step * size_at_fraction(std::min(steps.back() + guess / 2, 1.0)) / edge_length;
    steps.push_back(steps.back() + step);
  }
  const double total_steps = static_cast<double>(steps.size() - 1) - (steps.back() - 1) / step;
  const int pieces = static_cast<int>(std::ceil(total_steps * pieces_per_step - 0.25));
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
    return size.at(from + fraction * (to - from), edge.flaw >= 0);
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
      problem.setup.specimen.material_at((from + to).imag() / 2).skin_depth(plan.frequency_hz);
  if (edge.flaw < 0 || rise > 0.7 * std::abs(to.real() - from.real()) || rise < plan.growth * skin)
    return false;
  std::vector<double> faces = problem.setup.specimen.interface_depths();
  faces.push_back(bounding_box(problem.flaws[edge.flaw]).top);
  double cover = infinity;
  for (const double face : faces)
    cover = std::min({cover, std::abs(from.imag() - face), std::abs(to.imag() - face)});
  return cover < 0.5 * std::log(1 / plan.tolerance) * skin && rise > plan.growth * (skin + 0.7 * cover);
}

bool bends_too_far(const Problem& problem, const Outline& outline, const Outline::Edge& edge) {
  if (!edge.is_arc) return false;
  const Arc arc(*problem.flaws[edge.flaw].ellipse, outline.points[edge.from], outline.points[edge.to]);
  return std::max(arc.turn(), std::abs(arc.sweep)) > 0.8;
}

/// The fraction of an edge that lies over a fraction of its chord. They differ along a flat ellipse.
double fraction_facing(const Problem& problem, const Outline& outline, const Outline::Edge& edge,
                       double of_chord) {
  double fraction = of_chord;
  for (int step = 0; step < 12 && edge.is_arc; ++step) {
    const double reached = fraction_along(point_on(problem, outline, edge, fraction),
                                          outline.points[edge.from], outline.points[edge.to]);
    fraction = std::clamp(fraction + 0.8 * (of_chord - reached), fraction / 2, (1 + fraction) / 2);
  }
  return fraction;
}

void cut_at_far_rings(const Problem& problem, const MeshPlan& plan, Outline& outline) {
  const Point centre = plan.centre();
  const std::vector<double> radii = far_radii(plan);
  for (std::size_t index = 0; index < outline.edges.size(); ++index) {
    for (auto radius = radii.rbegin(); radius != radii.rend() && outline.edges[index].flaw < 0; ++radius) {
      for (const double x : {centre.real() + *radius, centre.real() - *radius}) {
        const Point from = outline.points[outline.edges[index].from];
        const Point to = outline.points[outline.edges[index].to];
        if (from.real() >= x || to.real() <= x || *radius < 0.6 * std::abs(from.imag() - centre.imag()))
          continue;
        cut_edge(problem, outline, index, (x - from.real()) / (to.real() - from.real()));
        outline.points.back().real(x);
      }
    }
  }
}

}  // namespace

CellSize::CellSize(const Problem& problem, const MeshPlan& plan, const Outline& outline) : plan_(plan) {
  for (int corner = 0; corner < outline.corners; ++corner)
    details_.push_back({outline.points[corner], 0.8 * plan.growth * clear_distance(outline, corner)});
  const std::vector<double> depths = problem.setup.specimen.interface_depths();
  for (const Outline::Edge& edge : outline.edges) {
    if (!edge.is_arc) continue;
    const Point point = outline.points[edge.from];
    const double radius = curvature_radius(*problem.flaws[edge.flaw].ellipse, point);
    // The ligament between a curve and a face is √(radius · thickness) long.
    double thickness = radius;
    for (const double depth : depths)
      if (depth != point.imag()) thickness = std::min(thickness, std::abs(depth - point.imag()));
    details_.push_back({point, plan.growth * std::sqrt(radius * thickness)});
  }
}

void CellSize::follow_edges(const Outline& outline) {
  for (const Outline::Edge& edge : outline.edges) {
    if (edge.flaw < 0) continue;
    const Point from = outline.points[edge.from];
    const Point to = outline.points[edge.to];
    if (at((from + to) / 2.0, false) > 1.5 * length(to - from))
      details_.push_back({(from + to) / 2.0, length(to - from)});
  }
}

double CellSize::at(Point point, bool in_flaw) const {
  double size = in_flaw ? 1.2 * plan_.growth * (plan_.probe_detail + distance_to_box(point, plan_.probe_path))
                        : infinity;
  for (const Detail& detail : details_)
    size = std::min(size, detail.size + plan_.growth * length(point - detail.place));
  return size;
}

std::vector<double> far_radii(const MeshPlan& plan) {
  // The field's energy falls outwards, so each ring may be wider than the last.
  std::vector<double> radii;
  double ratio = 1 + 1.6 * plan.growth;
  for (double radius = plan.near_radius(); radius < plan.domain.width() / 4; radius *= ratio) {
    if (!radii.empty()) ratio = std::min(ratio * 1.3, 1 + 7 * plan.growth);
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
  // Each edge's new points are matched at once, so that the edge opposite needs none of its own.
  for (const bool of_flaws : {true, false}) {
    for (std::size_t index = 0; index < outline.edges.size(); ++index) {
      const Outline::Edge edge = outline.edges[index];
      const double distance =
          distance_to_segment(plan.centre(), outline.points[edge.from], outline.points[edge.to]);
      if ((edge.flaw >= 0) != of_flaws || distance > 0.99 * plan.near_radius()) continue;
      const std::size_t first_new = outline.points.size();
      divide_by_size(problem, size, outline, index);
      match_across_gaps(problem, outline, first_new);
    }
    if (of_flaws) size.follow_edges(outline);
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
      if (to_nearer_end > gap && gap < 0.25 * std::norm(along) && point != from + along && gap > 0)
        cut_edge(problem, outline, edge,
                 fraction_facing(problem, outline, outline.edges[edge], foot / std::norm(along)));
    }
  }
}

}  // namespace foucault::section
