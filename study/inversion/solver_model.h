#pragma once

#include <string>
#include <vector>

#include "foucault/study/inversion/probe_errors.h"
#include "foucault/study/inversion/signal_form.h"
#include "foucault/study/inversion/solver_pool.h"

namespace foucault {

/// One shape to fit: a [[case]] table with one choice from its lists of shapes and sides.
struct Candidate {
  std::size_t family = 0;
  std::size_t variant = 0;
  std::string name;
  std::string label;
};

/// What all the models of one inversion share. It must outlive them.
struct SharedByModels {
  SolverPool solvers;
  ProbeErrors probe_errors;  ///< Those that a trial has values for.
};

/// A scenario's candidate as a forward model: the solver, read as some signals were.
class SolverModel final : public fit::ProbeModel {
 public:
  SolverModel(Scenario scenario, Candidate candidate, SignalForm form, SharedByModels& shared);

  [[nodiscard]] const std::vector<Range>& unknowns() const override {
    return scenario_.families()[candidate_.family].ranges;
  }
  [[nodiscard]] double tolerance() const override { return tolerance_; }
  [[nodiscard]] bool is_costly() const override { return is_costly_; }
  [[nodiscard]] bool shares_shifts() const override { return scenario_.setup().specimen.features.empty(); }
  [[nodiscard]] std::vector<fit::Readings> survey(std::span<const fit::Trial> trials) const override;
  [[nodiscard]] std::vector<fit::Readings> around(std::span<const fit::Trial> trials,
                                                  fit::ForwardModel::Accuracy accuracy) const override;

  [[nodiscard]] const Candidate& candidate() const { return candidate_; }
  [[nodiscard]] const SignalForm& form() const { return form_; }
  /// Which defect has a free outline, if any.
  [[nodiscard]] std::optional<std::size_t> free_defect() const { return free_defect_; }
  /// The case for one value of each unknown, with the probe as drawn, scanned as the signals were. A plain
  /// shape stands in for a free one.
  [[nodiscard]] Case case_at(const std::vector<double>& values) const;
  [[nodiscard]] Case case_of(const fit::Trial& trial) const;
  /// The first inspection is the centre.
  [[nodiscard]] std::vector<Response> solve_nearby(std::span<const Inspection> inspections,
                                                   fit::ForwardModel::Accuracy accuracy) const;
  /// What the probe reads in air, by (frequency, channel) of the form's `solved()`.
  [[nodiscard]] std::vector<Complex> air_readings(const Setup& setup) const {
    return shared_.solvers.air_readings(setup, tolerance_);
  }
  /// Brings what the solver gave for a set-up to the signals' form.
  [[nodiscard]] fit::Readings formed(fit::Readings solved, const Setup& setup,
                                     std::span<const double> errors = {}) const;

 private:
  [[nodiscard]] double tolerance_at(fit::ForwardModel::Accuracy accuracy) const;

  Scenario scenario_;
  Candidate candidate_;
  SignalForm form_;
  SharedByModels& shared_;
  double tolerance_;
  bool is_costly_ = false;
  std::optional<std::size_t> free_defect_;
};

}  // namespace foucault
