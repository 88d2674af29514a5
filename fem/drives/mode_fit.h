#pragma once

#include <span>

#include "foucault/support/dense/products.h"

// Eddy currents decay and never ring. So a flux's answer to exp(s t) is a sum of modes c λ / (s + λ), with
// real amplitudes c and decay rates λ > 0. Weights that turn the answers at a few s into some other reading
// for every single mode therefore do so for any specimen.

namespace foucault::drives {

/// Rates that stand for all, where nothing is slower than `slowest` or quicker than `quickest`. The first is
/// as good as 0, and the last as good as infinite.
Eigen::ArrayXd decay_rates(double slowest, double quickest);

struct ModeFit {
  RealRows weights;       ///< A row for each target: of the real part at each s, then of the imaginary parts.
  Eigen::ArrayXd errors;  ///< For each target, of the worst mode.
};

/// `targets` has a row for each of decay_rates(), and a column for each reading that is wanted. `noise` is
/// the answers' relative error, which the weights must not magnify for the sake of a closer fit.
ModeFit fit_modes(std::span<const Complex> nodes, const Eigen::ArrayXd& rates, const Eigen::MatrixXd& targets,
                  double noise);

/// What the weights apply to, from a row of answers for each s.
RealRows real_then_imaginary(const ComplexRows& answers);

}  // namespace foucault::drives
