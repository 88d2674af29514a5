#pragma once

#include <string>

#include "foucault/inverse/fit/forward_model.h"

namespace foucault::fit {

/// One way in which a real probe and its instrument differ from their drawing. All is in the key's unit.
struct ProbeError {
  std::string key;         ///< Such as "lift_off_mm" or "coil.Z.gain_percent".
  std::size_t family = 0;  ///< Errors of one kind share it: if one is far off, the others may be too.
  double deviation = 0;    ///< The standard deviation among carefully made probes.
  double reach = 0;        ///< The readings are roughly linear in it over this much.
  double min = -infinity;
  double max = infinity;
};

/// The unknowns, and a value for each of the probe's errors. With no values, the probe is as drawn.
struct Trial {
  Point point;
  std::vector<double> errors;
};

/// A forward model whose probe may differ from its drawing; see ForwardModel for the members.
class ProbeModel {
 public:
  virtual ~ProbeModel() = default;

  [[nodiscard]] virtual const std::vector<Range>& unknowns() const = 0;
  [[nodiscard]] virtual double tolerance() const = 0;
  [[nodiscard]] virtual bool is_costly() const = 0;
  [[nodiscard]] virtual bool shares_shifts() const = 0;
  [[nodiscard]] virtual std::vector<Readings> survey(std::span<const Trial> trials) const = 0;
  /// The first trial is the centre.
  [[nodiscard]] virtual std::vector<Readings> around(std::span<const Trial> trials,
                                                     ForwardModel::Accuracy accuracy) const = 0;
};

/// A probe model with its errors held at given values. The model must outlive it.
class HeldProbe final : public ForwardModel {
 public:
  explicit HeldProbe(const ProbeModel& model, std::vector<double> errors = {})
      : model_(model), errors_(std::move(errors)) {}

  [[nodiscard]] const std::vector<Range>& unknowns() const override { return model_.unknowns(); }
  [[nodiscard]] double tolerance() const override { return model_.tolerance(); }
  [[nodiscard]] bool is_costly() const override { return model_.is_costly(); }
  [[nodiscard]] bool shares_shifts() const override { return model_.shares_shifts(); }

  [[nodiscard]] std::vector<Readings> survey(std::span<const Point> points) const override {
    return model_.survey(with_trials({}, points));
  }
  [[nodiscard]] std::vector<Readings> around(const Point& centre, std::span<const Point> nearby,
                                             Accuracy accuracy) const override {
    return model_.around(with_trials({{centre, errors_}}, nearby), accuracy);
  }

 private:
  [[nodiscard]] std::vector<Trial> with_trials(std::vector<Trial> trials,
                                               std::span<const Point> points) const {
    for (const Point& point : points) trials.push_back({point, errors_});
    return trials;
  }

  const ProbeModel& model_;
  std::vector<double> errors_;
};

}  // namespace foucault::fit
