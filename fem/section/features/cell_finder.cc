#include "foucault/fem/section/features/cell_finder.h"

namespace foucault::section {
namespace {

/// With a margin for rounding and for a bent side's bulge between its samples.
SectionBox box_round(const CellMap& map) {
  SectionBox box = no_box;
  for (const Point reference : {Point(0, 0), {1, 0}, {0, 1}, {0.5, 0}, {0.5, 0.5}, {0, 0.5}}) {
    const Point point = map.at(reference).position;
    box = joined(box, {point.real(), point.real(), point.imag(), point.imag()});
  }
  const double margin = (map.is_affine() ? 1e-9 : 0.2) * radius_of(box);
  return {box.left - margin, box.right + margin, box.top - margin, box.bottom + margin};
}

/// By Newton's method. Not finite if that fails, as it may for a point far outside a bent cell.
Point to_reference(const CellMap& map, Point point) {
  constexpr int most_steps = 12;
  Point reference(1.0 / 3, 1.0 / 3);
  for (int step = 0; step < most_steps; ++step) {
    const CellMap::Frame frame = map.at(reference);
    const Point missed = point - frame.position;
    const Point change = Point(cross(missed, frame.d_eta), cross(frame.d_xi, missed)) / frame.determinant();
    reference += change;
    if (map.is_affine() || length(change) < 1e-6) return reference;  // the next change would be its square
  }
  return not_a_number;
}

}  // namespace

CellFinder::CellFinder(const Discretisation& discrete, std::span<const SectionBox> boxes) {
  for (std::size_t cell = 0; cell < discrete.mesh.cells.size(); ++cell) {
    const CellMap map(discrete.problem, discrete.mesh, discrete.mesh.cells[cell]);
    const SectionBox box = box_round(map);
    if (std::ranges::any_of(boxes, [&](const SectionBox& wanted) { return gap_between(box, wanted) <= 0; }))
      candidates_.push_back({cell, map, box});
  }
}

std::optional<CellFinder::Place> CellFinder::find(Point point) {
  // Rounding may leave a point on a side just outside both its cells, so the nearest miss counts.
  std::optional<Place> best;
  double least_outside = infinity;
  const std::size_t first = last_;
  for (std::size_t i = 0; i < candidates_.size() && least_outside > 1e-10; ++i) {
    const std::size_t index = (first + i) % candidates_.size();
    const Candidate& candidate = candidates_[index];
    if (distance_to_box(point, candidate.box) > 0) continue;
    const Point reference = to_reference(candidate.map, point);
    const double outside =
        std::max({-reference.real(), -reference.imag(), reference.real() + reference.imag() - 1});
    if (!(outside < least_outside)) continue;
    least_outside = outside;
    best = {candidate.cell, reference};
    last_ = index;
  }
  return best;
}

}  // namespace foucault::section
