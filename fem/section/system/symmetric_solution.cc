#include "foucault/fem/section/system/symmetric_solution.h"

#include <cblas.h>

#include <algorithm>

namespace foucault::section {
namespace {

/// The sum of the groups' columns, each times its weight.
Eigen::VectorXcd weighted_columns(const std::vector<SparseRows>& groups, const Eigen::VectorXcd& weights,
                                  Eigen::Index size) {
  Eigen::VectorXcd sum = Eigen::VectorXcd::Zero(size);
  Eigen::Index first = 0;
  for (const SparseRows& group : groups) {
    Eigen::VectorXcd part = Eigen::VectorXcd::Zero(group.values.rows());
    // A general product would copy the matrix first, which takes longer than this one.
    const Complex one = 1;
    const Eigen::Index columns = group.values.cols();
    cblas_zgemv(CblasRowMajor, CblasNoTrans, part.size(), columns, &one, group.values.data(), columns,
                &weights[first], 1, &one, part.data(), 1);
    for (Eigen::Index i = 0; i < part.size(); ++i) sum[group.rows[i]] += part[i];
    first += columns;
  }
  return sum;
}

/// aᵀ b, over the rows that both have. Their rows ascend.
ComplexRows shared_product(const SparseRows& a, const SparseRows& b) {
  std::vector<Eigen::Index> of_a;
  std::vector<Eigen::Index> of_b;
  for (Eigen::Index i = 0, j = 0; i < std::ssize(a.rows) && j < std::ssize(b.rows);) {
    if (a.rows[i] == b.rows[j]) {
      of_a.push_back(i++);
      of_b.push_back(j++);
    } else {
      ++(a.rows[i] < b.rows[j] ? i : j);
    }
  }
  if (of_a.empty()) return ComplexRows::Zero(a.values.cols(), b.values.cols());
  return transposed_times(ComplexRows(a.values(of_a, Eigen::all)), ComplexRows(b.values(of_b, Eigen::all)));
}

}  // namespace

SymmetricSolution::SymmetricSolution(const SymmetricMatrix& matrix,
                                     const std::vector<SparseRows>& right_sides)
    : factors_(matrix) {
  for (const SparseRows& group : right_sides) {
    halves_.push_back(factors_.first_half(group));
    columns_ += group.values.cols();
  }
  // One blend of all the columns is solved to the end: a fault in any of them shows in its residual.
  const Eigen::VectorXcd blend =
      Eigen::VectorXcd::NullaryExpr(columns_, [](Eigen::Index i) { return std::polar(1.0, 1.0 * i * i); });
  check_residual(matrix, combined(blend), weighted_columns(right_sides, blend, matrix.size()));
}

ComplexRows SymmetricSolution::inverse_form() const {
  ComplexRows form = ComplexRows::Zero(columns_, columns_);
  Eigen::Index first_row = 0;
  for (auto a = halves_.begin(); a != halves_.end(); first_row += a++->values.cols()) {
    Eigen::Index first_column = first_row;
    for (auto b = a; b != halves_.end() && !a->rows.empty(); first_column += b++->values.cols()) {
      const ComplexRows block = a == b ? transposed_times(a->values, a->values) : shared_product(*a, *b);
      form.block(first_row, first_column, block.rows(), block.cols()) = block;
      form.block(first_column, first_row, block.cols(), block.rows()) = block.transpose();
    }
  }
  return form;
}

Eigen::VectorXcd SymmetricSolution::combined(const Eigen::VectorXcd& weights) const {
  return factors_.second_half(weighted_columns(halves_, weights, factors_.fronts().unknown_count()));
}

Eigen::RowVectorXcd SymmetricSolution::row(int unknown) {
  const Fronts& fronts = factors_.fronts();
  if (fronts.front_of(unknown) == Fronts::none) return Eigen::RowVectorXcd::Zero(columns_);
  constexpr Eigen::Index most_numbers = 4'000'000;  // 64 MB
  if (known_rows_.empty() || known_numbers_ > most_numbers) {
    known_rows_.assign(fronts.unknown_count(), {});
    known_numbers_ = 0;
  }
  const auto is_known = [&](int front) {
    return known_rows_[fronts.unknowns(fronts.all()[front])[0]].size() > 0;
  };
  std::vector<int> missing;
  for (int next = fronts.front_of(unknown); next != Fronts::none && !is_known(next);
       next = fronts.all()[next].parent)
    missing.push_back(next);
  for (; !missing.empty(); missing.pop_back()) solve_front(missing.back());
  return known_rows_[unknown];
}

/// Its ancestors' rows must be known.
void SymmetricSolution::solve_front(int front) {
  const Fronts::Front& own = factors_.fronts().all()[front];
  const std::span<const int> unknowns = factors_.fronts().unknowns(own);
  ComplexRows rows = ComplexRows::Zero(own.size, columns_);
  Eigen::Index first = 0;
  for (const SparseRows& half : halves_) {
    const auto found = std::ranges::lower_bound(half.rows, unknowns[0]);
    if (found != half.rows.end() && *found == unknowns[0])
      rows.block(0, first, own.pivots, half.values.cols()) =
          half.values.middleRows(found - half.rows.begin(), own.pivots);
    first += half.values.cols();
  }
  for (int i = own.pivots; i < own.size; ++i) rows.row(i) = known_rows_[unknowns[i]];
  factors_.second_half(front, rows);
  for (int i = 0; i < own.pivots; ++i) known_rows_[unknowns[i]] = rows.row(i);
  known_numbers_ += own.pivots * columns_;
}

}  // namespace foucault::section
