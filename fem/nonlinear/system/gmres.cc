#include "foucault/fem/nonlinear/system/gmres.h"

#include <cblas.h>

#include <Eigen/Jacobi>

namespace foucault::nonlinear {

Gmres::Outcome Gmres::solve(const Step& step, const RealRows& side, double tolerance, int most_steps,
                            RealRows& solution) {
  const auto size = static_cast<int>(side.size());
  const auto inner = [&](const RealRows& a, const RealRows& b) {
    return cblas_ddot(size, a.data(), 1, b.data(), 1);
  };
  const auto add = [&](double weight, const RealRows& a, RealRows& sum) {
    cblas_daxpy(size, weight, a.data(), 1, sum.data(), 1);
  };
  solution.setZero(side.rows(), side.cols());
  const double norm = std::sqrt(inner(side, side));
  if (norm == 0) return {0, 0};
  basis_.resize(std::max<std::size_t>(basis_.size(), most_steps + 1));
  corrections_.resize(basis_.size());
  basis_[0] = side * (1 / norm);

  Eigen::MatrixXd triangle(most_steps + 1, most_steps);
  Eigen::VectorXd target = Eigen::VectorXd::Unit(most_steps + 1, 0);
  std::vector<Eigen::JacobiRotation<double>> rotations;
  int j = 0;
  for (; j < most_steps && std::abs(target[j]) > tolerance; ++j) {
    RealRows& next = basis_[j + 1];
    step(basis_[j], corrections_[j], next);
    auto column = triangle.col(j);
    for (int i = 0; i <= j; ++i) add(-(column[i] = inner(basis_[i], next)), basis_[i], next);
    column[j + 1] = std::sqrt(inner(next, next));
    if (column[j + 1] > 0) cblas_dscal(size, 1 / column[j + 1], next.data(), 1);
    for (int i = 0; i < j; ++i) column.applyOnTheLeft(i, i + 1, rotations[i].adjoint());
    rotations.emplace_back().makeGivens(column[j], column[j + 1]);
    column.applyOnTheLeft(j, j + 1, rotations[j].adjoint());
    target.applyOnTheLeft(j, j + 1, rotations[j].adjoint());
  }
  const Eigen::VectorXd weights =
      triangle.topLeftCorner(j, j).triangularView<Eigen::Upper>().solve(target.head(j));
  for (int i = 0; i < j; ++i) add(norm * weights[i], corrections_[i], solution);
  return {j, std::abs(target[j])};
}

}  // namespace foucault::nonlinear
