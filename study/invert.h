#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "foucault/inspection/scenario.h"
#include "foucault/inverse/outline/outline_fit.h"
#include "foucault/signals/corrections.h"
#include "foucault/support/progress.h"

namespace foucault {

/// A measurement of a standard or a notch, made with the same probe as the others. It is like the specimens
/// but for what is given here, and its unknowns are its own.
struct Calibration {
  Signals signals;
  /// Unknowns or fixed numbers, by key; the end of a key serves where only one has it. A layer of no
  /// thickness is left out.
  std::map<std::string, double> known;
  std::optional<Scenario> scenario;  ///< For one with layers or a notch of its own.
};

struct InvertOptions {
  /// Of the signals and the calibrations. With `air`, the stray capacitance is fitted unless it is given.
  Corrections corrections;
  std::vector<Calibration> calibrations;
  /// A trained model, whose answers are the first guesses.
  std::optional<std::filesystem::path> start_model;
  std::optional<Signals> surrogate_database;  ///< Simulated from the scenario; stands in for the solver.

  /// As in FitOptions. By default, measured signals get the errors of real probes: one by one in the sound
  /// metal's signal, and as 2 % in a defect's.
  std::optional<double> model_error;
  ChannelInfo::Parts component = ChannelInfo::Parts::both;  ///< What is fitted of each reading.
  /// Whether to fit the mean of each group's cases. Default: for measured sweeps only.
  std::optional<bool> average_repeats;
};

/// One candidate's fit to a case.
struct ShapeFit {
  std::string name;  ///< Of its [[case]] table, with the choice from a list of shapes or sides.
  std::string label;
  Inspection inspection;  ///< As fitted.
  fit::Fit fit;
  std::optional<outline::Outline> outline;  ///< Of a free defect.
};

struct CaseInversion {
  std::string name;
  /// The best first, and free outlines before named shapes; none if the case could not be fitted.
  std::vector<ShapeFit> shapes;
  std::string failure;  ///< Why it could not.
};

struct Inversion {
  Scenario scenario;
  Signals signals;  ///< As fitted: corrected, and cut down to the scenario's channels and frequencies.
  std::vector<CaseInversion> cases;
  std::vector<std::string> notes;  ///< Corrections, calibration and the surrogate's error.
};

/// Fits the scenario's {min, max} numbers to each case of the signals. A case that is named as a [[case]]
/// table is fitted by that table; any other by all tables, which are ranked. A case that cannot be fitted
/// has its `failure`; if none can be, the first one's Error is thrown.
Inversion invert(const Scenario& scenario, Signals signals, const InvertOptions& options = {},
                 const Progress& progress = {});

}  // namespace foucault
