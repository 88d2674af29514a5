#pragma once

#include "foucault/learning/selection/fold_fits.h"

namespace foucault::learning {

struct Trial {
  std::string method;
  Settings settings;
  /// The share of wrong classes, or the numbers' mean absolute error over their spread; NaN if there was
  /// nothing to choose.
  double error = 0;
};

struct Choice {
  std::size_t method = 0;     ///< Its place among the methods, and among the trials.
  std::vector<Trial> trials;  ///< Each method that was tried, at its best settings.
};

/// Tunes each method's knobs in turn by cross-validation, and picks a method. List them from the simplest on:
/// a later one must win by a standard error, and is not tried once none could. The choice owes nothing to the
/// rows of the `hidden` fold.
Choice choose_method(const std::vector<Method>& methods, FoldFits& fits,
                     std::optional<std::size_t> hidden = std::nullopt);

}  // namespace foucault::learning
