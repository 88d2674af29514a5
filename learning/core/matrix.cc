#include "foucault/learning/core/matrix.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/error.h"
#include "foucault/support/parallel.h"
#include "foucault/support/random.h"
#include "foucault/support/vector_clones.h"

// glibc has a vectorised exp, but declares it only under -ffast-math.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
extern "C" [[gnu::simd("notinbranch")]] double exp(double) noexcept;
#endif

namespace foucault::learning {
namespace {

// The standard tanh does not vectorise, and would take a quarter of a network's time. This is the Padé
// approximant p / q of tanh(x / 16) and four doublings of the argument, which is good to rounding.
FOUCAULT_VECTOR_CLONES void apply_tanh(double* values, Index count) {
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

FOUCAULT_VECTOR_CLONES void apply_exp(double* values, Index count, double least) {
#pragma omp simd
  for (Index i = 0; i < count; ++i) values[i] = std::exp(values[i] < least ? least : values[i]);
}

void make_largest_entries_positive(Matrix& vectors) {
  for (auto vector : vectors.rowwise())
    if (vector.maxCoeff() < -vector.minCoeff()) vector *= -1;
}

}  // namespace

Eigenpairs largest_eigenpairs(Matrix symmetric, Index count) {
  const auto [values, vectors] = symmetric_eigenpairs(std::move(symmetric), count);
  const Index found = values.size();
  Index kept = 0;
  while (kept < found && values[found - 1 - kept] > 1e-12 * std::abs(values[found - 1])) ++kept;
  Eigenpairs pairs{Row(kept), Matrix(kept, vectors.rows())};
  for (Index i = 0; i < kept; ++i) {
    pairs.values[i] = values[found - 1 - i];
    pairs.vectors.row(i) = vectors.col(found - 1 - i);
  }
  make_largest_entries_positive(pairs.vectors);
  return pairs;
}

// Subspace iteration from a random start (Halko, Martinsson and Tropp, 2011).
Eigenpairs dominant_eigenpairs(Matrix symmetric, Index count) {
  constexpr Index spare_directions = 12;
  constexpr int rounds = 3;
  const Index width = count + spare_directions;
  if (symmetric.rows() < 5 * width) return largest_eigenpairs(std::move(symmetric), count);  // no slower
  symmetric.triangularView<Eigen::StrictlyLower>() = symmetric.transpose();
  Random random(0);
  Eigen::MatrixXd basis =
      Eigen::MatrixXd::NullaryExpr(symmetric.rows(), width, [&] { return random.uniform() - 0.5; });
  for (int round = 0; round < rounds; ++round) basis = orthonormalised(times(symmetric.transpose(), basis));
  Eigenpairs pairs = largest_eigenpairs(transposed_times(basis, times(symmetric, basis)), count);
  pairs.vectors = times_transposed(pairs.vectors, basis);
  make_largest_entries_positive(pairs.vectors);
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

void apply_exponential(Matrix& matrix, double least) { apply_exp(matrix.data(), matrix.size(), least); }

Matrix softmax(Matrix scores) {
  for (Index i = 0; i < scores.rows(); ++i) scores.row(i).array() -= scores.row(i).maxCoeff();
  apply_exponential(scores, -60);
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
