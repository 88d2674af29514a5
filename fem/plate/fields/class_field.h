#pragma once

#include <Eigen/Core>
#include <array>
#include <vector>

#include "foucault/fem/plate/fields/field_lattice.h"
#include "foucault/fem/plate/grid/slot_grid.h"

namespace foucault::plate {

/// Stations along, down and across. Its points are numbered with depth fastest, then along.
struct Lattice {
  std::array<std::vector<Station>, 3> stations;

  [[nodiscard]] int count(int axis) const { return stations[axis].size(); }
  [[nodiscard]] int index(const Triple& point) const {
    return (point[across] * count(along) + point[along]) * count(down) + point[down];
  }
};

/// Columns of A along, down and across, then of its curl taken as if those axes were right-handed.
using LatticeField = Eigen::Matrix<Complex, Eigen::Dynamic, 6>;

/// The field that one symmetry class's loads scatter. It holds outside the slots' boxes.
LatticeField scattered_field(const SlotGrid& grid, const Frequency& frequency, const Eigen::VectorXcd& loads,
                             const Lattice& lattice);

/// The lattice's points inside a box or its mirror images.
std::vector<Triple> points_in(const SlotLayout& layout, const SlotLayout::Box& box, const Lattice& lattice);

/// Sets the field inside the boxes to one symmetry class's total field, given that on their faces.
void fill_boxes(const SlotGrid& grid, const Frequency& frequency, const Eigen::VectorXcd& total,
                const Lattice& lattice, LatticeField& field);

}  // namespace foucault::plate
