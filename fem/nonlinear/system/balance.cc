#include "foucault/fem/nonlinear/system/balance.h"

#include <utility>

#include "foucault/support/error.h"
#include "foucault/support/stop.h"

namespace foucault::nonlinear {
namespace {

/// Limited steps mostly converge in ten, but nothing proves that they must. Damped ones do, as H rises with
/// B.
constexpr int most_limited_steps = 25;
/// The kinks of a loop make full steps cycle, once they are small.
constexpr int most_limited_steps_with_memory = 4;
constexpr int most_newton_steps = 150;
constexpr int most_linear_steps = 40;
/// After this many, new factors of the harmonics pay for themselves.
constexpr int stale_steps = 6;

double inner_product(const RealRows& a, const RealRows& b) { return a.cwiseProduct(b).sum(); }

}  // namespace

Balance::Sense::Sense(const Period& period, double rate, bool backwards)
    : is_backwards(backwards), to_spectrum(period.to_spectrum()), excess(-period.derivative()) {
  RealRows to_time = period.to_time();
  if (backwards) {
    // Conjugate phasors turn the other way, so the same factors serve.
    to_spectrum.rightCols(period.samples() / 2) *= -1;
    to_time.bottomRows(period.samples() / 2) *= -1;
    excess.transposeInPlace();
  }
  excess.diagonal().array() += rate;
  spectral_excess = times(to_time, excess);
  // The alternating wave is solved beside the mean, whose matrix is not its own; the instants see to it.
  if (!period.is_steady() && !period.is_half()) spectral_excess.row(period.samples() / 2).setZero();
}

Balance::Balance(const Space& space, Stage stage, const Period& period, bool remembers, RealRows start,
                 Workspace& workspace)
    : space_(space),
      medium_(space.media[stage]),
      period_(period),
      workspace_(workspace),
      steel_(space, stage, period, remembers),
      drive_(Eigen::VectorXd::Zero(start.rows())),
      bias_(drive_),
      rate_(1.5 * period.omega() *
            std::sqrt(period.orders().back())),  // amid the harmonics, for the fewest steps
      start_(std::move(start)),
      field_(start_),
      forwards_(period, rate_, false) {
  for (Eigen::Index i = 0; const Layout::Port& port : space.numbering->grid().layout.ports) {
    drive_ += port.current * space.numbering->weights().col(i);
    bias_ += port.bias * space.numbering->weights().col(i++);
  }
  linearise(false);
}

void Balance::linearise(bool is_limited) {
  residual_.noalias() = -drive_.lazyProduct(period_.wave(1, 1));
  residual_.colwise() -= bias_;
  medium_.stiffness.add_product(field_, residual_);
  if (!period_.is_steady()) {
    product_.resizeLike(field_);
    multiply(field_, period_.derivative(), product_);
    medium_.mass.add_product(product_, residual_);
  }
  surprise_ = steel_.linearise(field_, is_limited, residual_);
  residual_.bottomRows(1).setZero();
  needs_instants_ = true;
}

void Balance::step() {
  stop_if_asked();
  if (++steps_ > most_newton_steps)
    throw Error("the magnetic iteration has not converged after {} Newton steps", most_newton_steps);
  const int limited_steps = steel_.has_memory() ? most_limited_steps_with_memory : most_limited_steps;
  if (steps_ == limited_steps + 1) {
    // Damped steps would take too long to come back from where the others have run away to.
    constexpr double runaway = 1;  // T
    if (surprise_.flux_step > runaway) field_ = std::move(start_);
    linearise(false);
  }
  RealRows change;
  const double left = solve_linearised(forwards_, -residual_, linear_tolerance(), change);
  const double energy = std::abs(inner_product(change, residual_));
  if (!std::isfinite(energy)) throw Error("the magnetic iteration has broken down");
  double share = 1;  // of this step that is still to come
  if (steps_ > limited_steps) {
    search_line(change);
  } else {
    field_ += change;
    linearise(true);
    if (!steel_.has_memory())
      share = left + std::sqrt(surprise_.missed /
                               (std::abs(surprise_.foreseen) + std::numeric_limits<double>::min()));
  }
  RealRows moved = transposed_times(space_.numbering->weights(), change);
  doubt_ = {share, moved, steps_ > 1 ? last_change_ : moved, surprise_.flux_step};
  // A first step mostly mends the air, and its residual hides the steel's.
  if ((steps_ == 1 && (share >= 1 || !period_.is_steady())) || left > 0.5 || surprise_.is_lost)
    doubt_.reset();
  constexpr double rounding = 1e-24;  // of the field's energy
  if (energy <= rounding * (field_.transpose() * (drive_ + bias_)).cwiseAbs().sum())
    doubt_ = {0, 0 * moved, 0 * moved, 0};
  last_change_ = std::move(moved);
}

/// The residual's part along the step rises with its length. Any length near its zero will do.
void Balance::search_line(const RealRows& change) {
  const double first_slope = -std::abs(inner_product(change, residual_));
  const RealRows start = field_;
  constexpr double shortest = 1e-3;
  for (double length = 1;;) {
    field_ = start + length * change;
    linearise(false);
    const double slope = inner_product(change, residual_);
    if (slope <= -0.6 * first_slope || length < shortest) return;
    length *= std::clamp(first_slope / (first_slope - slope), 0.3, 0.7);
  }
}

/// Solving more closely mostly saves fewer Newton steps than it costs. But a small residual moves the field
/// far in permeable steel, and long steps then run away.
double Balance::linear_tolerance() const {
  if (steel_.has_memory()) return 0.2;
  constexpr double loosest = 0.08;
  constexpr double long_step = 0.16;  // T
  const double length = steps_ > 1 ? surprise_.flux_step / long_step : 0;
  return std::max(loosest / std::max(length * length, 1.0), 1e-4);
}

double Balance::solve_linearised(const Sense& sense, const RealRows& side, double tolerance,
                                 RealRows& change) {
  if (std::exchange(workspace_.user, this) != this) needs_instants_ = needs_harmonics_ = true;
  if (needs_instants_) factorise_instants();
  if (period_.is_steady() || (medium_.mass.entries.empty() && !steel_.has_memory())) {
    change = side;
    workspace_.by_instant.solve(change);
    return 0;
  }
  if (needs_harmonics_) factorise_harmonics();
  const Gmres::Outcome outcome =
      workspace_.gmres.solve([&](const RealRows& scaled, RealRows& correction,
                                 RealRows& image) { precondition(sense, scaled, correction, image); },
                             scales_.asDiagonal() * side, tolerance, most_linear_steps, change);
  needs_harmonics_ = outcome.steps > (steel_.has_memory() ? 2 : 1) * stale_steps;
  return outcome.left;
}

void Balance::factorise_instants() {
  LaneFactors& instants = workspace_.by_instant;
  instants.set_real(space_.pattern, medium_.stiffness.values, medium_.mass.values, rate_, period_.samples());
  steel_.add_stiffness(instants);
  instants.factorise();
  needs_instants_ = false;
}

void Balance::factorise_harmonics() {
  std::vector<double> stiffness = medium_.stiffness.values;
  steel_.add_mean_stiffness(stiffness);
  std::vector<double> rates;
  for (const int order : period_.orders()) rates.push_back(order * period_.omega());
  workspace_.by_harmonic.set_complex(space_.pattern, stiffness, medium_.mass.values, rates);
  workspace_.by_harmonic.factorise();
  scales_.setOnes(field_.rows());
  for (int row = 0; row < space_.pattern.size(); ++row) {
    const int diagonal = space_.pattern.column_starts[row];
    scales_[row] = 1 / std::sqrt(stiffness[diagonal] + rate_ * medium_.mass.values[diagonal]);
  }
}

/// The three matrices differ from the system's only by multiples of M, so no other product is needed.
void Balance::precondition(const Sense& sense, const RealRows& scaled, RealRows& change, RealRows& image) {
  image.noalias() = scales_.cwiseInverse().asDiagonal() * scaled;
  spectrum_.resizeLike(image);
  multiply(image, sense.to_spectrum, spectrum_);
  workspace_.by_harmonic.solve(spectrum_);
  multiply(spectrum_, sense.spectral_excess, product_);
  medium_.mass.add_product(product_, image);
  change = image;
  workspace_.by_instant.solve(change);
  multiply(change, RealRows(-sense.excess), product_);
  medium_.mass.add_product(product_, image);
  if (steel_.has_memory() && !sense.is_backwards) steel_.add_memory(change, image);
  image.bottomRows(1).setZero();
  image.array().colwise() *= scales_.array();
}

RealRows Balance::influence(const RealRows& weights) {
  constexpr double rough = 0.01;  // it only ranks the mesh's edges
  RealRows answer;
  solve_linearised(Sense(period_, rate_, true), weights, rough, answer);
  return answer;
}

RealRows Balance::weights_of(const RealRows& influence) const {
  RealRows weights = RealRows::Zero(influence.rows(), influence.cols());
  medium_.stiffness.add_product(influence, weights);
  medium_.mass.add_product(times(influence, RealRows(period_.derivative().transpose())), weights);
  steel_.add_tangents(influence, weights);
  weights.bottomRows(1).setZero();
  return weights;
}

Eigen::VectorXd Balance::parts_of(const RealRows& influence) const {
  Eigen::VectorXd parts = Eigen::VectorXd::Zero(field_.rows());
  for (int row = 0; row < space_.pattern.size(); ++row)
    for (int instant = 0; instant < period_.samples(); ++instant)
      parts[row] +=
          influence(row, instant) * field_(row, instant) * workspace_.by_instant.pivot(row, instant);
  return parts;
}

Eigen::VectorXcd Balance::small_signal_parts_of(Eigen::Index port, const RealRows& answer) {
  RealRows own = RealRows::Zero(field_.rows(), 2);
  own.col(0) = space_.numbering->weights().col(port);
  workspace_.by_harmonic.solve(own);
  Eigen::VectorXcd parts = Eigen::VectorXcd::Zero(field_.rows());
  for (int row = 0; row < space_.pattern.size(); ++row)
    parts[row] = Complex(own(row, 0), own(row, 1)) * Complex(answer(row, 0), answer(row, 1)) *
                 workspace_.by_harmonic.pivot(row, 0);
  return parts;
}

RealRows Balance::small_signal(double frequency_hz) {
  std::vector<double> stiffness = medium_.stiffness.values;
  steel_.add_incremental_stiffness(stiffness);
  LaneFactors& factors = workspace_.by_harmonic;
  factors.set_complex(space_.pattern, stiffness, medium_.mass.values,
                      std::array{angular_frequency(frequency_hz)});
  factors.factorise();
  RealRows answer = RealRows::Zero(field_.rows(), 2);
  answer.col(0) = drive_;
  factors.solve(answer);
  return answer;
}

}  // namespace foucault::nonlinear
