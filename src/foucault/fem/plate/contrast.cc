#include "foucault/fem/plate/contrast.h"

#include <Eigen/SparseCore>
#include <map>
#include <set>

#include "foucault/fem/plate/box_operator.h"
#include "foucault/fem/plate/dense.h"

namespace foucault::plate {
namespace {

/// Finds the scalar shape functions on the boxes' faces round which no current can start or end.
class ChargeFreeNodes {
 public:
  explicit ChargeFreeNodes(const SlotGrid& grid) : grid_(grid) {
    for (const SlotLayout::Box& box : grid.layout().boxes) fills_[box.segments] = box.fill.conductivity;
    for (const SlotLayout::Box& box : grid.layout().boxes)
      if (box.fill.conductivity != grid.layout().hosts[box.segments[down]].conductivity) add_box(box);
  }

  /// Each one's gradient, as a column over the grid's unknowns.
  [[nodiscard]] Eigen::SparseMatrix<double> gradients() const {
    std::vector<Eigen::Triplet<double>> entries;
    for (int axis = 0; axis < 3; ++axis) {
      const Eigen::MatrixXd derivative = grid_.axis(axis).derivative();
      int column = 0;
      for (const Triple& node : nodes_) {
        Unknown unknown{axis, node};
        for (int i = 0; i < derivative.rows(); ++i) {
          unknown.functions[axis] = i;
          const int number = derivative(i, node[axis]) != 0 ? grid_.number(unknown) : -1;
          if (number >= 0) entries.emplace_back(number, column, derivative(i, node[axis]));
        }
        ++column;
      }
    }
    Eigen::SparseMatrix<double> matrix(grid_.unknowns().size(), nodes_.size());
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
  }

 private:
  void add_box(const SlotLayout::Box& box) {
    const auto count = [&](int axis) { return grid_.piece(box, axis).count(continuous); };
    for (int index = 0; index < count(along) * count(down) * count(across); ++index) {
      Triple node{index % count(along), index / count(along) % count(down),
                  index / count(along) / count(down)};
      Triple towards{};
      for (int axis = 0; axis < 3; ++axis) {
        const AxisPiece& piece = grid_.piece(box, axis);
        if (piece.mode_of(continuous, node[axis]) < 0)
          towards[axis] = node[axis] < piece.shape.start_hats ? -1 : 1;
        node[axis] += piece.first[continuous];
      }
      if (towards != Triple{} && is_charge_free(box, towards)) nodes_.insert(node);
    }
  }

  /// True amid insulators only, and amid one inclusion in one layer, the air outside the plate aside.
  [[nodiscard]] bool is_charge_free(const SlotLayout::Box& box, const Triple& towards) const {
    const std::vector<Material>& hosts = grid_.layout().hosts;
    for (int corner = 1; corner < 8; ++corner) {
      Triple cell = box.segments;
      for (int axis = 0; axis < 3; ++axis) cell[axis] += (corner >> axis & 1) * towards[axis];
      if (cell[down] < 0 || cell[down] >= std::ssize(hosts)) continue;
      const double host = hosts[cell[down]].conductivity;
      const auto fill = fills_.find(cell);
      if ((fill != fills_.end() ? fill->second : host) != box.fill.conductivity) return false;
      if (box.fill.conductivity > 0 && host != hosts[box.segments[down]].conductivity) return false;
    }
    return true;
  }

  const SlotGrid& grid_;
  std::map<Triple, double> fills_;
  std::set<Triple> nodes_;
};

}  // namespace

Eigen::MatrixXcd slot_contrast(const SlotGrid& grid, double frequency_hz) {
  const Eigen::Index size = grid.unknowns().size();
  Eigen::MatrixXcd contrast = Eigen::MatrixXcd::Zero(size, size);
  for (const SlotLayout::Box& box : grid.layout().boxes)
    BoxOperator(grid, box).add_contrast({box.fill, frequency_hz},
                                        {grid.layout().hosts[box.segments[down]], frequency_hz}, contrast);

  // In a void, gradients have no energy, and any error in the probe's field would drive them without bound.
  // Condensing them out removes that error and fixes the gauge, and changes nothing else.
  const Eigen::SparseMatrix<double> gradients = ChargeFreeNodes(grid).gradients();
  if (gradients.cols() == 0) return contrast;
  const Eigen::MatrixXcd loads = contrast * gradients;
  const Eigen::MatrixXcd transposed = loads.transpose();
  const Eigen::MatrixXcd shares = -DenseLu(transposed * gradients).solve(transposed).transpose();
  add_outer_product(contrast, loads, shares);
  return contrast;
}

}  // namespace foucault::plate
