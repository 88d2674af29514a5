#pragma once

#include <memory>

#include "foucault/inverse/fit/surrogate.h"
#include "foucault/study/inversion/solver_model.h"
#include "foucault/study/invert.h"

namespace foucault {

/// One file of signals, made ready for fitting, with a forward model for each of a scenario's candidates.
class InversionJob {
 public:
  /// The keys in `fixed` are held, and candidates without them are left out.
  InversionJob(const Scenario& scenario, Signals signals, const InvertOptions& options,
               const Progress& progress, const std::map<std::string, double>& fixed = {});

  /// Fits on surrogates from here on, and returns a line on each one's error.
  std::vector<std::string> use_surrogates(const Signals& database);

  [[nodiscard]] const Signals& signals() const { return signals_; }
  [[nodiscard]] const fit::FitOptions& default_options() const { return default_options_; }
  /// The coils' reactance in air as measured, over the model's, less 1: the worst coil's; 0 if not measured.
  [[nodiscard]] double coil_mismatch() const;
  [[nodiscard]] std::size_t candidate_count(std::size_t case_index) const {
    return entries_for(signals_.cases[case_index].name).size();
  }
  [[nodiscard]] CaseInversion fit(std::size_t case_index, const fit::FitOptions& options) const;

 private:
  struct Entry {
    Candidate candidate;
    std::unique_ptr<SolverModel> solver;
    std::unique_ptr<fit::Surrogate> surrogate;
  };

  [[nodiscard]] std::vector<const Entry*> entries_for(const std::string& case_name) const;

  Scenario scenario_;
  Signals signals_;
  fit::FitOptions default_options_;
  std::vector<Entry> entries_;
};

}  // namespace foucault
