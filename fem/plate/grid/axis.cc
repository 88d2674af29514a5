#include "foucault/fem/plate/grid/axis.h"

#include <Eigen/Cholesky>
#include <cmath>

#include "foucault/support/dense/factorisations.h"

namespace foucault::plate {

int AxisPiece::mode_of(Space space, int function) const {
  const int mode = function - (space == continuous ? shape.start_hats : shape.constants);
  return mode < modes() ? mode : -1;
}

Eigen::RowVectorXd AxisPiece::values(Space space, double position) const {
  return shape.values(space, (position - from) / length) * scale[space].asDiagonal();
}

Eigen::MatrixXd AxisPiece::projection(Space space) const {
  return shape.projection[space].transpose() * scale[space].cwiseInverse().asDiagonal();
}

Axis::Axis(const std::vector<double>& breaks, const std::vector<SegmentRecipe>& recipes, End start, End end,
           bool mirrored) {
  std::array<int, 2> next{};
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    const Segment shape(recipes[i], i == 0 ? start : End::shared, i + 1 == recipes.size() ? end : End::shared,
                        mirrored && i == 0);
    pieces_.push_back({shape, breaks[i], breaks[i + 1] - breaks[i], next});
    next[continuous] += shape.derivative.cols() - 1;
    next[discontinuous] += shape.derivative.rows();
  }
  Eigen::VectorXd masses = Eigen::VectorXd::Zero(next[continuous] + 1);
  for (const AxisPiece& piece : pieces_)
    masses.segment(piece.first[continuous], piece.shape.mass.rows()) +=
        piece.length * piece.shape.mass.diagonal();
  for (AxisPiece& piece : pieces_) {
    const double root = std::sqrt(piece.length);
    piece.scale = {
        masses.segment(piece.first[continuous], piece.shape.mass.rows()).cwiseSqrt().cwiseInverse(),
        Eigen::VectorXd::Constant(piece.shape.derivative.rows(), 1 / root)};
    const auto scale = piece.scale[continuous].asDiagonal();
    piece.mass = piece.length * (scale * piece.shape.mass * scale);
    piece.derivative = piece.shape.derivative * scale / root;
  }
}

int Axis::piece_at(double position) const {
  int piece = 0;
  while (piece + 1 < std::ssize(pieces_) && position > pieces_[piece + 1].from) ++piece;
  return piece;
}

Eigen::MatrixXd Axis::derivative() const {
  Eigen::MatrixXd whole = Eigen::MatrixXd::Zero(count(discontinuous), count(continuous));
  for (const AxisPiece& piece : pieces_)
    whole.block(piece.first[discontinuous], piece.first[continuous], piece.count(discontinuous),
                piece.count(continuous)) = piece.derivative;
  return whole;
}

AxisWaves::AxisWaves(const Axis& axis) {
  Eigen::MatrixXd mass = Eigen::MatrixXd::Zero(axis.count(continuous), axis.count(continuous));
  for (const AxisPiece& piece : axis.pieces())
    mass.block(piece.first[continuous], piece.first[continuous], piece.mass.rows(), piece.mass.cols()) +=
        piece.mass;
  // An eigensolver would square the wavenumbers, which span seven decades, and lose the small ones.
  const Eigen::MatrixXd inverse_factor =
      mass.llt().matrixU().solve(Eigen::MatrixXd::Identity(mass.rows(), mass.cols()));
  const SingularValues svd = singular_values(times(axis.derivative(), inverse_factor));
  wavenumbers = svd.values;
  coefficients = {times(inverse_factor, svd.right).transpose(), svd.left.transpose()};
}

}  // namespace foucault::plate
