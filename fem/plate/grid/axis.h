#pragma once

#include <Eigen/Core>
#include <array>
#include <vector>

#include "foucault/fem/plate/grid/segment.h"

namespace foucault::plate {

/// A segment in its place on an axis, in metres, with every function of the axis scaled to unit mass.
struct AxisPiece {
  Segment shape;
  double from = 0;
  double length = 0;
  std::array<int, 2> first{};  ///< For each Space, the axis's number of this piece's first function.
  std::array<Eigen::VectorXd, 2> scale;
  Eigen::MatrixXd mass;
  Eigen::MatrixXd derivative;

  [[nodiscard]] int count(Space space) const { return scale[space].size(); }
  [[nodiscard]] int modes() const { return shape.rates.size(); }
  /// Which mode a function is or derives from; -1 for a hat or the constant.
  [[nodiscard]] int mode_of(Space space, int function) const;
  /// A mode's wavenumber; 0 for -1.
  [[nodiscard]] double rate(int mode) const { return mode < 0 ? 0 : shape.rates[mode] / length; }
  [[nodiscard]] Eigen::RowVectorXd values(Space space, double position) const;
  /// From values at the shape's nodes to coefficients, over (node, function).
  [[nodiscard]] Eigen::MatrixXd projection(Space space) const;
};

/// The factors of the edge elements along one axis of the grid.
class Axis {
 public:
  Axis(const std::vector<double>& breaks, const std::vector<SegmentRecipe>& recipes, End start, End end,
       bool mirrored);

  [[nodiscard]] const std::vector<AxisPiece>& pieces() const { return pieces_; }
  [[nodiscard]] int count(Space space) const {
    return pieces_.back().first[space] + pieces_.back().count(space);
  }
  [[nodiscard]] int piece_at(double position) const;
  [[nodiscard]] Eigen::MatrixXd derivative() const;

 private:
  std::vector<AxisPiece> pieces_;
};

/// The discrete sines and cosines of an axis with one zero end and one free end: orthonormal, and the
/// derivative of each continuous wave is its wavenumber times the discontinuous one.
struct AxisWaves {
  explicit AxisWaves(const Axis& axis);

  Eigen::VectorXd wavenumbers;
  std::array<Eigen::MatrixXd, 2> coefficients;  ///< For each Space, over (wave, function).
};

}  // namespace foucault::plate
