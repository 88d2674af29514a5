#pragma once

#include "foucault/inverse/fit/calibration.h"
#include "foucault/inverse/fit/joint_fit.h"
#include "foucault/inverse/fit/search.h"

namespace foucault::fit {

/// How far the unknowns may be off, were the model linear. All is in fractions of the ranges.
struct Uncertainty {
  Vector half_widths;          ///< Of the 90 % intervals.
  Vector half_widths_of_data;  ///< What is left of them without the errors that are only assumed.
  /// The inverse of JᵀJ + ridge I. Its column i shows how the others make up for a change in unknown i.
  Matrix inverse_normal;
  /// Stands for the ranges, which bound an unknown that the data say nothing about.
  double ridge = 0;
  bool counts_probe_errors =
      false;  ///< One by one, where otherwise the options' `model_error` stands for them.
  bool has_poor_standard = false;
};

/// A residual shows only the part of the error that the unknowns could not absorb. Noise has as much in
/// one direction as in any other, but a model's error is smooth, as signals are, so much of it is absorbed.
/// The errors are therefore taken to be noise plus a smooth random process. Each size and kind of process
/// is weighted by how well it explains the residual (its restricted likelihood), and passed through the fit.
Uncertainty uncertainty_of(const Problem& problem, const Solution& solution);

/// For a solution that was fitted together with the probe's errors. That fit has counted the noise, and has
/// taken the place of the model error in the sound metal's signal unless the probe keeps it.
Uncertainty uncertainty_of(const Problem& problem, const Solution& solution, const JointFit& joint,
                           const KnownProbe& probe);

}  // namespace foucault::fit
