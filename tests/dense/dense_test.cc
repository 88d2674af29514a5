#include "foucault/support/dense/factorisations.h"
#include "foucault/support/dense/sparse_products.h"
#include "foucault/support/random.h"
#include "harness.h"

namespace foucault::testing {
namespace {

using Eigen::Index;
using Eigen::MatrixXcd;
using Eigen::MatrixXd;

template <class Matrix>
Matrix drawn(Index rows, Index columns, Random& random) {
  Matrix matrix(rows, columns);
  for (Index i = 0; i < matrix.size(); ++i) {
    matrix.data()[i] = random.normal();
    if constexpr (Eigen::NumTraits<typename Matrix::Scalar>::IsComplex)
      matrix.data()[i].imag(random.normal());
  }
  return matrix;
}

template <class Matrix>
MatrixXcd as_complex(const Matrix& matrix) {
  MatrixXcd copy(matrix.rows(), matrix.cols());
  for (Index i = 0; i < matrix.rows(); ++i)
    for (Index j = 0; j < matrix.cols(); ++j) copy(i, j) = matrix(i, j);
  return copy;
}

MatrixXcd plain_product(const MatrixXcd& left, const MatrixXcd& right) { return left.lazyProduct(right); }

bool agree(const MatrixXcd& a, const MatrixXcd& b) {
  return a.rows() == b.rows() && a.cols() == b.cols() && (a - b).norm() <= 1e-12 * (1 + b.norm());
}

/// Sizes start at 0, so empty factors and vectors are among them.
template <class Left, class Right>
void check_products() {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Index rows = random.below(5), inner = random.below(5), columns = random.below(5);
    CAPTURE(rows, inner, columns);
    const auto around = drawn<Left>(rows + 2, inner + 3, random);
    const Left left = around.block(1, 2, rows, inner);
    const auto right = drawn<Right>(inner, columns, random);
    const MatrixXcd expected = plain_product(as_complex(left), as_complex(right));
    CHECK(agree(as_complex(times(around.block(1, 2, rows, inner), right)), expected));
    CHECK(agree(as_complex(transposed_times(Left(left.transpose()), right)), expected));
    CHECK(agree(as_complex(times_transposed(left, Right(right.transpose()))), expected));
    if (rows > 0) CHECK(agree(as_complex(times(left.row(0), right)), expected.topRows(1)));
    if (columns > 0) CHECK(agree(as_complex(times(left, right.col(0))), expected.leftCols(1)));
  }
}

}  // namespace

TEST_CASE("products equal Eigen's, real or complex and however they are stored") {
  check_products<RealRows, MatrixXd>();
  check_products<MatrixXcd, ComplexRows>();
  check_products<MatrixXcd, RealRows>();
  check_products<ComplexRows, MatrixXd>();
  check_products<MatrixXd, MatrixXcd>();
  check_products<RealRows, ComplexRows>();
}

TEST_CASE("a product goes into a block or a transpose, and may add to it") {
  Random random(2);
  const auto left = drawn<MatrixXcd>(5, 4, random);
  const auto real = drawn<MatrixXd>(4, 3, random);
  const MatrixXcd mixed = plain_product(left, as_complex(real));
  MatrixXcd product = MatrixXcd::Ones(5, 5);
  multiply(left, left.transpose(), product, 1);
  CHECK(agree(product, plain_product(left, left.transpose()) + MatrixXcd::Ones(5, 5)));
  multiply(left.topRows(2), real, product.block(1, 1, 2, 3));
  CHECK(agree(product.block(1, 1, 2, 3), mixed.topRows(2)));
  multiply(real.transpose(), left.transpose(), product.leftCols(3).transpose());
  CHECK(agree(product.leftCols(3), mixed));
  CHECK(failure_of([&] { times(real, real); }) == "3 numbers were given where 4 belong");
}

TEST_CASE("products with a sparse matrix equal dense ones, past the end of a strip") {
  Random random(3);
  auto sparse = drawn<MatrixXcd>(9, 7, random);
  for (Index i = 0; i < sparse.size(); ++i)
    if (random.below(3) > 0) sparse.data()[i] = 0;
  const auto dense = drawn<MatrixXcd>(37, 9, random);
  const ComplexSparse compressed = sparse.sparseView();
  CHECK(agree(times(dense, compressed), plain_product(dense, sparse)));
  CHECK(agree(transposed_times(compressed, dense.transpose()), plain_product(dense, sparse).transpose()));
}

TEST_CASE("LU solves real and complex systems, and refuses a singular one") {
  Random random(4);
  const auto complex = drawn<MatrixXcd>(12, 12, random);
  const auto real = drawn<MatrixXd>(12, 12, random);
  const auto sides = drawn<MatrixXd>(12, 3, random);
  CHECK(agree(plain_product(complex, Lu<Complex>(complex).solve(as_complex(sides))), as_complex(sides)));
  CHECK(agree(as_complex(times(real, Lu<double>(real).solve(sides))), as_complex(sides)));
  CHECK(mentions(failure_of([] { Lu<double>(MatrixXd::Ones(3, 3)); }), "singular"));
}

TEST_CASE("Cholesky solves from the upper triangle, and only what is positive definite") {
  Random random(5);
  const auto tall = drawn<RealRows>(20, 6, random);
  const MatrixXd whole = transposed_times(tall, tall) + 0.5 * RealRows::Identity(6, 6);
  const Cholesky factor = Cholesky::of(column_products(tall), 0.5).value();
  for (const Index count : {1, 4}) {
    const auto sides = drawn<MatrixXd>(6, count, random);
    CHECK(times(whole, factor.solve(sides)).isApprox(sides));
    CHECK(times(factor.solve_rows(sides.transpose()), whole).isApprox(sides.transpose()));
  }
  CHECK_FALSE(Cholesky::of(row_products(tall), -1e-6));
}

TEST_CASE("the second difference has the eigenvalues of its closed form") {
  constexpr int size = 9;
  RealRows upper = 2 * RealRows::Identity(size, size);
  upper.diagonal(1).setConstant(-1);
  const SymmetricEigenpairs all = symmetric_eigenpairs(upper);
  for (int i = 0; i < size; ++i) {
    const double angle = pi * (i + 1) / (size + 1);
    CHECK(all.values[i] == Approx(2 - 2 * std::cos(angle)).epsilon(1e-12));
    CHECK(std::abs(all.vectors(0, i)) ==
          Approx(std::sqrt(2.0 / (size + 1)) * std::sin(angle)).epsilon(1e-12));
  }
  CHECK(symmetric_eigenpairs(upper, 3).values.isApprox(all.values.tail(3)));
}

TEST_CASE("singular values and orthonormal columns rebuild their matrix") {
  Random random(6);
  for (const Index columns : {3, 11}) {
    const auto matrix = drawn<MatrixXd>(7, columns, random);
    const auto [left, values, right] = singular_values(matrix);
    CHECK(times_transposed(left * values.asDiagonal(), right).isApprox(matrix));
  }
  const auto tall = drawn<MatrixXd>(7, 3, random);
  const MatrixXd basis = orthonormalised(tall);
  CHECK(transposed_times(basis, basis).isIdentity());
  CHECK(transposed_times(basis, tall).isUpperTriangular());
}

}  // namespace foucault::testing
