#pragma once

#include <boost/container/static_vector.hpp>

#include "foucault/fem/section/mesh/mesh.h"

namespace foucault::section {

/// From the reference triangle to a cell: affine, then bent so that its parent's arcs follow their ellipses.
class CellMap {
 public:
  struct Frame {
    Point position;
    Point d_xi;
    Point d_eta;

    [[nodiscard]] double determinant() const { return cross(d_xi, d_eta); }
  };

  CellMap(const Problem& problem, const Mesh& mesh, const Mesh::Cell& cell);

  [[nodiscard]] bool is_affine() const { return bends_.empty(); }
  [[nodiscard]] Frame at(Point reference) const;

 private:
  /// Moves a point by λ₀λ₁ bulge(λ₁ - λ₀), with the parent's barycentric coordinates of the arc's ends.
  /// That is the arc's distance from its chord along that side, and 0 on the other two.
  struct Bend {
    Point opposite_corner;
    std::array<Point, 2> gradients;  ///< Of λ₀ and λ₁.
    std::array<Point, 4> bulge;      ///< A cubic, by its coefficients.
  };

  Frame straight_;
  boost::container::static_vector<Bend, 3> bends_;
};

}  // namespace foucault::section
