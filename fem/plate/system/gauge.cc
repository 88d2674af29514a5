#include "foucault/fem/plate/system/gauge.h"

#include <map>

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

  /// Each one's gradient, as a column of unit length over the grid's unknowns.
  [[nodiscard]] ComplexSparse gradients() const {
    std::vector<Eigen::Triplet<Complex>> entries;
    for (int axis = 0; axis < 3; ++axis) {
      const Eigen::MatrixXd derivative = grid_.axis(axis).derivative();
      int column = 0;
      for (const auto& [node, in_void] : nodes_) {
        Unknown unknown{axis, node};
        for (int i = 0; i < derivative.rows(); ++i) {
          unknown.functions[axis] = i;
          const int number = derivative(i, node[axis]) != 0 ? grid_.number(unknown) : -1;
          if (number >= 0) entries.emplace_back(number, column, derivative(i, node[axis]));
        }
        ++column;
      }
    }
    ComplexSparse matrix(grid_.unknowns().size(), nodes_.size());
    matrix.setFromTriplets(entries.begin(), entries.end());
    for (Eigen::Index i = 0; i < matrix.cols(); ++i) matrix.col(i) /= matrix.col(i).norm();
    return matrix;
  }

  /// 1 for each one in a void, and 0 for each in a conductor.
  [[nodiscard]] Eigen::VectorXd in_voids() const {
    Eigen::VectorXd flags(nodes_.size());
    Eigen::Index next = 0;
    for (const auto& [node, in_void] : nodes_) flags[next++] = in_void;
    return flags;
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
      if (towards != Triple{} && is_charge_free(box, towards)) nodes_[node] = box.fill.conductivity == 0;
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
  std::map<Triple, bool> nodes_;
};

}  // namespace

Gauge::Gauge(const SlotGrid& grid, const ComplexSparse& contrast) {
  const ChargeFreeNodes nodes(grid);
  gradients_ = nodes.gradients();
  loads_ = contrast * gradients_;
  Eigen::MatrixXcd energies = ComplexSparse(gradients_.transpose()) * loads_;
  // Each gets back the energy that it had in the metal.
  ComplexSparse weighted = gradients_;
  const Eigen::VectorXd in_voids = nodes.in_voids();
  for (Eigen::Index i = 0; i < weighted.cols(); ++i) weighted.col(i) *= -in_voids[i] * energies(i, i);
  penalty_ = weighted * ComplexSparse(gradients_.transpose());
  energies_ = Lu<Complex>(std::move(energies));
}

Eigen::MatrixXcd Gauge::without_gradients(Eigen::MatrixXcd fields) const {
  const Eigen::MatrixXcd amounts = energies_.solve(transposed_times(loads_, fields));
  fields -= transposed_times(gradients_.transpose(), amounts);
  return fields;
}

}  // namespace foucault::plate
