#include "foucault/fem/core/skeleton.h"

#include <cblas.h>

#include "foucault/support/numbers.h"

namespace foucault {
namespace {

/// product = factor · matrix · vector + kept · product, or the same with the matrix's adjoint.
void gemv(CBLAS_TRANSPOSE form, Complex factor, const Eigen::Ref<const Eigen::MatrixXcd>& matrix,
          const Complex* vector, Complex kept, Complex* product) {
  cblas_zgemv(CblasColMajor, form, matrix.rows(), matrix.cols(), &factor, matrix.data(), matrix.outerStride(),
              vector, 1, &kept, product, 1);
}

}  // namespace

// Gram-Schmidt with pivoting, stopped early: LAPACK's and Eigen's pivoted QR always run to full rank. A step
// only reads the samples, as the squared norm of what is left of a column follows from its overlaps.
Skeleton column_skeleton(Eigen::MatrixXcd samples, const Eigen::VectorXd& allowed_errors) {
  // A difference of squared norms that is this small has six digits left.
  constexpr double least_remainder = 1e-10;
  const Eigen::Index columns = samples.cols();
  const Eigen::Index full_rank = std::min(samples.rows(), columns);
  Eigen::MatrixXcd directions(samples.rows(), full_rank);
  Eigen::MatrixXcd overlaps(columns, full_rank);  // the adjoint of R
  Eigen::Index rank = 0;
  // Takes the directions so far out of a column, which leaves its later overlaps as they are.
  const auto project = [&](Eigen::Index column) {
    Eigen::VectorXcd shares = Eigen::VectorXcd::Zero(rank);
    gemv(CblasConjTrans, 1, directions.leftCols(rank), &samples(0, column), 0, shares.data());
    gemv(CblasNoTrans, -1, directions.leftCols(rank), shares.data(), 1, &samples(0, column));
    return samples.col(column).squaredNorm();
  };
  const Eigen::ArrayXd allowed = allowed_errors.array().square();
  Eigen::ArrayXd stored = samples.colwise().squaredNorm().transpose();
  Eigen::ArrayXd left = stored;
  Skeleton skeleton;
  while (rank < full_rank) {
    Eigen::Index pivot = -1;
    double worst = 1;
    for (Eigen::Index j = 0; j < columns; ++j) {
      if (std::max(left[j], allowed[j]) < least_remainder * stored[j]) left[j] = stored[j] = project(j);
      if (left[j] > worst * allowed[j]) std::tie(worst, pivot) = std::pair(left[j] / allowed[j], j);
    }
    if (pivot < 0) break;
    project(pivot);  // The rounding of one projection is not orthogonal, but that of two is.
    const double norm = std::sqrt(project(pivot));
    directions.col(rank) = samples.col(pivot) / norm;
    overlaps.col(rank).setZero();
    gemv(CblasConjTrans, 1, samples, &directions(0, rank), 0, &overlaps(0, rank));
    left -= overlaps.col(rank++).array().abs2();
    samples.col(pivot).setZero();
    left[pivot] = stored[pivot] = 0;
    skeleton.columns.push_back(pivot);
  }

  skeleton.mixture = overlaps.leftCols(rank).adjoint();
  const Eigen::MatrixXcd triangle = skeleton.mixture(Eigen::all, skeleton.columns);
  const Complex one = 1;
  if (rank > 0)
    cblas_ztrsm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, rank, columns, &one,
                triangle.data(), rank, skeleton.mixture.data(), rank);
  return skeleton;
}

}  // namespace foucault
