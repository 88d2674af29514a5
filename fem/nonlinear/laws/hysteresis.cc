#include "foucault/fem/nonlinear/laws/hysteresis.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault::nonlinear {
namespace {

/// Keeps a quotient of two vanishing numbers finite.
constexpr double vanishing = 1e-100;

/// e^-s and its mean from 0 to s, with that mean's derivative.
struct Decay {
  double end;
  double mean;
  double mean_slope;

  explicit Decay(double s) : end(s > 0 ? std::exp(-s) : 1) {
    const bool is_short = s < 1e-3;  // the series then has more digits than the quotient
    mean = is_short ? 1 - s * (0.5 - s * (1.0 / 6 - s / 24)) : (1 - end) / s;
    mean_slope = is_short ? s / 3 - 0.5 : (end - mean) / s;
  }
};

}  // namespace

Hysteresis::State Hysteresis::relaxed_at(const Vector& field) const {
  const double squared = field.squaredNorm() / (p_.shape * p_.shape);
  double chord = 1.0 / 3 - squared * (1.0 / 45 - squared * (2.0 / 945 - squared / 4725));  // L(x)/x
  double bend = -2.0 / 45 + squared * (8.0 / 945 - squared * (6.0 / 4725));                // (L' - L/x)/x²
  if (squared > 0.01) {
    const double x = std::sqrt(squared);
    const double tail = x < 20 ? std::exp(-2 * x) : 0;
    const double coth = (1 + tail) / (1 - tail);
    const double inverse = 1 / squared;
    chord = (coth * x - 1) * inverse;
    bend = (inverse + 1 - coth * coth - chord) * inverse;
  }
  const double scale = p_.saturation / p_.shape;
  return {
      field, scale * chord * field, Vector::Zero(),
      scale * chord * Tensor::Identity() + scale * bend / (p_.shape * p_.shape) * field * field.transpose()};
}

Hysteresis::State Hysteresis::relaxed_for(const Vector& wanted) const {
  const double size = wanted.norm();
  if (size == 0) return relaxed_at(wanted);
  const Vector along = wanted / size;
  const double most = (1 - p_.coupling) * p_.saturation;
  // Newton's method rises steadily on a concave curve, from the better of two lower bounds.
  double field = std::max(size - most, size / (1 + most / (3 * p_.shape)));
  for (double step = field; step > 1e-7 * field; field += step) {
    const State state = relaxed_at(field * along);
    step = (size - flux(state).dot(along)) / (1 + (1 - p_.coupling) * along.dot(state.slope * along));
  }
  return relaxed_at(field * along);
}

Hysteresis::State Hysteresis::advanced(const State& from, const Vector& field, Gains& gains) const {
  State to = relaxed_at(field);
  const double share = (1 - p_.coupling) * (1 - p_.reversibility);
  const Vector move = field - from.field;
  const Vector rise = share * (to.anhysteretic - from.anhysteretic);

  // The walls stay pinned for the share of the step that it takes the lag to turn its way. For the rest,
  // d lag = d rise - lag ds.
  const double progress = rise.dot(move) + vanishing;
  const double pinned = std::clamp(-from.lag.dot(move) / progress, 0.0, 1.0);
  const Vector turned = from.lag + pinned * rise;
  const Vector middle = turned + (1 - pinned) / 2 * rise;
  const double per_middle = 1 / (middle.norm() + vanishing);
  const Vector along = per_middle * middle;
  const double reach = (1 - pinned) / p_.pinning;
  const Decay decay(reach * std::max(along.dot(move), 0.0));
  to.lag = decay.end * turned + decay.mean * (1 - pinned) * rise;

  const Vector by_s = decay.mean_slope * (1 - pinned) * rise - decay.end * turned;
  const Vector s_by_middle = reach * per_middle * (move - along.dot(move) * along);
  Tensor by_lag = decay.end * Tensor::Identity() + by_s * s_by_middle.transpose();
  Tensor by_rise = (decay.end * pinned + decay.mean * (1 - pinned)) * Tensor::Identity() +
                   (1 + pinned) / 2 * by_s * s_by_middle.transpose();
  Tensor by_move = reach * by_s * along.transpose();
  if (pinned > 0 && pinned < 1) {
    const Vector by_pinned = ((decay.end - decay.mean) * rise +
                              (s_by_middle.dot(rise) / 2 - along.dot(move) / p_.pinning) * by_s) /
                             progress;
    by_lag -= by_pinned * move.transpose();
    by_rise -= pinned * by_pinned * move.transpose();
    by_move -= by_pinned * turned.transpose();
  }
  const auto relaxed_slope = [&](const State& state) -> Tensor {
    return Tensor::Identity() + (1 - p_.coupling) * state.slope;
  };
  gains.own = (relaxed_slope(to) - share * by_rise * to.slope - by_move).inverse();
  gains.last_flux = -gains.own * by_lag;
  gains.last_field = gains.own * (by_lag * relaxed_slope(from) - share * by_rise * from.slope - by_move);
  return to;
}

Tensor Hysteresis::reversible_reluctivity(const Vector& b) const {
  const Tensor slope = (1 - p_.coupling) * p_.reversibility * relaxed_for(b / mu0).slope;
  return strength<Tensor>((Tensor::Identity() + slope).inverse(), Tensor::Identity()) / mu0;
}

BhCurve Hysteresis::sampled(bool lags) const {
  constexpr double ratio = 1.04;  // from point to point; the curve is then good to 1e-4
  BhCurve curve{{{0, 0}}};
  State state = relaxed_at(Vector::Zero());
  Gains unused;
  const double last = 3000 * std::max(p_.shape, p_.pinning);
  for (Vector field(1e-3 * std::min(p_.shape, p_.pinning), 0); field.x() < last; field *= ratio) {
    state = lags ? advanced(state, field, unused) : relaxed_at(field);
    const BhPoint point{strength(field, flux(state)).x(), mu0 * flux(state).x()};
    if (point.h > curve.points.back().h) curve.points.push_back(point);
  }
  return curve;
}

}  // namespace foucault::nonlinear
