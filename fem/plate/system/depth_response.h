#pragma once

#include <Eigen/Core>
#include <vector>

#include "foucault/fem/plate/grid/slot_grid.h"
#include "foucault/fem/plate/system/medium.h"

namespace foucault::plate {

/// The sound plate's discrete Green's function in depth, for one lateral wavenumber κ.
///
/// Such a field has two independent parts. The transverse electric one (TE) has only a lateral component u at
/// right angles to the wave, and the air outside is a Robin condition for it:
///   ∫ reluctivity (u'² + κ² u²) + eddy u²  +  κ u² on both faces.
/// The transverse magnetic one (TM) has components v along the wave and b downwards, and is confined to the
/// plate:
///   ∫ reluctivity (v' - κ b)² + eddy (v² + b²).
class DepthResponse {
 public:
  /// Between the functions of the pieces from `first` to `last`.
  DepthResponse(const SlotGrid& grid, const Frequency& frequency, int first, int last);

  /// The inverse matrix over the continuous functions.
  const Eigen::MatrixXcd& te(double wavenumber);
  /// The inverse matrix over the continuous functions, for v, and then the discontinuous ones, for b.
  const Eigen::MatrixXcd& tm(double wavenumber);

 private:
  /// A piece's energy is ∫ stiffness v'² + mass v², and of a TM field b = b_per_slope v' + load / b_mass.
  struct Weights {
    Complex stiffness;
    Complex mass;
    Complex b_per_slope;
    Complex b_mass;
  };

  void condense(int index, const Weights& weights, Eigen::MatrixXcd& result);
  void add_hats(Eigen::MatrixXcd& result);

  const Axis& axis_;
  std::vector<Medium> media_;
  int first_;
  int last_;
  int continuous_count_;
  Eigen::VectorXcd diagonal_;  ///< With the next, the hats' Schur complement, which is tridiagonal.
  Eigen::VectorXcd off_diagonal_;
  Eigen::MatrixXcd hat_fields_;  ///< Each hat with the modes that it drives.
  Eigen::MatrixXcd te_;
  Eigen::MatrixXcd tm_;
};

}  // namespace foucault::plate
