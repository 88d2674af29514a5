#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "foucault/fem/core/solver.h"
#include "foucault/inverse/fit/forward_model.h"
#include "foucault/signals/signals.h"

namespace foucault {

/// One shape to fit: a [[case]] table with one choice from its lists of shapes and sides.
struct Candidate {
  std::size_t family = 0;
  std::size_t variant = 0;
  std::string name;
  std::string label;
};

/// One of the solver's channels, or the difference of two, by their places in channels_of().
struct ModelChannel {
  std::string name;
  std::size_t plus = 0;
  std::optional<std::size_t> minus;
};

/// The set-up's channels, and those differences such as "lead-trail.Z" that the signals hold.
std::vector<ModelChannel> model_channels(const Setup& setup, const Signals& signals);

/// A scenario's candidate as a forward model: the solver, at the frequencies and positions of some signals.
class SolverModel final : public fit::ForwardModel {
 public:
  struct Options {
    bool from_air = false;                ///< Gives `base` as the change from air.
    std::map<std::string, double> fixed;  ///< Ranges to hold at a value, by key.
  };

  /// The signals' channels must all be among `model_channels`.
  SolverModel(Scenario scenario, Candidate candidate, const Signals& signals, Options options);

  [[nodiscard]] const std::vector<Range>& unknowns() const override { return unknowns_; }
  [[nodiscard]] double tolerance() const override { return tolerance_; }
  [[nodiscard]] bool is_costly() const override { return is_costly_; }
  [[nodiscard]] std::vector<fit::Readings> survey(std::span<const fit::Point> points) const override;
  [[nodiscard]] std::vector<fit::Readings> around(const fit::Point& centre,
                                                  std::span<const fit::Point> nearby,
                                                  Accuracy accuracy) const override;

  [[nodiscard]] const std::vector<ModelChannel>& channels() const { return channels_; }
  /// The case for one value of each unknown, scanned as the signals were.
  [[nodiscard]] Case case_at(const std::vector<double>& values) const;
  /// What the probe of a point reads in air, by (frequency, position, channel).
  [[nodiscard]] std::vector<Complex> air_readings(const fit::Point& point) const;
  /// Gives simulated readings the signals' own reference: air, or the line through each scan's ends.
  void refer_as_signals(fit::Readings& readings, const fit::Point& point) const;

 private:
  template <class Work>
  auto with_solver(Accuracy accuracy, const Work& work) const;
  [[nodiscard]] std::vector<Complex> own_channels(const std::vector<Complex>& values) const;
  [[nodiscard]] fit::Readings readings_of(const Response& response, const fit::Point& point) const;

  Scenario scenario_;
  Candidate candidate_;
  Options options_;
  std::vector<Range> unknowns_;
  Signals grid_;  ///< The signals without their cases.
  bool has_baseline_;
  std::vector<ModelChannel> channels_;
  std::size_t solver_channel_count_ = 0;
  double tolerance_;
  bool is_costly_ = false;
  std::vector<Complex> fixed_air_;  ///< Empty if an unknown changes the probe itself.

  // Solvers keep work that later solves reuse, and serve one thread at a time.
  mutable std::mutex mutex_;
  mutable std::map<Accuracy, std::vector<std::unique_ptr<Solver>>> idle_solvers_;
};

}  // namespace foucault
