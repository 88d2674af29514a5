#pragma once

#include <Eigen/Core>
#include <vector>

#include "foucault/fem/plate/grid/slot_grid.h"
#include "foucault/fem/plate/system/medium.h"

namespace foucault::plate {

/// The sound plate's answer in depth to a load with one lateral wavenumber κ.
///
/// Such a field has two independent parts. One circles, with a lateral component u at right angles to the
/// wave, and sees the air outside as a spring of stiffness κ:
///   ∫ reluctivity (u'² + κ² u²) + eddy u²  +  κ u² on both faces.
/// The other dips, with components v along the wave and b downwards, and is confined to the plate:
///   ∫ reluctivity (v' - κ b)² + eddy (v² + b²).
class DepthResponse {
 public:
  /// Answers between the functions of the pieces from `first` to `last`.
  DepthResponse(const SlotGrid& grid, double frequency_hz, int first, int last);

  /// The inverse matrix over the continuous functions.
  const Eigen::MatrixXcd& circling(double wavenumber);
  /// The inverse matrix over the continuous functions, for v, and then the discontinuous ones, for b.
  const Eigen::MatrixXcd& dipping(double wavenumber);

 private:
  /// A piece's energy is ∫ stiffness v'² + mass v², and b = tilt v' + load / spring.
  struct Weights {
    Complex stiffness;
    Complex mass;
    Complex tilt;
    Complex spring;
  };

  void condense(int index, const Weights& weights, Eigen::MatrixXcd& result);
  void add_hats(Eigen::MatrixXcd& result);

  const Axis& axis_;
  std::vector<Medium> media_;
  int first_;
  int last_;
  int continuous_count_;
  Eigen::VectorXcd diagonal_;  ///< The tridiagonal matrix of the hats.
  Eigen::VectorXcd beside_;
  Eigen::MatrixXcd spread_;  ///< The field that goes with each hat.
  Eigen::MatrixXcd circling_;
  Eigen::MatrixXcd dipping_;
};

}  // namespace foucault::plate
