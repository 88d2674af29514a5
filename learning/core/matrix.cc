#include "foucault/learning/core/matrix.h"

#include <cblas.h>

#include <algorithm>

#include "foucault/support/blas.h"
#include "foucault/support/error.h"
#include "foucault/support/parallel.h"

// LAPACK is column-major: our upper triangle is its lower one.
extern "C" {
void dpotrf_(const char* triangle, const int* size, double* a, const int* stride, int* info, std::size_t);
void dsyevr_(const char* job, const char* range, const char* triangle, const int* size, double* a,
             const int* a_stride, const double* low, const double* high, const int* first, const int* last,
             const double* tolerance, int* found, double* values, double* vectors, const int* vector_stride,
             int* support, double* work, const int* work_size, int* integer_work,
             const int* integer_work_size, int* info, std::size_t, std::size_t, std::size_t);
}

namespace foucault::learning {
namespace {

Matrix general_product(const MatrixView& a, bool turn_a, const MatrixView& b, bool turn_b) {
  const Index inner = turn_a ? a.rows() : a.cols();
  const Index other_inner = turn_b ? b.cols() : b.rows();
  if (inner != other_inner) throw InputError("{} numbers were given where {} belong", inner, other_inner);
  Matrix result(turn_a ? a.cols() : a.rows(), turn_b ? b.rows() : b.cols());
  if (result.size() == 0 || inner == 0) return result.setZero();
  use_one_blas_thread();
  cblas_dgemm(CblasRowMajor, turn_a ? CblasTrans : CblasNoTrans, turn_b ? CblasTrans : CblasNoTrans,
              result.rows(), result.cols(), inner, 1, a.data(), a.outerStride(), b.data(), b.outerStride(), 0,
              result.data(), result.cols());
  return result;
}

Matrix symmetric_product(const MatrixView& a, bool of_columns) {
  const Index size = of_columns ? a.cols() : a.rows();
  Matrix result = Matrix::Zero(size, size);
  if (a.size() == 0) return result;
  use_one_blas_thread();
  cblas_dsyrk(CblasRowMajor, CblasUpper, of_columns ? CblasTrans : CblasNoTrans, size, a.size() / size, 1,
              a.data(), a.outerStride(), 1, result.data(), size);
  return result;
}

// The standard tanh does not vectorise, and would take a quarter of a network's time. This is the Padé
// approximant p / q of tanh(x / 16) and four doublings of the argument, which is good to rounding.
#if defined(__x86_64__)
[[gnu::target_clones("default", "avx2", "avx512f")]]
#endif
void apply_tanh(double* values, Index count) {
#pragma omp simd
  for (Index i = 0; i < count; ++i) {
    const double below = values[i] < 20 ? values[i] : 20;
    const double u = (below > -20 ? below : -20) / 16;
    double p = u * (945 + u * u * (105 + u * u));
    double q = 945 + u * u * (420 + 15 * u * u);
#pragma GCC unroll 4
    for (int doubling = 0; doubling < 4; ++doubling) {
      const double product = 2 * p * q;
      q = p * p + q * q;
      p = product;
    }
    values[i] = p / q;
  }
}

}  // namespace

Matrix times(const MatrixView& a, const MatrixView& b) { return general_product(a, false, b, false); }
Matrix times_transposed(const MatrixView& a, const MatrixView& b) {
  return general_product(a, false, b, true);
}
Matrix transposed_times(const MatrixView& a, const MatrixView& b) {
  return general_product(a, true, b, false);
}
Matrix column_products(const MatrixView& a) { return symmetric_product(a, true); }
Matrix row_products(const MatrixView& a) { return symmetric_product(a, false); }

void add_column_products(const FloatMatrix& a, FloatMatrix& sum) {
  use_one_blas_thread();
  cblas_ssyrk(CblasRowMajor, CblasUpper, CblasTrans, a.cols(), a.rows(), 1, a.data(), a.cols(), 1, sum.data(),
              sum.cols());
}

Cholesky::Cholesky(Matrix symmetric, double ridge) : factor_(std::move(symmetric)) {
  use_one_blas_thread();
  factor_.diagonal().array() += ridge;
  const int size = factor_.rows();
  int info = 0;
  dpotrf_("L", &size, factor_.data(), &size, &info, 1);
  is_positive_definite_ = info == 0;
}

Matrix Cholesky::solve(Matrix rows) const {
  for (Index i = 0; i < rows.rows(); ++i)
    for (const CBLAS_TRANSPOSE turn : {CblasTrans, CblasNoTrans})
      cblas_dtrsv(CblasRowMajor, CblasUpper, turn, CblasNonUnit, factor_.rows(), factor_.data(),
                  factor_.cols(), rows.row(i).data(), 1);
  return rows;
}

Eigenpairs largest_eigenpairs(Matrix symmetric, Index count) {
  use_one_blas_thread();
  const int size = symmetric.rows();
  count = std::min<Index>(count, size);
  const int first = size - count + 1;
  const int work_size = 64 * size;
  const int integer_work_size = 10 * size;
  const double zero = 0;
  Row values(size);
  Matrix vectors(count, size);
  std::vector<double> work(work_size);
  std::vector<int> integer_work(integer_work_size);
  std::vector<int> support(2 * size);
  int found = 0;
  int info = 0;
  dsyevr_("V", "I", "L", &size, symmetric.data(), &size, &zero, &zero, &first, &size, &zero, &found,
          values.data(), vectors.data(), &size, support.data(), work.data(), &work_size, integer_work.data(),
          &integer_work_size, &info, 1, 1, 1);
  if (info != 0) throw Error("the eigenvalues of a {0} x {0} matrix did not converge", size);

  Index kept = 0;
  while (kept < found && values[found - 1 - kept] > 1e-12 * std::abs(values[found - 1])) ++kept;
  Eigenpairs pairs{Row(kept), Matrix(kept, size)};
  for (Index i = 0; i < kept; ++i) {
    const auto vector = vectors.row(found - 1 - i);
    pairs.values[i] = values[found - 1 - i];
    pairs.vectors.row(i) = vector * (vector.maxCoeff() >= -vector.minCoeff() ? 1.0 : -1.0);
  }
  return pairs;
}

Matrix select_rows(const Matrix& matrix, const Indices& rows) {
  Matrix part(rows.size(), matrix.cols());
  for (Index i = 0; i < part.rows() && part.cols() > 0; ++i) part.row(i) = matrix.row(rows[i]);
  return part;
}

Matrix stacked(const std::vector<Matrix>& parts) {
  Matrix all(0, parts.at(0).cols());
  for (const Matrix& part : parts) {
    all.conservativeResize(all.rows() + part.rows(), Eigen::NoChange);
    all.bottomRows(part.rows()) = part;
  }
  return all;
}

Row column_means(const MatrixView& matrix) {
  Row sum = Row::Zero(matrix.cols());
  for (Index i = 0; i < matrix.rows(); ++i) sum += matrix.row(i);
  return sum / static_cast<double>(matrix.rows());
}

Row column_spreads(const MatrixView& matrix) {
  const Row variances = column_means(Matrix(minus_row(matrix, column_means(matrix)).array().square()));
  return (variances.array() > 0).select(variances.array().sqrt(), 1.0);
}

Matrix minus_row(const MatrixView& matrix, const Row& row) {
  if (matrix.cols() != row.size())
    throw InputError("{} numbers were given where {} belong", matrix.cols(), row.size());
  return matrix.rowwise() - row;
}

double total_variance(const MatrixView& matrix) {
  const Row mean = column_means(matrix);
  double sum = 0;
  for (Index i = 0; i < matrix.rows(); ++i) sum += (matrix.row(i) - mean).squaredNorm();
  return sum / static_cast<double>(matrix.rows());
}

void apply_sigmoid(Matrix& matrix) { apply_tanh(matrix.data(), matrix.size()); }

Matrix softmax(Matrix scores) {
  for (Index i = 0; i < scores.rows(); ++i) scores.row(i).array() -= scores.row(i).maxCoeff();
  scores = scores.array().max(-60.0).exp();
  for (Index i = 0; i < scores.rows(); ++i) scores.row(i) /= scores.row(i).sum();
  return scores;
}

Index largest_in_row(const Matrix& matrix, Index row) {
  Index column = 0;
  matrix.row(row).maxCoeff(&column);
  return column;
}

MatrixView row_block(const MatrixView& matrix, std::size_t block) {
  const Index first = static_cast<Index>(block) * block_rows;
  return matrix.middleRows(first, std::min(block_rows, matrix.rows() - first));
}

Matrix map_row_blocks(const MatrixView& matrix, Index result_columns,
                      const std::function<Matrix(const MatrixView&)>& map) {
  if (matrix.rows() <= block_rows) return map(matrix);
  Matrix result(matrix.rows(), result_columns);
  parallel_for(block_count(matrix.rows()), [&](std::size_t block) {
    const Matrix part = map(row_block(matrix, block));
    if (part.cols() != result_columns)
      throw InputError("{} numbers were given where {} belong", part.cols(), result_columns);
    result.middleRows(static_cast<Index>(block) * block_rows, part.rows()) = part;
  });
  return result;
}

Matrix parallel_sum(std::size_t count, const std::function<Matrix(std::size_t)>& term) {
  if (count == 1) return term(0);
  std::vector<Matrix> lanes(std::min<std::size_t>(count, 8));
  parallel_for(lanes.size(), [&](std::size_t lane) {
    lanes[lane] = term(lane);
    for (std::size_t i = lane + lanes.size(); i < count; i += lanes.size()) lanes[lane] += term(i);
  });
  for (std::size_t lane = 1; lane < lanes.size(); ++lane) lanes[0] += lanes[lane];
  return std::move(lanes.at(0));
}

}  // namespace foucault::learning
