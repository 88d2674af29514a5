#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <functional>
#include <vector>

#include "foucault/support/dense/factorisations.h"

namespace foucault::learning {

using Index = Eigen::Index;
using Indices = std::vector<Index>;
/// One example a row.
using Matrix = RealRows;
using Row = Eigen::RowVectorXd;
using MatrixView = Eigen::Ref<const Matrix>;

struct Eigenpairs {
  Row values;      ///< Largest first.
  Matrix vectors;  ///< One a row, of unit length, with its largest entry positive.
};

/// At most `count` pairs, from the upper triangle. Those lost in rounding beside the largest, and negative
/// ones, are dropped.
Eigenpairs largest_eigenpairs(Matrix symmetric, Index count);

/// The same, but only nearly so where few pairs are wanted of a large matrix, which is then far quicker.
/// Pairs that stand clear of those that are left out are good to some digits, and the others mix among their
/// like.
Eigenpairs dominant_eigenpairs(Matrix symmetric, Index count);

Matrix select_rows(const Matrix& matrix, const Indices& rows);
/// The rows of each part in turn.
Matrix stacked(const std::vector<Matrix>& parts);
Row column_means(const MatrixView& matrix);
/// The columns' standard deviations, and 1 for a constant column.
Row column_spreads(const MatrixView& matrix);
/// The matrix with `row` taken from each of its rows.
Matrix minus_row(const MatrixView& matrix, const Row& row);
/// The sum of the columns' variances.
double total_variance(const MatrixView& matrix);
/// The sigmoid of all hidden layers, tanh, in place.
void apply_sigmoid(Matrix& matrix);
/// In place, of numbers up to 0. No result is below exp(`least`), as tiny ones are slow to work with.
void apply_exponential(Matrix& matrix, double least);
/// Each row's exponentials over their sum.
Matrix softmax(Matrix scores);
Index largest_in_row(const Matrix& matrix, Index row);

inline constexpr Index block_rows = 512;
inline std::size_t block_count(Index rows) { return (rows + block_rows - 1) / block_rows; }
MatrixView row_block(const MatrixView& matrix, std::size_t block);

/// Applies `map` to blocks of rows in parallel, which bounds its temporaries, and stacks the results.
Matrix map_row_blocks(const MatrixView& matrix, Index result_columns,
                      const std::function<Matrix(const MatrixView&)>& map);

/// The sum of `term(i)` for i below `count`, in parallel, added in an order that is always the same.
Matrix parallel_sum(std::size_t count, const std::function<Matrix(std::size_t)>& term);

}  // namespace foucault::learning
