#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "foucault/learning/core/chain.h"

namespace foucault::learning {

using Settings = std::map<std::string, double>;

/// A setting and the values to try. The first stands unless another is clearly better.
struct Knob {
  std::string name;
  std::vector<double> values;
  double least_gain = 0;      ///< The share of the loss that another value must save, too.
  bool is_inherited = false;  ///< It starts at the value of the best method so far, if it may take that.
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

}  // namespace foucault::learning
