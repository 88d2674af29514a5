#pragma once

#include <Eigen/Core>

#include "foucault/fem/plate/grid/slot_grid.h"
#include "foucault/support/dense/factorisations.h"
#include "foucault/support/dense/sparse_products.h"

namespace foucault::plate {

/// The gradients inside the slots that no true field drives.
///
/// In a void they have no energy, so the system is singular and any error in the probe's field would drive
/// them without bound. They are taken out of the incident field and held at zero, which changes no reading.
class Gauge {
 public:
  Gauge(const SlotGrid& grid, const ComplexSparse& contrast);

  /// A term that holds the gradients in voids at zero.
  [[nodiscard]] const ComplexSparse& penalty() const { return penalty_; }
  /// A discrete Helmholtz projection of each column, in the contrast's energy.
  [[nodiscard]] Eigen::MatrixXcd without_gradients(Eigen::MatrixXcd fields) const;

 private:
  ComplexSparse gradients_;
  ComplexSparse loads_;
  Lu<Complex> energies_;
  ComplexSparse penalty_;
};

}  // namespace foucault::plate
