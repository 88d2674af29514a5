#include "foucault/fem/section/system/symmetric_solver.h"

#include <Eigen/SparseCholesky>

#include "foucault/support/error.h"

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
    return a * Self(std::conj(b.value()) * (1 / std::norm(b.value())));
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

/// Of a row of complex numbers, seen as `width` real ones.
inline void multiply_by_j(const double* __restrict source, double* __restrict turned, Eigen::Index width) {
  for (Eigen::Index i = 0; i < width; i += 2) {
    turned[i] = -source[i + 1];
    turned[i + 1] = source[i];
  }
}

/// Eigen's triangular solves take one right-hand side at a time; all at once is five times quicker.
/// Returns the rows that are not zero.
[[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]] std::vector<int> substitute_forward(
    const UnconjugatedMatrix& lower, ComplexRows& vectors) {
  const Eigen::Index width = 2 * vectors.cols();
  auto* const numbers = reinterpret_cast<double*>(vectors.data());
  std::vector<int> reached;
  std::vector<double> turned(width);
  for (int column = 0; column < lower.cols(); ++column) {
    const double* __restrict source = numbers + column * width;
    if (std::all_of(source, source + width, [](double number) { return number == 0; })) continue;
    reached.push_back(column);
    double* __restrict times_j = turned.data();
    multiply_by_j(source, times_j, width);
    for (int entry = lower.outerIndexPtr()[column]; entry < lower.outerIndexPtr()[column + 1]; ++entry) {
      double* __restrict target = numbers + lower.innerIndexPtr()[entry] * width;
      const double real = lower.valuePtr()[entry].parts[0];
      const double imaginary = lower.valuePtr()[entry].parts[1];
      for (Eigen::Index i = 0; i < width; ++i)
        target[i] = target[i] - real * source[i] - imaginary * times_j[i];
    }
  }
  return reached;
}

/// All vectors at once. With a fixed `Width`, the real numbers of a row, the sums stay in registers.
template <int Width>
[[gnu::always_inline]] inline void add_row_products(const SymmetricMatrix& matrix, const ComplexRows& all,
                                                    ComplexRows& sums) {
  Eigen::Array<double, Width, 3> work(2 * all.cols(), 3);
  const Eigen::Index width = work.rows();
  const auto* __restrict vectors = reinterpret_cast<const double*>(all.data());
  auto* __restrict products = reinterpret_cast<double*>(sums.data());
  double* __restrict times_j = work.data();
  double* __restrict by_real = times_j + width;
  double* __restrict by_imaginary = by_real + width;
  for (Eigen::Index column = 0; column < matrix.size(); ++column) {
    const double* own = vectors + column * width;
    multiply_by_j(own, times_j, width);
    std::fill_n(by_real, width, 0);
    std::fill_n(by_imaginary, width, 0);
    for (int entry = matrix.column_starts[column]; entry < matrix.column_starts[column + 1]; ++entry) {
      const Eigen::Index first = matrix.rows[entry] * width;
      // The diagonal would count in both triangles.
      const Complex value = matrix.values[entry] * (matrix.rows[entry] == column ? 0.5 : 1);
      for (Eigen::Index i = 0; i < width; ++i) {
        products[first + i] += value.real() * own[i] + value.imag() * times_j[i];
        by_real[i] += value.real() * vectors[first + i];
        by_imaginary[i] += value.imag() * vectors[first + i];
      }
    }
    multiply_by_j(by_imaginary, times_j, width);
    for (Eigen::Index i = 0; i < width; ++i) products[column * width + i] += by_real[i] + times_j[i];
  }
}

[[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]] void add_products(
    const SymmetricMatrix& matrix, const ComplexRows& vectors, ComplexRows& products) {
  if (vectors.cols() == 1)
    add_row_products<2>(matrix, vectors, products);
  else
    add_row_products<Eigen::Dynamic>(matrix, vectors, products);
}

ComplexRows blend_columns(const ComplexRows& vectors, const Eigen::VectorXcd& weights) {
  const Complex one = 1;
  ComplexRows blend = ComplexRows::Zero(vectors.rows(), 1);
  cblas_zgemv(CblasRowMajor, CblasNoTrans, vectors.rows(), vectors.cols(), &one, vectors.data(),
              vectors.cols(), weights.data(), 1, &one, blend.data(), 1);
  return blend;
}

}  // namespace

class SymmetricSolver::Factors : public Eigen::SimplicialLDLT<UnconjugatedMatrix, Eigen::Upper> {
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
  }

  [[nodiscard]] const UnconjugatedMatrix& lower() const { return m_matrix; }
  [[nodiscard]] Complex inverse_pivot(Eigen::Index i) const { return 1.0 / m_diag[i].value(); }

  /// The second half of a solve.
  void substitute_back(ComplexRows& vectors) const {
    for (Eigen::Index column = m_matrix.cols(); column-- > 0;) {
      for (Eigen::Index k = 0; k < vectors.cols(); ++k) {
        Unconjugated sum = vectors(column, k) * inverse_pivot(column);
        for (UnconjugatedMatrix::InnerIterator entry(m_matrix, column); entry; ++entry)
          sum -= entry.value() * vectors(entry.row(), k);
        vectors(column, k) = sum.value();
      }
    }
  }
};

ComplexRows SymmetricMatrix::times(const ComplexRows& vectors) const {
  ComplexRows products = ComplexRows::Zero(vectors.rows(), vectors.cols());
  add_products(*this, vectors, products);
  return products;
}

void check_residual(const SymmetricMatrix& matrix, const ComplexRows& solutions,
                    const ComplexRows& right_sides) {
  // Scaled by the diagonal, so that air and iron, and cells of every shape, count alike.
  const ComplexRows products = matrix.times(solutions);
  double residual = 0;
  double scale = 0;
  for (int i = 0; i < matrix.size(); ++i) {
    const auto diagonal =
        std::find(matrix.rows.begin() + matrix.column_starts[i], matrix.rows.end(), i) - matrix.rows.begin();
    const double weight = std::abs(matrix.values[diagonal].real()) + std::abs(matrix.values[diagonal].imag());
    residual += (products.row(i) - right_sides.row(i)).squaredNorm() / weight;
    scale += solutions.row(i).squaredNorm() * weight + right_sides.row(i).squaredNorm() / weight;
  }
  if (!(residual <= 1e-20 * scale))
    throw Error("a linear solve left a relative residual of {:.1e}, above 1e-10",
                std::sqrt(residual / scale));
}

SymmetricSolver::SymmetricSolver(SymmetricMatrix matrix)
    : matrix_(std::move(matrix)), factors_(std::make_unique<Factors>(matrix_)) {}

SymmetricSolver::~SymmetricSolver() = default;

ComplexRows SymmetricSolver::solve(const ComplexRows& right_sides) const {
  ComplexRows solutions = right_sides;
  substitute_forward(factors_->lower(), solutions);
  factors_->substitute_back(solutions);
  check_residual(matrix_, solutions, right_sides);
  return solutions;
}

ComplexRows SymmetricSolver::inverse_form(ComplexRows right_sides) const {
  // One blend of all the columns is solved to the end: a fault in any of them shows in its residual.
  const Eigen::VectorXcd blend = Eigen::VectorXcd::NullaryExpr(
      right_sides.cols(), [](Eigen::Index i) { return std::polar(1.0, 1.0 * i * i); });
  const ComplexRows blended_side = blend_columns(right_sides, blend);
  const std::vector<int> reached = substitute_forward(factors_->lower(), right_sides);
  ComplexRows blended_solution = blend_columns(right_sides, blend);
  factors_->substitute_back(blended_solution);
  check_residual(matrix_, blended_solution, blended_side);

  // With Y = D^-½ L⁻¹ B, packed into the first rows, the form is YᵀY.
  for (Eigen::Index i = 0; i < std::ssize(reached); ++i) {
    const Complex scale = std::sqrt(factors_->inverse_pivot(reached[i]));
    for (Eigen::Index k = 0; k < right_sides.cols(); ++k)
      right_sides(i, k) = right_sides(reached[i], k) * scale;
  }
  right_sides.conservativeResize(std::ssize(reached), Eigen::NoChange);
  return transposed_product(right_sides, right_sides);
}

}  // namespace foucault::section
