#pragma once

#include <Eigen/Core>
#include <vector>

#include "foucault/fem/solid/geometry/stack.h"
#include "foucault/fem/solid/mesh/resolution.h"

namespace foucault::solid {

/// The functions of ζ, which runs from 0 to 1 through a slab, that a field is made of.
///
/// The continuous ones are two hats and some bubbles; the discontinuous ones are 1 and the bubbles'
/// derivatives, which are orthonormal. The bubbles span the skin's damped wave and a ladder of exponentials
/// that fade from either level. A few of those do the work of a graded mesh, at an edge and out to the
/// boundary alike. The slowest come first, and far from the walls only those are kept.
class DepthBasis {
 public:
  /// Re(amplitude · exp(-rate · d)) at a distance d from one end, or else a power of ζ.
  struct Term {
    Complex rate;
    Complex amplitude = 1;
    bool is_from_bottom = false;
    int power = 0;
    double reach = infinity;  ///< From a wall, in metres.
  };

  explicit DepthBasis(std::vector<Term> terms);

  [[nodiscard]] int bubbles() const { return static_cast<int>(terms_.size()); }
  /// How many of them a column is likely to need at a distance from the walls.
  [[nodiscard]] int bubbles_at(double distance) const;

  /// Over (place, function).
  struct Values {
    Eigen::MatrixXd continuous;
    Eigen::MatrixXd slopes;  ///< Of the continuous ones.
    Eigen::MatrixXd discontinuous;
  };
  [[nodiscard]] Values at(const Eigen::VectorXd& places) const;

  /// A quadrature rule for products of the functions. Its first and last nodes are 0 and 1, with no weight.
  Eigen::VectorXd nodes;
  Eigen::VectorXd weights;
  /// From a function's values at the nodes to its coefficients. The two commute with the derivative.
  Eigen::MatrixXd to_continuous;
  Eigen::MatrixXd to_discontinuous;

 private:
  /// A derivative of ζ and of each term.
  [[nodiscard]] Eigen::MatrixXd raw(const Eigen::VectorXd& places, int derivative) const;

  std::vector<Term> terms_;
  Eigen::MatrixXd mixture_;  ///< From those to the functions whose derivatives are orthonormal.
};

/// One for each slab.
std::vector<DepthBasis> depth_bases(const Stack& stack, const Sizes& sizes);

}  // namespace foucault::solid
