#include "foucault/fem/plate/incident/side_view.h"

#include <algorithm>

#include "foucault/inspection/problem/probe_geometry.h"

namespace foucault::plate {
namespace {

SideView::Part stand_in(const Probe& probe, const ProbePiece& piece, double gap) {
  const auto [along, up, across] = piece.half_sizes();
  SideView::Part part{.size = std::max(along, across) + gap + 2 * up};
  if (piece.kind == ProbePiece::Kind::sensor) {
    part.winding.heights = {gap, gap + piece.height};
    part.finest = finest_detail(probe, probe.sensors[piece.index]);
    part.size = gap + piece.height;
    return part;
  }
  const double width = piece.outer_radius - piece.inner_radius;
  const double run = std::min(piece.straight[0], piece.straight[1]) / 2;
  if (piece.axis != foucault::Axis::y)  // The turns next to the plate count.
    part.winding = {0, std::max(piece.height / 2, width), 1, {gap, gap + width}};
  else if (piece.kind == ProbePiece::Kind::core)  // Its flux leaves by its rim.
    part.winding = {piece.outer_radius - width / 3, piece.outer_radius, 1, {gap, gap + width / 3}};
  else
    part.winding = {piece.inner_radius + run, piece.outer_radius + run, 1, {gap, gap + piece.height}};
  part.finest = finest_detail(part.winding);
  part.is_driven =
      piece.kind == ProbePiece::Kind::core || !probe.slots.empty() || probe.coils[piece.index].current != 0;
  return part;
}

}  // namespace

SideView::Scales SideView::scales(double own_depth) const {
  Scales all{0, infinity};
  for (const Part& part : parts)
    all = {std::max(all.size, part.size + own_depth),
           std::min(all.finest, std::max(part.winding.heights.low + own_depth, part.finest))};
  return all;
}

std::vector<SideView> side_views(const Setup& setup) {
  std::vector<SideView> views{{{setup.specimen}}, {{setup.specimen}, true}};
  std::ranges::reverse(views.back().setup.specimen.layers);
  const std::vector<double> gaps = gaps_of(setup);
  for (std::size_t i = 0; const ProbePiece& piece : pieces_of(setup)) {
    const double gap = gaps[i++];
    if (piece.kind != ProbePiece::Kind::core || setup.probe.cores[piece.index].material != Material{})
      views[piece.is_beyond ? 1 : 0].parts.push_back(stand_in(setup.probe, piece, gap));
  }
  std::erase_if(views, [](const SideView& view) { return view.parts.empty(); });
  return views;
}

}  // namespace foucault::plate
