#include "foucault/fem/core/skeleton.h"

#include <cblas.h>

#include "foucault/support/numbers.h"

namespace foucault {

// Gram-Schmidt with pivoting, stopped early: LAPACK's and Eigen's pivoted QR always run to full rank.
Skeleton column_skeleton(Eigen::MatrixXcd samples, const Eigen::VectorXd& allowed_errors) {
  const Eigen::Index rows = samples.rows();
  const Eigen::Index columns = samples.cols();
  const Complex one = 1;
  const Complex zero = 0;
  const Complex minus_one = -1;
  const auto squared_norm = [&](Eigen::Index column) {
    const auto* parts = reinterpret_cast<const double*>(samples.col(column).data());
    return cblas_ddot(2 * rows, parts, 1, parts, 1);
  };
  Skeleton skeleton;
  std::vector<Eigen::VectorXcd> overlaps;  // the conjugated rows of R
  while (std::ssize(overlaps) < std::min(rows, columns)) {
    Eigen::Index pivot = -1;
    double worst = 1;
    for (Eigen::Index j = 0; j < columns; ++j) {
      const double excess = squared_norm(j) / (allowed_errors[j] * allowed_errors[j]);
      if (excess > worst) std::tie(worst, pivot) = std::pair(excess, j);
    }
    if (pivot < 0) break;
    const Eigen::VectorXcd direction = samples.col(pivot).normalized();
    Eigen::VectorXcd& overlap = overlaps.emplace_back(Eigen::VectorXcd::Zero(columns));
    cblas_zgemv(CblasColMajor, CblasConjTrans, rows, columns, &one, samples.data(), rows, direction.data(), 1,
                &zero, overlap.data(), 1);
    cblas_zgerc(CblasColMajor, rows, columns, &minus_one, direction.data(), 1, overlap.data(), 1,
                samples.data(), rows);
    samples.col(pivot).setZero();
    skeleton.columns.push_back(pivot);
  }

  const Eigen::Index rank = std::ssize(overlaps);
  skeleton.mixture.resize(rank, columns);
  for (Eigen::Index i = 0; i < rank; ++i) skeleton.mixture.row(i) = overlaps[i].adjoint();
  const Eigen::MatrixXcd triangle = skeleton.mixture(Eigen::all, skeleton.columns);
  if (rank > 0)
    cblas_ztrsm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, rank, columns, &one,
                triangle.data(), rank, skeleton.mixture.data(), rank);
  return skeleton;
}

}  // namespace foucault
