#include "foucault/fem/nonlinear/scan/station.h"

#include "foucault/fem/nonlinear/scan/adaptation.h"
#include "foucault/fem/section/mesh/morph.h"
#include "foucault/support/error.h"

namespace foucault::nonlinear {
namespace {

constexpr int lowest_order = 2;
/// A grid serves up to this order, and is made again for one beyond.
constexpr int usual_order = 4;
constexpr int most_adaptations = 16;
constexpr int most_samples = 256;
/// Unknowns times instants, at which the factors take about 2 GB.
constexpr double most_values = 1.5e6;

// Shares of the tolerance. The errors in space and in time add as squares.
constexpr double iteration_share = 0.15;
constexpr double time_share = 0.5;
constexpr double space_share = 0.86;
// A rung's error over its difference from the one below, as bench/saturation.py finds it. The first raise of
// order gains most: beyond it, a front of saturation that sweeps through the cells is what errs.
constexpr double first_error_per_difference = 0.45;
constexpr double later_error_per_difference = 0.75;
constexpr double time_error_per_difference = 0.3;
/// In tolerances. Up to a tenth of it is wrong for the higher orders.
constexpr double largest_time_correction = 3.5;

/// One order more cuts the error by about this much at most; so a larger one needs smaller cells.
double gain_of_order(int order, double tolerance) {
  constexpr double fine_tolerance = 2e-3;  // below which high orders pay, as most of the field is smooth
  if (tolerance < fine_tolerance) return order <= usual_order ? infinity : order == usual_order + 1 ? 3 : 0;
  return order <= usual_order ? 5 : 0;
}

}  // namespace

Station::Station(const Task& task, const Layout& layout, double x, const Yardstick& scan,
                 Workspaces& workspaces)
    : task_(task), layout_(layout), x_(x), workspaces_(workspaces) {
  Layout placed = layout.with_probe_at(x);
  section::Mesh mesh = mesh_layout(placed, layout.is_driven() ? task.drive_hz : 0, task.accuracy);
  start(std::move(placed), std::move(mesh), scan);
}

Period Station::period_of(int samples) const {
  if (task_.is_small_signal || !layout_.is_driven()) return {};
  constexpr int lanes = lanes_in<EightLanes>;
  return {task_.drive_hz, (samples + lanes - 1) / lanes * lanes, layout_.is_biased()};
}

RungSolver Station::solve(Rung& rung, const Yardstick& scan) const {
  return {task_, scan, workspaces_, rung, iteration_share * task_.accuracy.tolerance};
}

void Station::start(Layout placed, section::Mesh mesh, const Yardstick& scan) {
  rung_ = {std::make_shared<Numbering>(
      std::make_shared<Grid>(std::move(placed), std::move(mesh), usual_order), lowest_order)};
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
  solve(rung_, scan);
  lowest_ = rung_;
  lows_ = {{period.samples(), rung_.readings.signal}};
  space_errors_.setConstant(rung_.readings.signal.rows(), rung_.readings.signal.cols(), infinity);
  // The highest harmonic bounds what is left out, but the steps of a hysteresis loop err unseen.
  time_errors_ = rung_.remembers ? space_errors_ : RealRows(rung_.tail.replicate(space_errors_.rows(), 1));
  if (period.is_steady()) time_errors_.setZero();
  blame_ = {};
}

Readings Station::corrected(const Readings& readings) const {
  return {readings.base, readings.signal + lows_.rbegin()->second - lows_.at(rung_.period.samples())};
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
  if (blame_.size() == 0 || in_space <= tolerance * gain_of_order(rung_.numbering->order() + 1, tolerance))
    return raise_order(own);
  if (++adaptations_ > most_adaptations) give_up(in_space);
  start(rung_.numbering->grid().layout, adapted_mesh(*rung_.numbering, blame_), own);
}

void Station::raise_order(const Yardstick& scan) {
  const int order = rung_.numbering->order() + 1;
  const double growth = static_cast<double>(order * order) / ((order - 1) * (order - 1));
  if (growth * rung_.numbering->size() * std::max(rung_.period.samples(), 4) > most_values)
    give_up(scan.measure(space_errors_));
  std::shared_ptr<const Grid> grid = rung_.numbering->shared_grid();
  if (order > grid->elements.order()) grid = std::make_shared<Grid>(grid->layout, grid->mesh, order);
  const ComplexRows coarser = rung_.readings.signal;
  rung_.raise_order(std::make_shared<Numbering>(grid, order));
  RungSolver solver = solve(rung_, scan);
  const bool gains_much = order == lowest_order + 1 || rung_.period.is_steady();
  space_errors_ = (gains_much ? first_error_per_difference : later_error_per_difference) *
                  (rung_.readings.signal - coarser).cwiseAbs();
  const bool is_coarse =
      scan.including(readings()).measure(space_errors_) > space_share * task_.accuracy.tolerance;
  blame_ = is_coarse || order > usual_order ? solver.blame(space_errors_) : Eigen::VectorXd();
}

void Station::double_instants(const Yardstick& scan) {
  const int samples = 2 * lowest_.period.samples();
  if (samples > most_samples || static_cast<double>(samples) * lowest_.numbering->size() > most_values)
    give_up(error(scan));
  const ComplexRows fewer = lowest_.readings.signal;
  lowest_.resample(period_of(samples));
  solve(lowest_, scan);
  const ComplexRows& signal = lows_[samples] = lowest_.readings.signal;
  time_errors_ = time_error_per_difference * (signal - fewer).cwiseAbs();
  const double tolerance = task_.accuracy.tolerance;
  if (std::hypot(scan.measure(time_errors_), scan.measure(space_errors_)) > tolerance &&
      scan.measure(time_errors_) > time_share * tolerance)
    return;
  const auto enough = std::ranges::find_if(lows_, [&](const auto& low) {
    return scan.measure((signal - low.second).cwiseAbs()) <= largest_time_correction * tolerance;
  });
  if (enough->first <= rung_.period.samples()) return;
  if (static_cast<double>(enough->first) * rung_.numbering->size() > most_values) give_up(error(scan));
  rung_.resample(period_of(enough->first));
  solve(rung_, scan);
}

void Station::give_up(double error) const {
  throw Error("cannot reach the tolerance of {:g} at {:g} Hz with the probe at x = {:g} mm: {}",
              task_.accuracy.tolerance, task_.drive_hz, x_ / millimetre,
              std::isfinite(error)
                  ? fmt::format("the finest discretisation leaves an error of about {:.1e}", error)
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
