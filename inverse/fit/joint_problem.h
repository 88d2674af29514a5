#pragma once

#include <map>

#include "foucault/inverse/fit/observations.h"
#include "foucault/inverse/fit/posterior.h"
#include "foucault/inverse/fit/probe_model.h"

namespace foucault::fit {

/// A specimen or a standard under the probe. All of one fit have the same frequencies and channels.
struct Measurement {
  const ProbeModel* model = nullptr;
  const Observations* observations = nullptr;
  Point point;
};

/// The model's readings for all measurements, one after the other, and their slopes by each parameter.
struct JointTangent {
  Vector predicted;
  Vector residual;
  Matrix slopes;
  /// How far each coil's inductance in air is from the model's, in standard errors.
  Vector air_residual;
  Matrix air_slopes;
};

/// Several measurements with one probe. Its parameters are their unknowns, the probe's errors and the wires'
/// resistances, each in standard deviations of its prior.
class JointProblem {
 public:
  /// `can_spare_drift`: the data determine the unknowns even if the wire's drift is not known at all.
  JointProblem(std::vector<Measurement> measurements, const std::vector<ProbeError>& errors,
               const std::vector<double>& error_values, bool can_spare_drift);

  [[nodiscard]] const std::vector<Measurement>& measurements() const { return measurements_; }
  /// The first measurement's unknowns come first, in their order.
  [[nodiscard]] std::vector<Parameter> parameters() const;
  [[nodiscard]] Eigen::Index first_error() const { return first_error_; }
  /// One standard deviation of a parameter, as a fraction of an unknown's range or in an error's unit.
  [[nodiscard]] double unit(Eigen::Index parameter) const { return variables_[parameter].unit; }
  [[nodiscard]] Trial trial(std::size_t measurement) const;

  [[nodiscard]] JointTangent tangent() const;
  /// Whether a step would take a parameter out through the bound that it stands on.
  [[nodiscard]] bool presses_on_bound(Eigen::Index parameter, double step) const;
  /// The share of a step over which the model is roughly linear.
  [[nodiscard]] double trusted_share(const Vector& step) const;
  void move(const Vector& step);

 private:
  struct Variable {
    double value = 0;
    double unit = 1;
    double reach = infinity;
    double min = -infinity;
    double max = infinity;
    std::optional<std::size_t> family;
    const Range* range = nullptr;        ///< Of an unknown.
    std::map<std::size_t, double> rows;  ///< Of a resistance or a zero: how much of it is in each.
  };

  void add_unknowns();
  void add_drifts(bool can_spare_drift, std::size_t family);
  void add_proximity_losses();
  void add_zeros_of_traces();
  void add_slopes(std::size_t measurement, Eigen::Index first_row, JointTangent& tangent) const;

  std::vector<Measurement> measurements_;
  std::vector<Variable> variables_;
  std::vector<std::vector<Eigen::Index>> places_;  ///< Of each measurement's unknowns among the variables.
  Eigen::Index first_error_ = 0;
  Eigen::Index error_count_ = 0;
};

}  // namespace foucault::fit
