#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "foucault/fem/section/mesh/mesh.h"
#include "foucault/support/dense/products.h"

namespace foucault::section {

/// The hierarchic triangle of one order, for one direction of its three edges.
///
/// Its first function is the constant 1, not the first vertex's hat. The large constant part of an incident
/// field then meets an exactly zero row of the stiffness, and costs no digits.
struct ReferenceTriangle {
  /// Rows are points and columns functions.
  struct Samples {
    std::vector<Point> points;
    RealRows value;
    RealRows d_xi;
    RealRows d_eta;
  };

  int order = 0;
  int reversed = 0;  ///< Bit i is set where side i runs from a higher vertex number to a lower.

  Samples quadrature;
  std::vector<double> weights;
  RealRows mass;
  RealRows xi_xi;
  RealRows xi_eta;  ///< With its transpose added.
  RealRows eta_eta;

  Samples nodes;                            ///< One interpolation node for each function.
  std::vector<std::array<int, 2>> lattice;  ///< Each node's steps along the two axes.
  RealRows from_nodes;                      ///< Values at the nodes to coefficients.
  std::vector<int> degrees;

  /// Fills the tables for their points.
  void sample(Samples& samples) const;
};

/// Continuous elements on a mesh, with the unknowns in an order that keeps the factors sparse.
class FeSpace {
 public:
  FeSpace(const Mesh& mesh, int order);

  [[nodiscard]] int order() const { return order_; }
  [[nodiscard]] int per_cell() const { return (order_ + 1) * (order_ + 2) / 2; }
  /// The free coefficients of A, then one voltage for each island.
  [[nodiscard]] int unknowns() const { return unknowns_; }
  /// The unknowns and, after them, the coefficients that the far boundary holds at 0.
  [[nodiscard]] int size() const { return static_cast<int>(degrees_.size()); }
  [[nodiscard]] int island_unknown(int island) const { return unknowns_ - 1 - island; }
  /// For each unknown, rising. A stage is a cell's interior, a vertex with its remaining edges, or the
  /// islands.
  [[nodiscard]] const std::vector<int>& stages() const { return stages_; }
  [[nodiscard]] int degree(int dof) const { return degrees_[dof]; }
  [[nodiscard]] std::span<const int> dofs(std::size_t cell) const {
    return std::span(cell_dofs_).subspan(cell * per_cell(), per_cell());
  }
  [[nodiscard]] const ReferenceTriangle& reference(std::size_t cell) const { return *references_[cell]; }

 private:
  int order_;
  int unknowns_ = 0;
  std::vector<int> cell_dofs_;
  std::vector<int> stages_;
  std::vector<std::uint8_t> degrees_;
  std::vector<const ReferenceTriangle*> references_;
};

}  // namespace foucault::section
