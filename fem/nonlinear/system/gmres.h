#pragma once

#include <functional>
#include <vector>

#include "foucault/support/dense/products.h"

namespace foucault::nonlinear {

/// Flexible GMRES. It keeps its vectors' memory from one solve to the next. The libraries' versions call the
/// preconditioner and the operator apart, which doubles the cost here, as each gives the other for little.
class Gmres {
 public:
  /// From a residual, gives a correction and the operator's image of it.
  using Step = std::function<void(const RealRows& residual, RealRows& correction, RealRows& image)>;

  struct Outcome {
    int steps = 0;
    double left = 1;  ///< Of the residual.
  };

  /// Stops when the residual has fallen to `tolerance`, or after `most_steps`.
  Outcome solve(const Step& step, const RealRows& side, double tolerance, int most_steps, RealRows& solution);

 private:
  std::vector<RealRows> basis_;
  std::vector<RealRows> corrections_;
};

}  // namespace foucault::nonlinear
