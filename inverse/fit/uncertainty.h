#pragma once

#include "foucault/inverse/fit/search.h"

namespace foucault::fit {

/// How far the unknowns may be off, were the model linear. All is in fractions of the ranges.
struct Uncertainty {
  Vector half_widths;          ///< Of the 90 % intervals.
  Vector half_widths_of_data;  ///< What is left of them without the options' `model_error`.
  /// The inverse of JᵀJ + ridge I. Its column i shows how the others make up for a change in unknown i.
  Matrix inverse_normal;
  /// Stands for the ranges, which bound an unknown that the data say nothing about.
  double ridge = 0;
};

/// A residual shows only the part of the error that the unknowns could not absorb. Noise has as much in
/// one direction as in any other, but a model's error is smooth, as signals are, so much of it is absorbed.
/// The errors are therefore taken to be noise plus a smooth random process. Each size and kind of process
/// is weighted by how well it explains the residual (its restricted likelihood), and passed through the fit.
Uncertainty uncertainty_of(const Problem& problem, const Solution& solution);

}  // namespace foucault::fit
