#pragma once

#include <atomic>
#include <cmath>
#include <functional>

#include "foucault/inverse/fit/fit.h"
#include "foucault/support/random.h"

namespace foucault::testing {

inline Range of_defect(const std::string& key, double min, double max, Role role = Role::other) {
  return {.key = "defects.0." + key, .min = min, .max = max, .meaning = {Owner::defect, role}};
}

/// A forward model in closed form, on a line of 41 positions from -20 to 20 mm.
class ToyModel final : public fit::ForwardModel {
 public:
  using Formula = std::function<Complex(const std::vector<double>& values, double x_mm)>;

  ToyModel(std::vector<Range> unknowns, Formula formula)
      : unknowns_(std::move(unknowns)), formula_(std::move(formula)) {}

  [[nodiscard]] const std::vector<Range>& unknowns() const override { return unknowns_; }
  [[nodiscard]] double tolerance() const override { return 1e-5; }

  [[nodiscard]] std::vector<fit::Readings> survey(std::span<const fit::Point> points) const override {
    std::vector<fit::Readings> all;
    for (const fit::Point& point : points) {
      const Signals signals = scan(fit::values_at(unknowns_, point));
      all.push_back({std::vector<Complex>(signals.delta.size(), 100), signals.delta});
    }
    return all;
  }

  [[nodiscard]] std::vector<fit::Readings> around(const fit::Point& centre,
                                                  std::span<const fit::Point> nearby,
                                                  Accuracy accuracy) const override {
    if (accuracy == Accuracy::full) ++full_solves;
    std::vector<fit::Point> points{centre};
    points.insert(points.end(), nearby.begin(), nearby.end());
    return survey(points);
  }

  [[nodiscard]] Signals scan(const std::vector<double>& values) const {
    Signals signals{.cases = {{"toy"}}, .frequencies_hz = {1e3}, .channels = channels_called({"coil.Z"})};
    for (int x = -20; x <= 20; ++x) {
      signals.x_mm.push_back(x);
      signals.delta.push_back(formula_(values, x));
    }
    signals.base.assign(signals.delta.size(), not_a_number);
    return signals;
  }

  mutable std::atomic<std::size_t> full_solves = 0;

 private:
  std::vector<Range> unknowns_;
  Formula formula_;
};

/// Place, width and depth; the signal levels off with depth, as over a skin depth of 1 mm.
inline Complex crack_signal(const std::vector<double>& values, double x_mm) {
  const double along = (x_mm - values[0]) / values[1];
  return (1.0 - std::exp(-Complex(1, 1) * values[2])) * std::exp(-along * along);
}

inline ToyModel crack_model() {
  return {{of_defect("x_mm", -15, 15, Role::x), of_defect("width_mm", 2, 8), of_defect("depth_mm", 0.1, 15)},
          crack_signal};
}

inline Signals with_noise(Signals signals, double size, Random& random) {
  for (Complex& value : signals.delta) value += size * Complex{random.normal(), random.normal()};
  return signals;
}

inline fit::Fit best_fit(const fit::ForwardModel& model, const Signals& signals,
                         const fit::FitOptions& options = {}) {
  const fit::ForwardModel* const candidate = &model;
  return fit::fit_case({&candidate, 1}, signals, 0, options).fits.front();
}

/// The share of intervals that hold the truth, over cracks drawn at random and read by `measure`.
inline double coverage(const fit::ForwardModel& model, int trials,
                       const std::function<Signals(const std::vector<double>&, Random&)>& measure) {
  double held = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Random random(7, trial);
    const std::vector truth{random.uniform(-8, 8), random.uniform(3, 7), random.uniform(0.4, 1.5)};
    const fit::Fit found = best_fit(model, measure(truth, random));
    for (std::size_t i = 0; i < truth.size(); ++i)
      held += found.estimates[i].low <= truth[i] && truth[i] <= found.estimates[i].high ? 1 : 0;
  }
  return held / (3 * trials);
}

}  // namespace foucault::testing
