#pragma once

#include "foucault/learning/core/archive.h"
#include "foucault/learning/core/matrix.h"

namespace foucault::learning {

struct Kernel {
  enum class Type {
    gaussian,    ///< exp(−γ |a − b|²)
    polynomial,  ///< (γ a·b + offset)^degree
    sigmoid,     ///< tanh(γ a·b + offset)
    linear,      ///< a·b
  };

  Type type = Type::gaussian;
  double gamma = 0.5;
  /// Whether `gamma` is still to be divided by the total variance of the training inputs.
  bool is_relative = true;
  int degree = 3;
  double offset = 1;

  [[nodiscard]] Kernel fitted_to(const MatrixView& inputs) const;
  /// Its value between each row of `a` and each row of `b`.
  [[nodiscard]] Matrix between(const MatrixView& a, const MatrixView& b) const;
  void exchange(const Archive& archive);
};

/// |a − b|² between each row of `a` and each row of `b`.
Matrix squared_distances(const MatrixView& a, const MatrixView& b);

}  // namespace foucault::learning
