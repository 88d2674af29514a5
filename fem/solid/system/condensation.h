#pragma once

#include <Eigen/Core>
#include <array>
#include <functional>
#include <span>

#include "foucault/fem/solid/system/merge_tree.h"

namespace foucault::solid {

/// Solves a complex symmetric finite-element system A x = f by static condensation, of elements and then of
/// ever larger parts. The loads ride along as further rows, so fᵀA⁻¹f comes out with the factors. The system
/// may have variants that differ in a few elements; parts without those are condensed once for all.
///
/// Nothing is pivoted, which is stable as a turn in the complex plane makes A definite, or quasi-definite
/// (Higham 1998, Vanderbei 1995). An unknown whose row is empty in a variant is 0 there.
class Condensation {
 public:
  /// For an element and the order in which its unknowns are wanted, as indices into its pattern: the lower
  /// triangle of its matrix, with the loads below as rows if it has any. One for each variant if it varies.
  using ElementMatrices =
      std::function<std::vector<Eigen::MatrixXcd>(int element, std::span<const int> order)>;

  struct Shape {
    int unknowns = 0;
    Eigen::Index loads = 0;
    std::size_t variants = 1;
  };

  /// One system after another may use it. Fresh memory would cost a fifth of the time, to map and to clear.
  struct Storage {
    Eigen::VectorXcd panels;
    /// Two stacks. A node's complements go on one, while those of its children lie on top of the other.
    std::array<Eigen::VectorXcd, 2> complements;
  };

  /// Its factors lie in `storage`. Refuses a system that would take more than `most_bytes`.
  Condensation(const std::vector<ElementPattern>& elements, Shape shape, const ElementMatrices& matrices,
               Storage& storage, double most_bytes);

  /// fᵀA⁻¹f
  [[nodiscard]] const Eigen::MatrixXcd& inverse_form(std::size_t variant) const { return forms_[variant]; }
  /// The same for other loads, over (load, unknown).
  [[nodiscard]] Eigen::MatrixXcd inverse_form(std::size_t variant, const Eigen::MatrixXcd& loads) const;
  /// A⁻¹f, over (load, unknown).
  [[nodiscard]] Eigen::MatrixXcd solution(std::size_t variant) const;

 private:
  [[nodiscard]] Eigen::Index rows_of(const MergeTree::Node& node) const {
    return std::ssize(node.front) + (node.is_loaded ? shape_.loads : 0);
  }
  [[nodiscard]] Eigen::Index variants_of(const MergeTree::Node& node) const {
    return node.varies ? static_cast<Eigen::Index>(shape_.variants) : 1;
  }
  /// A node's columns of L in A = L Lᵀ.
  [[nodiscard]] Eigen::Map<Eigen::MatrixXcd> panel(std::size_t node, std::size_t variant) const;
  /// Schur's, on its border. It lasts until the node's parent is condensed.
  [[nodiscard]] Eigen::Map<Eigen::MatrixXcd> complement(std::size_t node, std::size_t variant) const;
  void lay_out(double most_bytes);

  /// Where a node's matrices start in the storage.
  struct Offsets {
    Eigen::Index panels = 0;
    Eigen::Index complements = 0;
    int stack = 0;
  };

  Shape shape_;
  MergeTree tree_;
  Storage& storage_;
  std::vector<Offsets> offsets_;
  std::vector<Eigen::MatrixXcd> forms_;
};

}  // namespace foucault::solid
