#pragma once

#include "foucault/fem/nonlinear/system/layout.h"
#include "foucault/fem/section/system/assembly.h"

namespace foucault::nonlinear {

/// The two states of the specimen. They share one mesh, so that most of its error leaves their difference.
enum Stage { flawed, sound };

/// A cell's functions at some points. Rows are points, and columns the functions up to an order.
struct CellSamples {
  RealRows potential;
  RealRows bx;
  RealRows by;
  std::vector<Point> positions;
  Eigen::VectorXd areas;    ///< Over that of the reference triangle.
  Eigen::VectorXd volumes;  ///< Likewise.
};

/// A meshed layout with the integrals that serve every order up to its own.
class Grid {
 public:
  Grid(Layout whole, section::Mesh cells, int order);

  Layout layout;
  section::Mesh mesh;
  section::FeSpace elements;

  [[nodiscard]] const section::Region& region(std::size_t cell, Stage stage) const {
    return regions_[stage][mesh.coarse.triangles[mesh.cells[cell].parent].region];
  }
  [[nodiscard]] int islands(Stage stage) const { return islands_[stage]; }
  /// Which of a cell's functions have at most that order.
  [[nodiscard]] std::vector<int> functions_up_to(int order) const;

  /// ∫ curl·curl and ∫ value·value, for the pairs (i, j ≤ i) row by row.
  [[nodiscard]] const double* stiffness(std::size_t cell) const { return &stiffness_(cell, 0); }
  [[nodiscard]] const double* mass(std::size_t cell) const { return &mass_(cell, 0); }
  /// Each port's weight on each coefficient of `elements`.
  [[nodiscard]] const RealRows& weights() const { return weights_; }

  [[nodiscard]] CellSamples sample(std::size_t cell, const section::ReferenceTriangle::Samples& basis,
                                   const std::vector<int>& functions) const;

 private:
  void integrate_cells();
  void integrate_ports();

  std::array<std::vector<section::Region>, 2> regions_;
  std::array<int, 2> islands_{};
  RealRows stiffness_;
  RealRows mass_;
  RealRows weights_;
};

}  // namespace foucault::nonlinear
