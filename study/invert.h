#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "foucault/inspection/scenario.h"
#include "foucault/inverse/fit/fit.h"
#include "foucault/signals/corrections.h"
#include "foucault/support/progress.h"

namespace foucault {

/// A measurement of a standard or a notch whose numbers are known, made as the others were.
struct Calibration {
  Signals signals;
  std::map<std::string, double> known;  ///< By key; the end of a key serves where only one has it.
};

struct InvertOptions {
  /// Of the signals and the calibration. With `air`, the stray capacitance is fitted unless it is given.
  Corrections corrections;
  std::optional<Calibration> calibration;
  /// A trained model, whose answers are the first guesses.
  std::optional<std::filesystem::path> start_model;
  std::optional<Signals> surrogate_database;  ///< Simulated from the scenario; stands in for the solver.

  std::optional<double> model_error;  ///< As in FitOptions. Default: 2 % for measured signals, else none.
  /// Whether to fit the mean of each group's cases. Default: for measured sweeps only.
  std::optional<bool> average_repeats;
};

/// One candidate's fit to a case.
struct ShapeFit {
  std::string name;  ///< Of its [[case]] table, with the choice from a list of shapes or sides.
  std::string label;
  Inspection inspection;  ///< As fitted.
  fit::Fit fit;
};

struct CaseInversion {
  std::string name;
  std::vector<ShapeFit> shapes;  ///< The best first; none if the case could not be fitted.
  std::string failure;           ///< Why it could not.
};

struct Inversion {
  Scenario scenario;
  Signals signals;  ///< As fitted: corrected, and cut down to the scenario's channels and frequencies.
  bool is_change_from_air = false;
  std::vector<CaseInversion> cases;
  std::vector<std::string> notes;  ///< Corrections, calibration and the surrogate's error.
};

/// Fits the scenario's {min, max} numbers to each case of the signals. A case that is named as a [[case]]
/// table is fitted by that table; any other by all tables, which are ranked. A case that cannot be fitted
/// has its `failure`; if none can be, the first one's Error is thrown.
Inversion invert(const Scenario& scenario, Signals signals, const InvertOptions& options = {},
                 const Progress& progress = {});

}  // namespace foucault
