#pragma once

#include <Eigen/Core>

#include "foucault/fem/crack/lattice.h"
#include "foucault/support/numbers.h"

namespace foucault::crack {

/// The current that crosses a crack's plane, over the conductivity, when a sheet of current dipoles in that
/// plane points across it. Both are weighted by the lattice's functions.
///
/// A lateral wave of dipoles with wavenumber κ drives two fields in the layers. Its part at right angles to
/// the wave drives a transverse electric one, u:  -(u'/μ)' + (κ²/μ + sσ) u = P, with the current P - sσu. Its
/// part along the wave drives a transverse magnetic one, h:  -((h' - P)/σ)' + (κ²/σ + sμ) h = 0, with the
/// current h'.
class SheetKernel {
 public:
  /// The dipoles are spread over the slot's `width`.
  SheetKernel(const Lattice& lattice, const Specimen& specimen, Complex s, double width);

  [[nodiscard]] Complex between(const Lattice::Node& a, const Lattice::Node& b) const {
    return table_(std::abs(a.column - b.column), a.row * Lattice::rows + b.row);
  }

 private:
  Eigen::MatrixXcd table_;
};

}  // namespace foucault::crack
