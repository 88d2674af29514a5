#include "foucault/inverse/fit/joint_problem.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "foucault/inverse/fit/mixture.h"
#include "foucault/inverse/fit/tangent.h"
#include "foucault/support/error.h"

namespace foucault::fit {
namespace {

/// Copper's resistance rises by 0.4 % a kelvin, and a coil is within about 2 K of the room's temperature.
constexpr double usual_drift = 0.009;
/// 50 K, for a lone reading: as good as unknown, unless the metal's resistance dwarfs the wire's.
constexpr double any_drift = 0.2;
/// No coil of this trade does better; a smaller resistance has had the wire's taken out by hand.
constexpr double highest_quality_factor = 200;
/// Of a reactance in air, over the whole impedance. The leads' inductance is far less certain than this.
constexpr double error_in_air = 1e-3;
/// A rise of the resistance in air by less than this share of the impedance may be noise.
constexpr double least_rise_in_air = 8e-4;
/// The step of a difference quotient, in an error's standard deviations.
constexpr double error_step = 0.005;
/// A model is roughly linear over this much of a range, and over a factor of 2 in a size.
constexpr double reach_in_range = 0.25;

/// Each coil's reactance in air over the model's, as a logarithm, in standard errors. The wire's resistance
/// follows no model, so frequencies count less as it drowns the reactance.
Vector air_mismatches(const Observations& observations, const Readings& readings) {
  const Signals& signals = observations.signals();
  std::vector<double> mismatches;
  for (std::size_t channel = 0; channel < signals.channels.size() && !readings.air.empty(); ++channel) {
    double sum = 0, total = 0, most = 0;
    for (const Run& run : observations.runs()) {
      if (run.channel != channel || !run.is_level || !(run.coil_reading.imag() > 0)) continue;
      const double weight = std::norm(run.coil_reading.imag()) / std::norm(run.coil_reading);
      sum += weight * readings.air[run.frequency * signals.channels.size() + channel].imag() /
             run.coil_reading.imag();
      total += weight;
      most = std::max(most, weight);
    }
    if (total > 0) mismatches.push_back(-std::log(std::abs(sum) / total) * std::sqrt(most) / error_in_air);
  }
  return Vector::Map(mismatches.data(), mismatches.size());
}

/// The real rows of one channel's levels, and its wire's resistance; 0 if that was not read.
struct Wire {
  std::map<std::size_t, double> rows;
  double ohm = 0;
  double reactance = infinity;  ///< Where `ohm` was read.
  double largest_reading = 0;
};

std::map<std::size_t, Wire> wires_of(const Observations& observations, std::size_t first_row) {
  std::map<std::size_t, Wire> wires;
  for (const Run& run : observations.runs()) {
    if (!observations.holds_wire(run)) continue;
    Wire& wire = wires[run.channel];
    wire.rows[first_row + 2 * run.first] = 1;
    wire.largest_reading = std::max(wire.largest_reading, run.peak);
    if (!(run.coil_reading.imag() > 0 && run.coil_reading.imag() < wire.reactance)) continue;
    wire.reactance = run.coil_reading.imag();
    wire.ohm = std::max(run.wire_ohm, wire.reactance / highest_quality_factor);
  }
  return wires;
}

}  // namespace

JointProblem::JointProblem(std::vector<Measurement> measurements, const std::vector<ProbeError>& errors,
                           const std::vector<double>& error_values, bool can_spare_drift)
    : measurements_(std::move(measurements)), error_count_(std::ssize(errors)) {
  add_unknowns();
  first_error_ = std::ssize(variables_);
  std::size_t families = 0;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const ProbeError& error = errors[i];
    variables_.push_back({error_values.empty() ? 0 : error_values[i], error.deviation, error.reach, error.min,
                          error.max, error.family});
    families = std::max(families, error.family + 1);
  }
  add_drifts(can_spare_drift, families);
  add_proximity_losses();
  add_zeros_of_traces();
}

/// The probe's own unknowns are the same in all measurements.
void JointProblem::add_unknowns() {
  for (const Measurement& measurement : measurements_) {
    std::vector<Eigen::Index>& places = places_.emplace_back();
    for (const Range& range : measurement.model->unknowns()) {
      const auto same = std::ranges::find_if(variables_, [&](const Variable& other) {
        return range.meaning.is_of_probe_part() && other.range->key == range.key;
      });
      const double value = measurement.point.at(places.size());
      places.push_back(same - variables_.begin());
      // With no data, the interval is a whole range each way.
      if (same == variables_.end())
        variables_.push_back({value, 1 / normal_95th_percentile, reach_in_range, 0, 1, {}, &range});
    }
  }
}

void JointProblem::add_drifts(bool can_spare_drift, std::size_t family) {
  std::map<std::size_t, Variable> in_air;
  std::size_t first_row = 0;
  for (const Measurement& measurement : measurements_) {
    const Observations& observations = *measurement.observations;
    for (auto& [channel, wire] : wires_of(observations, first_row)) {
      const bool is_known_wire = observations.options().is_change_from_air && wire.ohm > 0;
      const bool is_free = can_spare_drift || observations.needs_wire_resistance();
      const double ohm = is_known_wire ? wire.ohm : wire.largest_reading;
      if (is_free) {
        const bool is_bounded = is_known_wire && wire.rows.size() == 1;
        variables_.push_back(
            {.unit = is_bounded ? any_drift * ohm : 10 * wire.largest_reading, .rows = wire.rows});
        continue;
      }
      variables_.push_back({.unit = usual_drift * ohm, .family = family, .rows = wire.rows});
      Variable& shared =
          in_air.try_emplace(channel, Variable{.unit = usual_drift * ohm, .family = family}).first->second;
      shared.rows.insert(wire.rows.begin(), wire.rows.end());
    }
    first_row += observations.data().size();
  }
  for (auto& entry : in_air) variables_.push_back(std::move(entry.second));
}

/// A wire's resistance rises with frequency, partly by the eddy currents that the coil's field drives in the
/// winding itself. Metal changes that field about as it changes the inductance, so the air does not subtract
/// all of the rise. The share is unknown, and of the order of 1.
void JointProblem::add_proximity_losses() {
  std::map<std::size_t, Variable> losses;
  std::size_t first_row = 0;
  for (const Measurement& measurement : measurements_) {
    const Observations& observations = *measurement.observations;
    const std::map<std::size_t, Wire> wires = wires_of(observations, first_row);
    for (const Run& run : observations.runs()) {
      if (!observations.options().is_change_from_air || !observations.holds_wire(run) ||
          run.coil_reading == 0.0)
        continue;
      if (const double rise = run.wire_ohm - wires.at(run.channel).ohm;
          rise > least_rise_in_air * std::abs(run.coil_reading))
        losses[run.channel].rows[first_row + 2 * run.first] =
            rise * complex_at(observations.data(), run.first).imag() / run.coil_reading.imag();
    }
    first_row += observations.data().size();
  }
  for (auto& entry : losses) variables_.push_back(std::move(entry.second));
}

void JointProblem::add_zeros_of_traces() {
  std::size_t first_row = 0;
  for (const Measurement& measurement : measurements_) {
    const Vector& data = measurement.observations->data();
    for (const Offset& offset : measurement.observations->offsets()) {
      if (offset.kind != Offset::Kind::zero_of_trace) continue;
      Variable& zero = variables_.emplace_back(Variable{.unit = data(offset.entries).cwiseAbs().maxCoeff()});
      for (const std::size_t entry : offset.entries) zero.rows[first_row + entry] = 1;
    }
    first_row += data.size();
  }
}

std::vector<Parameter> JointProblem::parameters() const {
  std::vector<Parameter> all;
  all.reserve(variables_.size());
  // An unknown's prior is flat, so the normal one that stands for its range moves with it.
  for (const Variable& variable : variables_)
    all.push_back({variable.range != nullptr ? 0 : variable.value / variable.unit, variable.family});
  return all;
}

Trial JointProblem::trial(std::size_t measurement) const {
  Trial made;
  for (const Eigen::Index place : places_[measurement]) made.point.push_back(variables_[place].value);
  for (Eigen::Index i = 0; i < error_count_; ++i) made.errors.push_back(variables_[first_error_ + i].value);
  return made;
}

void JointProblem::add_slopes(std::size_t measurement, Eigen::Index first_row, JointTangent& tangent) const {
  const Observations& observations = *measurements_[measurement].observations;
  std::vector<Trial> trials{trial(measurement)};
  std::vector<Eigen::Index> places = places_[measurement];
  for (Eigen::Index i = 0; i < error_count_; ++i) places.push_back(first_error_ + i);
  std::vector<double> steps;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Variable& variable = variables_[places[i]];
    Trial nearby = trials.front();
    double step = error_step * variable.unit;
    if (variable.value + step > variable.max) step = -step;
    if (variable.range != nullptr) step = difference_step(*variable.range, variable.value);
    (variable.range != nullptr ? nearby.point[i] : nearby.errors[i - nearby.point.size()]) += step;
    steps.push_back(step / variable.unit);
    trials.push_back(std::move(nearby));
  }
  const std::vector<Readings> readings =
      measurements_[measurement].model->around(trials, ForwardModel::Accuracy::full);

  const Vector predicted = observations.predicted(readings.front());
  tangent.predicted.segment(first_row, predicted.size()) = predicted;
  tangent.residual.segment(first_row, predicted.size()) = observations.data() - predicted;
  for (std::size_t i = 0; i < places.size(); ++i) {
    tangent.slopes.col(places[i]).segment(first_row, predicted.size()) =
        (observations.predicted(readings[i + 1]) - predicted) / steps[i];
  }
  if (tangent.air_residual.size() > 0) return;  // one coil in air is one piece of evidence
  tangent.air_residual = air_mismatches(observations, readings.front());
  tangent.air_slopes = Matrix::Zero(tangent.air_residual.size(), tangent.slopes.cols());
  for (std::size_t i = 0; i < places.size(); ++i)
    tangent.air_slopes.col(places[i]) =
        (tangent.air_residual - air_mismatches(observations, readings[i + 1])) / steps[i];
}

JointTangent JointProblem::tangent() const {
  Eigen::Index rows = 0;
  for (const Measurement& measurement : measurements_) rows += measurement.observations->data().size();
  JointTangent tangent{Vector(rows), Vector(rows), Matrix::Zero(rows, std::ssize(variables_))};
  Eigen::Index first_row = 0;
  for (std::size_t i = 0; i < measurements_.size(); ++i) {
    add_slopes(i, first_row, tangent);
    first_row += measurements_[i].observations->data().size();
  }
  for (Eigen::Index i = 0; i < tangent.slopes.cols(); ++i)
    for (const auto& [row, share] : variables_[i].rows) {
      tangent.slopes(row, i) = share * variables_[i].unit;
      tangent.residual[row] -= share * variables_[i].value;
    }
  if (!tangent.residual.allFinite() || !tangent.slopes.allFinite() || !tangent.air_slopes.allFinite())
    throw Error("the model gave readings that are not finite");
  return tangent;
}

bool JointProblem::presses_on_bound(Eigen::Index parameter, double step) const {
  const Variable& variable = variables_[parameter];
  return step < 0 ? variable.value <= variable.min : variable.value >= variable.max;
}

double JointProblem::trusted_share(const Vector& step) const {
  double share = 1;
  for (Eigen::Index i = 0; i < step.size(); ++i) {
    const Variable& variable = variables_[i];
    double reach = variable.reach;
    if (const Range* range = variable.range; range != nullptr && acts_by_ratio(*range)) {
      const double value = range->at(variable.value);
      reach = std::min(reach,
                       std::abs(fraction_of(*range, step[i] > 0 ? 2 * value : value / 2) - variable.value));
    }
    const double moved =
        std::clamp(step[i] * variable.unit, variable.min - variable.value, variable.max - variable.value);
    if (std::abs(moved) > reach) share = std::min(share, reach / std::abs(step[i] * variable.unit));
  }
  return share;
}

void JointProblem::move(const Vector& step) {
  for (Eigen::Index i = 0; i < step.size(); ++i) {
    Variable& variable = variables_[i];
    variable.value = std::clamp(variable.value + step[i] * variable.unit, variable.min, variable.max);
  }
}

}  // namespace foucault::fit
