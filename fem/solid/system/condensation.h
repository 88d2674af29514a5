#pragma once

#include <Eigen/Core>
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

  /// Refuses a system that would take more than `most_bytes`.
  Condensation(const std::vector<ElementPattern>& elements, Shape shape, const ElementMatrices& matrices,
               double most_bytes);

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
  [[nodiscard]] const Eigen::MatrixXcd& panel(std::size_t node, std::size_t variant) const {
    return panels_[node][tree_.nodes[node].varies ? variant : 0];
  }
  void check_memory(double most_bytes) const;

  Shape shape_;
  MergeTree tree_;
  std::vector<std::vector<Eigen::MatrixXcd>> panels_;  ///< By node and variant: its columns of L in A = L Lᵀ.
  std::vector<Eigen::MatrixXcd> forms_;
};

}  // namespace foucault::solid
