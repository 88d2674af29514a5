#include "foucault/fem/nonlinear/scan/station.h"

#include "foucault/fem/core/memory_limit.h"
#include "foucault/fem/nonlinear/scan/adaptation.h"
#include "foucault/fem/section/mesh/morph.h"
#include "foucault/support/error.h"

namespace foucault::nonlinear {
namespace {

constexpr int lowest_order = 2;
constexpr int most_adaptations = 16;
constexpr int most_samples = 256;
/// For each unknown and instant: the factors, the vectors of GMRES, and both stages' tangents.
constexpr double bytes_per_value = 1600;
/// A few minutes' worth for each position.
constexpr double most_bytes = 12e9;

// Shares of the tolerance. The errors in space and in time add as squares.
constexpr double iteration_share = 0.15;
constexpr double time_share = 0.5;
constexpr double space_share = 0.86;

// The factors below were set on the random scenarios of bench/saturation.py, against finer solves.

/// The cubic elements' error over their difference from the quadratic ones.
constexpr double cubic_error_per_difference = 0.6;
/// Likewise where only the answer to a swing round a bias is read. That follows the law's slope, which is
/// rougher.
constexpr double incremental_error_per_difference = 1.1;
/// There two orders may agree by chance, so the last two meshes must nearly agree too.
constexpr double error_per_change_of_mesh = 0.4;
/// An adaptation leaves the edges uncut that hold this much of the error or more, so a steeper fall is
/// chance.
constexpr double least_left_by_adaptation = 0.12;
/// The most that each further order is trusted to cut the error by, however well it agrees with the last.
constexpr double gain_of_order = 0.4;
/// Two numbers of instants may agree by chance, so the highest harmonic must have faded too.
constexpr double time_error_per_tail = 0.1;
/// In tolerances. Up to a tenth of a correction is wrong for the higher orders, and a hundredth of the tail.
constexpr double largest_time_correction = 4;
constexpr double largest_corrected_tail = 60;

/// The error falls about as the highest harmonic does; but a loop's steps are only of second order.
double time_error_per_difference(double fading_of_tail, bool remembers) {
  const double least = remembers ? 0.3 : 0.15;
  constexpr double most = 0.7;
  return std::isfinite(fading_of_tail) ? std::clamp(1.5 * fading_of_tail, least, most) : most;
}

/// High orders pay only on fine meshes, where most cells hold a smooth field.
int top_order(double tolerance) { return tolerance > 2.5e-3 ? 3 : tolerance > 5e-4 ? 4 : 5; }

std::shared_ptr<const Numbering> lowest_numbering(Layout placed, section::Mesh mesh, double tolerance) {
  return std::make_shared<Numbering>(
      std::make_shared<Grid>(std::move(placed), std::move(mesh), top_order(tolerance)), lowest_order);
}

}  // namespace

Station::Station(const Task& task, const Layout& layout, double x, const Yardstick& scan,
                 Workspaces& workspaces)
    : task_(task), layout_(layout), x_(x), workspaces_(workspaces) {
  Layout placed = layout.with_probe_at(x);
  section::Mesh mesh = mesh_layout(placed, layout.is_driven() ? task.drive_hz : 0, task.accuracy);
  rung_.numbering = lowest_numbering(std::move(placed), std::move(mesh), task.accuracy.tolerance);
  rung_.fields.resize(layout_.problem.has_defects() ? 2 : 1);
  rung_.fields.back().setZero(rung_.numbering->size() + 1, 1);

  // Twice the instants that hold the highest harmonic, lest those above it fold down onto it.
  const Period period = period_of((layout_.is_biased() ? 4 : 2) * task_.highest_order());
  constexpr double rough = 0.05;  // for a mere start
  if (layout_.is_biased() && !period.is_steady()) {
    const Task steady{0, {0}};
    const RungSolver bias_alone(steady, Yardstick(steady, layout_), workspaces_, rung_, rough);
  }
  rung_.resample(period);
  if (layout_.has_hysteresis() && !period.is_steady()) {
    const RungSolver without_loops(task_, scan, workspaces_, rung_, rough);
    rung_.remembers = true;
  }
  solve_lowest(scan);
}

Period Station::period_of(int samples) const {
  if (task_.is_small_signal || !layout_.is_driven()) return {};
  constexpr int lanes = lanes_in<EightLanes>;
  return {task_.drive_hz, (samples + lanes - 1) / lanes * lanes, layout_.is_biased()};
}

RungSolver Station::solve(Rung& rung, const Yardstick& scan) const {
  return {task_, scan, workspaces_, rung, iteration_share * task_.accuracy.tolerance};
}

void Station::solve_lowest(const Yardstick& scan) {
  solve(rung_, scan);
  lowest_ = rung_;
  lows_.clear();
  note_lowest();
  space_errors_.setConstant(rung_.readings.signal.rows(), rung_.readings.signal.cols(), infinity);
  // The highest harmonic bounds what is left out, but the steps of a hysteresis loop err unseen.
  time_errors_ = rung_.remembers ? space_errors_ : lows_.begin()->second.tail;
  blame_ = {};
}

void Station::note_lowest() {
  const ComplexRows& signal = lowest_.readings.signal;
  Low& low = lows_[lowest_.period.samples()] = {signal, lowest_.tail.replicate(signal.rows(), 1)};
  if (lowest_.period.is_steady()) low.tail.setZero();
}

Readings Station::corrected(const Readings& readings) const {
  return {readings.base, readings.signal + lowest_.readings.signal - lows_.at(rung_.period.samples()).signal};
}

double Station::error(const Yardstick& scan) const {
  return std::hypot(scan.measure(space_errors_), scan.measure(time_errors_));
}

void Station::climb(const Yardstick& scan) {
  const Yardstick own = scan.including(readings());
  const double tolerance = task_.accuracy.tolerance;
  const double in_space = own.measure(space_errors_);
  if (in_space <= space_share * tolerance ||
      (in_space < tolerance && own.measure(time_errors_) > time_share * tolerance))
    return double_instants(own);
  const int order = rung_.numbering->order();
  const double hope = std::pow(gain_of_order, top_order(tolerance) - order);
  if (order == lowest_order || hope * in_space <= space_share * tolerance) return raise_order(own);
  adapt(own);
}

void Station::adapt(const Yardstick& scan) {
  const double tolerance = task_.accuracy.tolerance;
  const double in_space = scan.measure(space_errors_);
  if (++adaptations_ > most_adaptations) give_up(in_space);
  // The mesh seemed to do until the scan's peaks fell.
  if (blame_.size() == 0) blame_ = solve(rung_, scan).blame(space_errors_);
  // With too few instants the mesh would follow the fronts where they stand at those, and be coarse between.
  Period period = rung_.period;
  constexpr double stalled = 0.7;  // of the error before the last adaptation
  if (adaptations_ > 1 && in_space > stalled * scan.measure(coarser_errors_)) may_lack_instants_ = true;
  if (may_lack_instants_ && lows_.size() == 1 &&
      scan.measure(time_errors_) > largest_time_correction * tolerance) {
    double_lowest(scan);
    may_lack_instants_ = !can_correct(lows_.begin()->second, scan);
    if (may_lack_instants_) period = lowest_.period;
  }
  coarser_errors_ = space_errors_;
  if (is_incremental()) on_coarser_mesh_ = readings().signal;
  AdaptedMesh finer = adapted_mesh(*rung_.numbering, blame_, space_share * tolerance / in_space);
  rung_ = lowest_;
  rung_.resample(period);
  rung_.numbering = lowest_numbering(lowest_.numbering->grid().layout, std::move(finer.mesh), tolerance);
  for (RealRows& field : rung_.fields)
    field = carried_over(field, *lowest_.numbering, *rung_.numbering, finer.origins);
  solve_lowest(scan);
}

void Station::raise_order(const Yardstick& scan) {
  const int order = rung_.numbering->order() + 1;
  const double growth = static_cast<double>(order * order) / ((order - 1) * (order - 1));
  if (is_too_large(growth * rung_.numbering->size(), rung_.period.samples()))
    give_up(scan.measure(order == lowest_order + 1 && adaptations_ > 0 ? coarser_errors_ : space_errors_));
  std::shared_ptr<const Grid> grid = rung_.numbering->shared_grid();
  if (order > grid->elements.order()) grid = std::make_shared<Grid>(grid->layout, grid->mesh, order);
  const ComplexRows coarser = rung_.readings.signal;
  rung_.raise_order(std::make_shared<Numbering>(grid, order));
  RungSolver solver = solve(rung_, scan);
  last_raise_ = (rung_.readings.signal - coarser).cwiseAbs();
  if (order == lowest_order + 1) last_raise_.setZero();
  judge_mesh(solver, scan);
}

void Station::judge_mesh(RungSolver& solver, const Yardstick& scan) {
  const RealRows from_lowest = (rung_.readings.signal - lows_.at(rung_.period.samples()).signal).cwiseAbs();
  const double gain = std::pow(gain_of_order, rung_.numbering->order() - lowest_order - 1);
  const double factor = is_incremental() ? incremental_error_per_difference : cubic_error_per_difference;
  space_errors_ = last_raise_.cwiseMax(gain * factor * from_lowest);
  if (coarser_errors_.size() > 0)
    space_errors_ = space_errors_.cwiseMax(gain * least_left_by_adaptation * coarser_errors_);
  if (on_coarser_mesh_.size() > 0)
    space_errors_ = space_errors_.cwiseMax(gain * error_per_change_of_mesh *
                                           (readings().signal - on_coarser_mesh_).cwiseAbs());
  const double in_space = scan.including(readings()).measure(space_errors_);
  blame_ =
      in_space > space_share * task_.accuracy.tolerance ? solver.blame(space_errors_) : Eigen::VectorXd();
}

RealRows Station::double_lowest(const Yardstick& scan) {
  const int samples = 2 * lowest_.period.samples();
  if (samples > most_samples || is_too_large(lowest_.numbering->size(), samples)) give_up(error(scan));
  const ComplexRows fewer = lowest_.readings.signal;
  lowest_.resample(period_of(samples));
  solve(lowest_, scan);
  note_lowest();
  return (lowest_.readings.signal - fewer).cwiseAbs();
}

bool Station::can_correct(const Low& low, const Yardstick& scan) const {
  const double tolerance = task_.accuracy.tolerance;
  return scan.measure((lowest_.readings.signal - low.signal).cwiseAbs()) <=
             largest_time_correction * tolerance &&
         scan.measure(low.tail) <= largest_corrected_tail * tolerance;
}

void Station::double_instants(const Yardstick& scan) {
  const double longer_tail = scan.measure(lows_.rbegin()->second.tail);
  const RealRows moved = double_lowest(scan);
  const RealRows& tail = lows_.rbegin()->second.tail;
  time_errors_ = time_error_per_difference(scan.measure(tail) / longer_tail, rung_.remembers) * moved;
  time_errors_ = time_errors_.cwiseMax(time_error_per_tail * tail);
  const double tolerance = task_.accuracy.tolerance;
  if (error(scan) > tolerance && scan.measure(time_errors_) > time_share * tolerance) return;
  const auto enough = std::find_if(lows_.find(rung_.period.samples()), std::prev(lows_.end()),
                                   [&](const auto& low) { return can_correct(low.second, scan); });
  if (enough->first == rung_.period.samples()) return;
  if (is_too_large(rung_.numbering->size(), enough->first)) give_up(error(scan));
  rung_.resample(period_of(enough->first));
  RungSolver solver = solve(rung_, scan);
  judge_mesh(solver, scan);
}

bool Station::is_too_large(double unknowns, int samples) const {
  constexpr int overhead = 4;  // the grid and the pattern, in instants
  return bytes_per_value * unknowns * (samples + overhead) > memory_for_one_solve(most_bytes);
}

void Station::give_up(double error) const {
  throw Error(
      "cannot reach the tolerance of {:g} at {:g} Hz with the probe at x = {:g} mm: {}",
      task_.accuracy.tolerance, task_.drive_hz, x_ / millimetre,
      std::isfinite(error)
          ? fmt::format(
                "the finest discretisation leaves an error of about {:.1e}; give a tolerance above that",
                error)
          : "its mesh and harmonics would not fit in memory");
}

void Station::polish(const Yardstick& scan) {
  const RungSolver closely(task_, scan, workspaces_, rung_, 1e-5 * task_.accuracy.tolerance);
}

Readings Station::nearby(const Layout& other, const Yardstick& scan) const {
  const Grid& grid = rung_.numbering->grid();
  Layout placed = other.with_probe_at(x_);
  section::Mesh mesh = section::morph(grid.mesh, grid.layout.problem, placed.problem);
  Rung rung = rung_;
  rung.numbering = std::make_shared<Numbering>(
      std::make_shared<Grid>(std::move(placed), std::move(mesh), grid.elements.order()),
      rung_.numbering->order());
  // Two steps leave a few thousandths of the difference, however small that is.
  const RungSolver closely(task_, scan, workspaces_, rung, 1e-3 * task_.accuracy.tolerance, 2);
  return corrected(rung.readings);
}

}  // namespace foucault::nonlinear
