#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "foucault/learning/chain.h"

namespace foucault::learning {

using Settings = std::map<std::string, double>;

/// A setting and the values to try. The first stands unless another is clearly better.
struct Knob {
  std::string name;
  std::vector<double> values;
  double least_gain = 0;  ///< The share of the loss that another value must save, too.
};

/// A family of learners.
struct Method {
  std::string name;
  std::vector<Knob> knobs;
  /// An untrained learner for so many examples.
  std::function<Chain(const Settings&, Index examples)> build;
  /// On a large set, the learner that was validated is kept, not trained again with the held-out part.
  bool is_slow = false;
};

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

/// Tunes each method's knobs in turn by cross-validation on these examples, and picks a method. List them
/// from the simplest on: a later one must win by a standard error, and is not tried once none could.
Choice choose_method(const std::vector<Method>& methods, const Matrix& inputs, const Targets& targets,
                     std::uint64_t seed);

}  // namespace foucault::learning
