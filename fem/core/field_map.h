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
  std::array<Complex, 3> j{};        ///< The eddy-current density.
  double loss_density = 0;           ///< |J|² / 2σ.
  double relative_permeability = 1;  ///< Where that varies, B/μ0H when B is at its peak.
};

/// What a period of the drive does to the material at one point.
struct Magnetisation {
  bool is_nonlinear = false;
  double peak_b = 0;
  double differential_permeability = 1;  ///< dB/dH along the field at that peak, over μ0.
  double hysteresis_loss = 0;            ///< The loop's area times the frequency, in W/m³.
};

/// H and B through one period at a point, along the direction in which B is largest.
struct BhLoop {
  std::array<double, 3> position{};
  std::vector<double> h;
  std::vector<double> b;
};

/// Fields on straight-sided cells. Cells of different materials share no samples, as B and J jump there.
struct FieldMap {
  enum class CellKind { triangle, hexahedron };

  CellKind cell_kind = CellKind::triangle;
  std::vector<FieldSample> samples;
  std::vector<std::size_t> cells;  ///< Three or eight sample numbers per cell, in VTK's order.

  // Only where the problem is solved as a non-linear one.
  std::vector<Magnetisation> magnetisation;  ///< One for each sample.
  BhLoop loop;                               ///< In the steel, where the probe drives it hardest.
};

}  // namespace foucault
