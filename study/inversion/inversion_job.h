#pragma once

#include <memory>

#include "foucault/inverse/fit/calibration.h"
#include "foucault/inverse/fit/surrogate.h"
#include "foucault/study/inversion/inversion_signals.h"
#include "foucault/study/inversion/solver_model.h"
#include "foucault/study/invert.h"

namespace foucault {

/// Signals that are ready for fitting, with a forward model for each of a scenario's candidates.
class InversionJob {
 public:
  InversionJob(Scenario scenario, PreparedSignals prepared, const InvertOptions& options,
               SharedByModels& shared);

  /// Fits on surrogates from here on, and returns a line on each one's error.
  std::vector<std::string> use_surrogates(const Signals& database);

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const Signals& signals() const { return signals_; }
  [[nodiscard]] fit::FitOptions default_options(std::size_t case_index) const;
  /// The models of a case's candidates.
  [[nodiscard]] std::vector<const SolverModel*> models(std::size_t case_index) const;
  /// The coils' reactance in air as measured, over the model's, less 1: the worst coil's; 0 if not measured.
  [[nodiscard]] double coil_mismatch(std::size_t case_index) const;

  /// With the probe's errors held at these values, or as it is drawn.
  [[nodiscard]] CaseInversion fit(std::size_t case_index, const fit::FitOptions& options,
                                  const std::vector<double>& probe_errors = {}) const;
  /// Together with the probe's errors.
  [[nodiscard]] CaseInversion fit_with_probe(std::size_t case_index, const fit::FitOptions& options,
                                             const fit::KnownProbe& probe) const;

 private:
  Scenario scenario_;
  Signals signals_;
  std::vector<fit::Repeatability> repeatabilities_;
  std::optional<double> model_error_;
  /// One for each candidate, for each form that the cases have: joined files may differ in their reference.
  std::vector<std::vector<std::unique_ptr<SolverModel>>> models_;
  std::vector<std::size_t> form_of_case_;
  std::map<const SolverModel*, std::unique_ptr<fit::Surrogate>> surrogates_;
};

}  // namespace foucault
