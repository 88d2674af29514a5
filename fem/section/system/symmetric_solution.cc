#include "foucault/fem/section/system/symmetric_solution.h"

#include <cblas.h>

#include <Eigen/SparseCholesky>
#include <algorithm>

#include "foucault/support/error.h"
#include "foucault/support/vector_clones.h"

namespace foucault::section {

/// A complex number that Eigen takes for real. It then conjugates nothing, and its LDLᴴ is LDLᵀ.
/// Both parts share one vector register, which compilers do not arrange for std::complex.
struct Unconjugated {
  using Parts [[gnu::vector_size(16)]] = double;
  Parts parts;

  Unconjugated() = default;
  Unconjugated(Parts both) : parts(both) {}
  Unconjugated(Complex number) : parts{number.real(), number.imag()} {}
  Unconjugated(double number) : parts{number, 0} {}
  Unconjugated(int number) : Unconjugated(static_cast<double>(number)) {}
  [[nodiscard]] Complex value() const { return {parts[0], parts[1]}; }

  using Self = Unconjugated;
  friend Self operator+(Self a, Self b) { return a.parts + b.parts; }
  friend Self operator*(Self a, Self b) {
    return a.parts * b.parts[0] + Parts{a.parts[1], a.parts[0]} * Parts{-b.parts[1], b.parts[1]};
  }
  friend Self operator/(Self a, Self b) {
    const Parts squares = b.parts * b.parts;
    return (a * Self(b.parts * Parts{1, -1})).parts / (squares + Parts{squares[1], squares[0]});
  }
  void operator+=(Self other) { parts += other.parts; }
  void operator-=(Self other) { parts -= other.parts; }
  bool operator==(Self other) const { return value() == other.value(); }
  // Only LLᵀ calls these two, but they must compile.
  bool operator<=(Self other) const { return parts[0] <= other.parts[0]; }
  friend Self sqrt(Self a) { return std::sqrt(a.value()); }
};

namespace {

using UnconjugatedMatrix = Eigen::SparseMatrix<Unconjugated>;

/// Eigen's triangular solves take one right-hand side at a time; all at once is five times quicker.
/// `place` tells where each unknown stands among the rows, which must hold all that they reach.
FOUCAULT_VECTOR_CLONES void substitute_forward(const UnconjugatedMatrix& lower, const std::vector<int>& place,
                                               SparseRows& vectors) {
  // A row of complex numbers is seen as twice as many real ones.
  const Eigen::Index width = 2 * vectors.values.cols();
  auto* const numbers = reinterpret_cast<double*>(vectors.values.data());
  std::vector<double> turned(width);
  for (const int column : vectors.rows) {
    const double* __restrict source = numbers + place[column] * width;
    double* __restrict times_j = turned.data();
    for (Eigen::Index i = 0; i < width; i += 2) {
      times_j[i] = -source[i + 1];
      times_j[i + 1] = source[i];
    }
    for (int entry = lower.outerIndexPtr()[column]; entry < lower.outerIndexPtr()[column + 1]; ++entry) {
      double* __restrict target = numbers + place[lower.innerIndexPtr()[entry]] * width;
      const double real = lower.valuePtr()[entry].parts[0];
      const double imaginary = lower.valuePtr()[entry].parts[1];
#pragma omp simd
      for (Eigen::Index i = 0; i < width; ++i)
        target[i] = target[i] - real * source[i] - imaginary * times_j[i];
    }
  }
}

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

class SymmetricSolution::Factors : Eigen::SimplicialLDLT<UnconjugatedMatrix, Eigen::Upper> {
 public:
  explicit Factors(const SymmetricMatrix& matrix) {
    UnconjugatedMatrix upper(matrix.size(), matrix.size());
    upper.resizeNonZeros(std::ssize(matrix.rows));
    std::ranges::copy(matrix.column_starts, upper.outerIndexPtr());
    std::ranges::copy(matrix.rows, upper.innerIndexPtr());
    std::ranges::copy(matrix.values, upper.valuePtr());
    analyzePattern_preordered(upper, true);
    factorize_preordered<true>(upper);
    if (m_info != Eigen::Success) throw Error("the finite-element matrix is singular");
    scales_.reserve(m_diag.size());
    for (const Unconjugated pivot : m_diag) scales_.push_back(inverse_root(pivot.value()));
  }

  [[nodiscard]] int size() const { return static_cast<int>(scales_.size()); }
  [[nodiscard]] const UnconjugatedMatrix& lower() const { return m_matrix; }
  /// Of D^-½.
  [[nodiscard]] Complex scale(int unknown) const { return scales_[unknown]; }
  /// In the elimination tree, or -1. An unknown's column of L has entries for its ancestors only.
  [[nodiscard]] int parent(int unknown) const { return m_parent[unknown]; }

  /// D^-½ L⁻¹ B.
  [[nodiscard]] SparseRows first_half(const SparseRows& right_sides) const {
    constexpr int unreached = -1;
    std::vector<int> place(size(), unreached);
    for (const int row : right_sides.rows)
      for (int next = row; next >= 0 && place[next] == unreached; next = parent(next)) place[next] = 0;
    SparseRows half;
    for (int row = 0; row < size(); ++row) {
      if (place[row] == unreached) continue;
      place[row] = static_cast<int>(half.rows.size());
      half.rows.push_back(row);
    }
    half.values.setZero(std::ssize(half.rows), right_sides.values.cols());
    for (Eigen::Index i = 0; i < right_sides.values.rows(); ++i)
      half.values.row(place[right_sides.rows[i]]) = right_sides.values.row(i);
    substitute_forward(lower(), place, half);
    for (Eigen::Index i = 0; i < half.values.rows(); ++i) half.values.row(i) *= scale(half.rows[i]);
    return half;
  }

  /// L⁻ᵀ D^-½ y.
  [[nodiscard]] Eigen::VectorXcd second_half(const Eigen::VectorXcd& half) const {
    std::vector<Unconjugated> vector(size());
    for (int column = size(); column-- > 0;) {
      // Summing the products with each part of L apart spares a shuffle for each entry.
      Unconjugated by_real = 0;
      Unconjugated by_imaginary = 0;
      // The nearest rows were written last, and come last.
      for (UnconjugatedMatrix::ReverseInnerIterator entry(lower(), column); entry; --entry) {
        by_real += vector[entry.row()].parts * entry.value().parts[0];
        by_imaginary += vector[entry.row()].parts * entry.value().parts[1];
      }
      vector[column] = half[column] * scale(column) - by_real.value() - Complex(0, 1) * by_imaginary.value();
    }
    return Eigen::VectorXcd::NullaryExpr(size(), [&](Eigen::Index i) { return vector[i].value(); });
  }

 private:
  /// std::sqrt guards against overflow, and takes five times as long.
  static Complex inverse_root(Complex number) {
    if (number.real() <= 0) return 1.0 / std::sqrt(number);  // only where Re s < 0, or by rounding
    const double size = std::sqrt(std::norm(number));
    const double real = std::sqrt((size + number.real()) / 2);
    return Complex(real, -number.imag() / (2 * real)) * (1 / size);
  }

  std::vector<Complex> scales_;
};

void check_residual(const SymmetricMatrix& matrix, const Eigen::VectorXcd& solution,
                    const Eigen::VectorXcd& right_side) {
  Eigen::VectorXcd residual = -right_side;
  // Scaled by the diagonal, so that air and iron, and cells of every shape, count alike.
  Eigen::ArrayXd weights(matrix.size());
  for (int column = 0; column < matrix.size(); ++column) {
    const Unconjugated own = solution[column];
    Unconjugated sum = 0;
    for (int entry = matrix.column_starts[column]; entry < matrix.column_starts[column + 1]; ++entry) {
      const int row = matrix.rows[entry];
      const Unconjugated value = matrix.values[entry];
      sum += value * solution[row];
      if (row == column)
        weights[column] = std::abs(value.parts[0]) + std::abs(value.parts[1]);
      else
        residual[row] += (value * own).value();
    }
    residual[column] += sum.value();
  }
  const double missed = (residual.array().abs2() / weights).sum();
  const double scale = (solution.array().abs2() * weights + right_side.array().abs2() / weights).sum();
  if (!(missed <= 1e-20 * scale))
    throw Error("a linear solve left a relative residual of {:.1e}, above 1e-10", std::sqrt(missed / scale));
}

SymmetricSolution::SymmetricSolution(const SymmetricMatrix& matrix,
                                     const std::vector<SparseRows>& right_sides)
    : factors_(std::make_unique<Factors>(matrix)) {
  for (const SparseRows& group : right_sides) {
    halves_.push_back(factors_->first_half(group));
    columns_ += group.values.cols();
  }
  // One blend of all the columns is solved to the end: a fault in any of them shows in its residual.
  const Eigen::VectorXcd blend =
      Eigen::VectorXcd::NullaryExpr(columns_, [](Eigen::Index i) { return std::polar(1.0, 1.0 * i * i); });
  check_residual(matrix, combined(blend), weighted_columns(right_sides, blend, matrix.size()));
}

SymmetricSolution::SymmetricSolution(SymmetricSolution&&) noexcept = default;
SymmetricSolution::~SymmetricSolution() = default;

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
  return factors_->second_half(weighted_columns(halves_, weights, factors_->size()));
}

Eigen::RowVectorXcd SymmetricSolution::row(int unknown) {
  constexpr Eigen::Index most_numbers = 4'000'000;  // 64 MB
  if (known_rows_.empty() || known_numbers_ > most_numbers) {
    known_rows_.assign(factors_->size(), {});
    known_numbers_ = 0;
  }
  std::vector<int> missing;
  for (int next = unknown; next >= 0 && known_rows_[next].size() == 0; next = factors_->parent(next))
    missing.push_back(next);
  for (; !missing.empty(); missing.pop_back()) {
    const int next = missing.back();
    Eigen::RowVectorXcd& sum = known_rows_[next] = Eigen::RowVectorXcd::Zero(columns_);
    known_numbers_ += columns_;
    Eigen::Index first = 0;
    for (const SparseRows& half : halves_) {
      const auto own = std::ranges::lower_bound(half.rows, next);
      if (own != half.rows.end() && *own == next)
        sum.segment(first, half.values.cols()) =
            factors_->scale(next) * half.values.row(own - half.rows.begin());
      first += half.values.cols();
    }
    for (UnconjugatedMatrix::InnerIterator entry(factors_->lower(), next); entry; ++entry)
      sum -= entry.value().value() * known_rows_[entry.row()];
  }
  return known_rows_[unknown];
}

}  // namespace foucault::section
