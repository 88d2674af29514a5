#include "foucault/fem/sound_facts.h"

#include <algorithm>

#include "foucault/fem/drives/sweep.h"
#include "foucault/fem/nonlinear/nonlinear_solver.h"
#include "foucault/inspection/problem/probe_geometry.h"

namespace foucault {
namespace {

/// Far above the closed forms' rounding, and far below any probe's size.
constexpr double gap_step_mm = 1e-3;

/// With a wider gap on the near side or, if the whole probe lies beyond, on the far side.
Setup lifted(Setup setup, double distance) {
  Specimen& specimen = setup.specimen;
  const std::vector<ProbePiece> pieces = pieces_of(setup);
  const bool is_tube = specimen.geometry == Geometry::tube;
  if (std::ranges::all_of(pieces, &ProbePiece::is_beyond)) {
    if (specimen.layers.empty()) return setup;
    if (specimen.is_solid_rod()) {
      specimen.layers.back().thickness -= distance;
    } else {
      setup.probe.lift_off -= distance;
      if (is_tube) specimen.tube_inner_radius -= distance;
    }
    return setup;
  }
  // What lies beyond moves with the rest, so that a through-transmission pair keeps its spacing.
  setup.probe.lift_off += distance;
  if (is_tube) specimen.tube_inner_radius += distance;
  return setup;
}

bool is_metal(const Layer& layer) { return layer.material != Material(); }

}  // namespace

const std::vector<Complex>& LiftOffSlopes::of(const Setup& setup) {
  Setup plain{.specimen = setup.specimen, .probe = setup.probe, .drive = setup.drive};
  plain.specimen.features.clear();
  if (plain == last_) return slopes_;
  const Inspection low{plain};
  const Inspection high{lifted(plain, gap_step_mm * millimetre)};
  Solver& solver = nonlinear_method.can_solve(low) ? *rough_solver_ : *solver_;
  const drives::Call call{{&low, &high}, 1, [&](const Drive& drive) {
                            return solver.solve_nearby(drives::driven_by(low, drive),
                                                       std::array{drives::driven_by(high, drive)});
                          }};
  // At each frequency of a long sweep, even closed forms would cost more than the defects do.
  constexpr double sweep_tolerance = 1e-4;
  const std::vector<Response> both = drives::is_long_sweep(low) && !drives::has_meshed_parts(low)
                                         ? drives::solve_sweep(call, sweep_tolerance)
                                         : call.solve(plain.drive);
  const std::vector<Complex>& near = both.front().base;
  slopes_ = both.back().base;
  // Rounded to float, as every row of a table repeats them.
  for (std::size_t i = 0; i < slopes_.size(); ++i)
    slopes_[i] = std::complex<float>((slopes_[i] - near[i]) / gap_step_mm);
  last_ = std::move(plain);
  return slopes_;
}

std::optional<double> wall_mm(const Inspection& inspection) {
  const std::vector<Layer>& layers = inspection.setup.specimen.layers;
  const std::vector<double> depths = inspection.setup.specimen.interface_depths();
  std::optional<double> thickest;
  for (const Body& defect : inspection.defects) {
    const SectionBox box = bounding_box(defect);
    const double margin = 1e-6 * box.height();  // a defect that ends on a face does not reach past it
    double top = infinity;
    double bottom = -infinity;
    for (std::size_t first = 0, last = 0; first < layers.size(); first = last + 1) {
      for (last = first; last < layers.size() && is_metal(layers[last]);) ++last;
      if (last == first || depths[last] < box.top + margin || depths[first] > box.bottom - margin) continue;
      top = std::min(top, depths[first]);
      bottom = depths[last];
    }
    if (top < bottom) thickest = std::max(thickest.value_or(0), (bottom - top) / millimetre);
  }
  return thickest;
}

}  // namespace foucault
