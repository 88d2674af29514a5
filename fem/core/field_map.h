#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "foucault/support/numbers.h"

namespace foucault {

/// The field at one point, in SI, with components along x, y and z.
struct FieldSample {
  std::array<double, 3> position{};  ///< y points up from the surface; in a tube it is the radius.
  std::array<Complex, 3> a{};        ///< The vector potential.
  std::array<Complex, 3> b{};
  std::array<Complex, 3> j{};  ///< The eddy-current density.
  double loss_density = 0;     ///< |J|² / 2σ.
};

/// Fields on straight-sided cells. Cells of different materials share no samples, as B and J jump there.
struct FieldMap {
  enum class CellKind { triangle, hexahedron };

  CellKind cell_kind = CellKind::triangle;
  std::vector<FieldSample> samples;
  std::vector<std::size_t> cells;  ///< Three or eight sample numbers per cell, in VTK's order.
};

}  // namespace foucault
