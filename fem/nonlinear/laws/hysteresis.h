#pragma once

#include <Eigen/Core>

#include "foucault/inspection/problem/material.h"

namespace foucault::nonlinear {

using Vector = Eigen::Vector2d;
using Tensor = Eigen::Matrix2d;

/// Jiles and Atherton's model, in Bergqvist's isotropic vector form:
///
///   B = μ0 (H + M),   He = H + αM,   M = c Man + (1 - c) Mirr,   Man = Ms L(|He|/a) He/|He|,
///   dMirr = (D/|D|) max(0, D · dHe) / k,   D = Man - Mirr,
///
/// with Langevin's function L. Then B/μ0 = He + (1 - α) Man - lag, where lag = (1 - α)(1 - c) D.
class Hysteresis {
 public:
  struct State {
    Vector field = Vector::Zero();  ///< He.
    Vector anhysteretic = Vector::Zero();
    Vector lag = Vector::Zero();
    Tensor slope = Tensor::Zero();  ///< dMan/dHe.
  };

  /// How a step's He answers to small changes of B/μ0 at its end, and of B/μ0 and He at its start.
  struct Gains {
    Tensor own = Tensor::Zero();
    Tensor last_flux = Tensor::Zero();
    Tensor last_field = Tensor::Zero();
  };

  explicit Hysteresis(const JilesAtherton& parameters) : p_(parameters) {}

  [[nodiscard]] const JilesAtherton& parameters() const { return p_; }
  /// With no lag.
  [[nodiscard]] State relaxed_at(const Vector& field) const;
  /// With no lag, at a given B/μ0.
  [[nodiscard]] State relaxed_for(const Vector& flux) const;
  /// After He has gone straight to `field`. It is of second order, and stable however long the step.
  [[nodiscard]] State advanced(const State& from, const Vector& field, Gains& gains) const;

  /// B/μ0.
  [[nodiscard]] Vector flux(const State& state) const {
    return state.field + (1 - p_.coupling) * state.anhysteretic - state.lag;
  }
  /// H, from He and B/μ0. It is linear, so it serves their changes too.
  template <class Value>
  [[nodiscard]] Value strength(const Value& field, const Value& flux) const {
    return (field - p_.coupling * flux) / (1 - p_.coupling);
  }
  /// dH/dB of a vanishing loop round a point of the anhysteretic curve.
  [[nodiscard]] Tensor reversible_reluctivity(const Vector& b) const;

  /// From the demagnetised state.
  [[nodiscard]] BhCurve first_magnetisation() const { return sampled(true); }
  [[nodiscard]] BhCurve anhysteretic_curve() const { return sampled(false); }

 private:
  [[nodiscard]] BhCurve sampled(bool lags) const;

  JilesAtherton p_;
};

}  // namespace foucault::nonlinear
