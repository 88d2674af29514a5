#include "foucault/fem/nonlinear/laws/periodic_loop.h"

#include <Eigen/LU>
#include <boost/container/small_vector.hpp>
#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault::nonlinear {
namespace {

/// A loop round a bias creeps towards the anhysteretic curve, ever more slowly as it gets smaller. Losing
/// this share of the lag in each period takes a loop of no size there too, and leaves the others alone.
constexpr double lag_lost_per_period = 1e-4;
/// Of the loop's size. The last correction is still made, so the error is about its square.
constexpr double loop_precision = 2e-4;

}  // namespace

PeriodicLoop::PeriodicLoop(const Hysteresis& law, int samples, bool is_half)
    : law_(&law), sign_(is_half ? -1 : 1), samples_(samples) {}

bool PeriodicLoop::follow(std::span<const Vector> b, std::span<Vector> h) {
  predict(b, h);
  double swing = 0;
  double field_swing = 0;
  for (const Sample& sample : samples_) {
    swing = std::max(swing, (sample.flux - sign_ * samples_.back().flux).squaredNorm());
    field_swing = std::max(field_swing, (sample.field - sign_ * samples_.back().field).squaredNorm());
  }
  const double rounding = 1e-12 * samples_.back().flux.norm();
  const double precision =
      loop_precision * std::min(std::sqrt(field_swing), law_->parameters().shape) + rounding;

  constexpr int most_sweeps = 30;
  is_known_ = false;
  for (int sweep = 0; sweep < most_sweeps && !is_known_; ++sweep) {
    Hysteresis::State state = start(std::sqrt(swing));
    const Vector first = sign_ * state.field;
    Tensor carried = sign_ * Tensor::Identity();
    bool is_followed = true;
    for (Sample& sample : samples_) {
      const double kept = sign_ > 0 ? 1 - lag_lost_per_period / static_cast<double>(samples_.size()) : 1;
      const Tensor relaxed_slope = Tensor::Identity() + (1 - law_->parameters().coupling) * state.slope;
      state.lag *= kept;
      is_followed &= step_to(sample, state, precision);
      sample.gains.last_field += (1 - kept) * sample.gains.last_flux * relaxed_slope;
      sample.gains.last_flux *= kept;
      carried = sample.gains.last_field * carried;
    }
    closure_ = (Tensor::Identity() - carried).inverse();
    const double damping = sweep < 5 ? 1 : 0.5;  // the loop's kinks can make Newton's method cycle
    Vector change = damping * sign_ * closure_ * (state.field - first);
    is_known_ = is_followed && change.norm() <= 10 * precision + rounding / lag_lost_per_period;
    const Vector last = first + sign_ * change;
    for (Sample& sample : samples_) sample.field += change = sample.gains.last_field * change;
    samples_.back().field = last;
  }
  for (std::size_t i = 0; i < h.size(); ++i) h[i] = law_->strength(samples_[i].field, samples_[i].flux);
  return is_known_;
}

/// First guesses of He: to first order from the last loop, or where that is too far, with no lag.
void PeriodicLoop::predict(std::span<const Vector> b, std::span<Vector> scratch) {
  boost::container::small_vector<Vector, 64> changes;
  for (std::size_t i = 0; i < b.size(); ++i) changes.push_back(b[i] / mu0 - samples_[i].flux);
  if (is_known_) respond({changes.data(), changes.size()}, scratch);
  for (std::size_t i = 0; i < b.size(); ++i) {
    Sample& sample = samples_[i];
    sample.flux = b[i] / mu0;
    const bool is_near =
        is_known_ && scratch[i].norm() < 0.5 * (law_->parameters().shape + sample.field.norm());
    sample.field = is_near ? Vector(sample.field + scratch[i]) : law_->relaxed_for(sample.flux).field;
  }
}

/// The state before the first sample. A settled lag is below the swing of B/μ0, and below k dMan/dHe.
Hysteresis::State PeriodicLoop::start(double swing) const {
  const JilesAtherton& p = law_->parameters();
  const Vector flux = sign_ * samples_.back().flux;
  Hysteresis::State state = law_->relaxed_at(sign_ * samples_.back().field);
  Vector lag = law_->flux(state) - flux;
  const double most =
      std::min(swing / std::max(p.reversibility, 1e-3), p.saturation * p.pinning / (3 * p.shape));
  if (lag.norm() > most) {
    lag *= most / lag.norm();
    state = law_->relaxed_for(flux + lag);
  }
  state.lag = lag;
  return state;
}

/// Finds the He that gives the sample's B, by Newton's method with backtracking.
bool PeriodicLoop::step_to(Sample& sample, Hysteresis::State& state, double precision) const {
  constexpr int most_steps = 60;
  double least_miss = infinity;
  Vector step = Vector::Zero();
  for (int count = 0; count < most_steps; ++count) {
    const Hysteresis::State next = law_->advanced(state, sample.field, sample.gains);
    const Vector miss = sample.flux - law_->flux(next);
    const Vector full_step = sample.gains.own * miss;
    const double size = full_step.norm();
    if (size <= precision * (1 + next.field.norm() / law_->parameters().shape) || count + 1 == most_steps) {
      state = next;
      sample.field = state.field += full_step;
      state.anhysteretic += state.slope * full_step;
      state.lag += law_->flux(state) - sample.flux;
      return count + 1 < most_steps;
    }
    if (miss.squaredNorm() >= least_miss && step.norm() > precision) {
      sample.field -= step /= 2;
      continue;
    }
    least_miss = miss.squaredNorm();
    step = std::min(1.0, (law_->parameters().shape + sample.field.norm()) / size) * full_step;
    sample.field += step;
  }
  return false;
}

Tensor PeriodicLoop::reluctivity(int sample) const {
  const Tensor& own = samples_[sample].gains.own;
  const Tensor tensor = law_->strength<Tensor>((own + own.transpose()) / 2, Tensor::Identity()) / mu0;
  // A turning field can leave it indefinite. It only preconditions, so it may be changed.
  const double mean = tensor.trace() / 2;
  const double least = mean - std::sqrt(std::max(mean * mean - tensor.determinant(), 0.0));
  return least > 0 ? tensor : Tensor(tensor - 2 * least * Tensor::Identity());
}

void PeriodicLoop::respond(std::span<const Vector> flux, std::span<Vector> field) const {
  Vector last_field = Vector::Zero();
  Vector last_flux = sign_ * flux.back();
  for (std::size_t i = 0; i < flux.size(); last_flux = flux[i++]) {
    const Hysteresis::Gains& gains = samples_[i].gains;
    field[i] = last_field = gains.own * flux[i] + gains.last_flux * last_flux + gains.last_field * last_field;
  }
  Vector change = sign_ * closure_ * last_field;
  for (std::size_t i = 0; i < flux.size(); ++i) field[i] += change = samples_[i].gains.last_field * change;
}

void PeriodicLoop::answer(std::span<const Vector> b, std::span<Vector> h) const {
  respond(b, h);
  const double by_field = law_->strength(1.0, 0.0) / mu0;
  const double by_flux = law_->strength(0.0, 1.0) / mu0;
  for (std::size_t i = 0; i < b.size(); ++i) h[i] = by_field * h[i] + by_flux * b[i];
}

}  // namespace foucault::nonlinear
