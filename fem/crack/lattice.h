#pragma once

#include <vector>

#include "foucault/inspection/problem/inspection.h"

namespace foucault::crack {

/// Bilinear hat functions on a regular lattice in a crack's plane. It grows smoothly with the crack, whose
/// ends and deepest point lie in the middle of a node's cell.
class Lattice {
 public:
  struct Node {
    int column = 0;  ///< From the crack's middle.
    int row = 0;     ///< From its mouth.
  };

  static constexpr int rows = 11;

  Lattice(const Slot& slot, const Setup& setup);

  [[nodiscard]] double column_step() const { return column_step_; }
  [[nodiscard]] double row_step() const { return std::abs(row_step_); }
  [[nodiscard]] int last_column() const { return last_column_; }
  [[nodiscard]] double depth_of(double row) const { return mouth_ + row * row_step_; }
  /// A row's function, which is cut off where the metal ends.
  [[nodiscard]] double hat(int row, double depth) const;
  /// The depths of the rows and of the layers' faces, rising, as far as any row's function reaches.
  [[nodiscard]] std::vector<double> kinks() const;

  /// The share of the metal round a node that a crack has cut, if its middle lies `along` from the lattice's.
  [[nodiscard]] double coverage(const Node& node, const Slot& slot, double along) const;

 private:
  double column_step_;
  double row_step_;  ///< Negative for a crack from the far side.
  int last_column_;
  double mouth_;
  std::vector<double> faces_;
  double metal_top_ = 0;
  double metal_bottom_ = 0;
};

/// The faces of the conducting layers in contact that hold all of a crack; equal if none do.
std::pair<double, double> metal_round(const Slot& slot, const Specimen& specimen);

}  // namespace foucault::crack
