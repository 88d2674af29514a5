#pragma once

#include <Eigen/Core>
#include <array>
#include <vector>

#include "foucault/support/numbers.h"

namespace foucault::plate {

/// Along each axis an edge-element field has two kinds of factor, from H¹ and from L². The derivative of a
/// continuous one is a discontinuous one, and a component is discontinuous along its own direction only.
enum Space { continuous, discontinuous };

/// Which functions a segment keeps. Lengths are in parts of the segment, so a recipe stretches with it.
struct SegmentRecipe {
  int polynomials = 1;
  /// Of exponentials that fade from the start. A conjugate pair stands for a damped sine and cosine.
  std::vector<Complex> start_rates;
  std::vector<Complex> end_rates;
  int samples = 2;  ///< Enough to interpolate the probe's field.

  [[nodiscard]] int size() const { return polynomials + start_rates.size() + end_rates.size(); }
};

/// What continuous functions do at an end of a segment.
enum class End { shared, zero, free };

/// The elements of a graded run of cells from 0 to 1, reduced to the few combinations that matter.
///
/// Fields in a uniform box are sums of exponentials, and one or two of those for each decade of distance
/// capture a skin or an edge's singularity, where cells need five or more unknowns. The combinations are
/// turned into the segment's own eigenmodes of -u'' = rate² u, so that its mass and derivative matrices are
/// nearly diagonal.
///
/// Continuous functions are [start hat] modes [end hat], with a hat at each shared end, orthogonal to the
/// modes. Discontinuous ones are orthonormal: [constant] and each mode's derivative over its rate.
class Segment {
 public:
  /// A mirrored segment starts at a mirror plane, where functions are odd (zero) or even (free).
  Segment(const SegmentRecipe& recipe, End start, End end, bool mirrored);

  int start_hats;  ///< 0 or 1, as are the next two.
  int end_hats;
  int constants;
  Eigen::VectorXd rates;  ///< The modes' wavenumbers.
  Eigen::MatrixXd mass;
  Eigen::MatrixXd derivative;

  /// For each Space, turns a function's values at `nodes` into coefficients. The two commute with the
  /// derivative.
  std::array<Eigen::MatrixXd, 2> projection;
  Eigen::VectorXd nodes;

  [[nodiscard]] Eigen::RowVectorXd values(Space space, double place) const;

 private:
  void find_modes(Eigen::MatrixXd slopes, End start, End end);
  void find_projections();

  std::vector<double> cells_;
  Eigen::MatrixXd slopes_;  ///< The discontinuous functions, over (cell, edge factor).
  Eigen::RowVectorXd start_values_;
};

}  // namespace foucault::plate
