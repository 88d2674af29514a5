#include <cmath>

#include "foucault/fem/core/bessel.h"
#include "foucault/fem/core/scan_error.h"
#include "foucault/fem/core/skeleton.h"
#include "foucault/fem/core/spectral_table.h"
#include "foucault/support/random.h"
#include "harness.h"

namespace foucault::testing {

TEST_CASE("complex Bessel functions equal the standard library's on the real axis") {
  for (const double x : {1e-6, 0.3, 3.9, 4.1, 12.0, 21.9, 22.1, 300.0}) {
    CHECK(scaled_bessel_i(x).order0.real() == Approx(std::cyl_bessel_i(0, x) * std::exp(-x)).epsilon(1e-11));
    CHECK(scaled_bessel_i(x).order1.real() == Approx(std::cyl_bessel_i(1, x) * std::exp(-x)).epsilon(1e-11));
    CHECK(scaled_bessel_k(x).order0.real() == Approx(std::cyl_bessel_k(0, x) * std::exp(x)).epsilon(1e-11));
    CHECK(scaled_bessel_k(x).order1.real() == Approx(std::cyl_bessel_k(1, x) * std::exp(x)).epsilon(1e-11));
  }
}

TEST_CASE("complex Bessel functions keep their Wronskian") {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Complex z = std::polar(random.log_uniform(4, 1e4), random.uniform(0, pi / 4));
    const BesselPair i = scaled_bessel_i(z);
    const BesselPair k = scaled_bessel_k(z);
    CHECK(std::abs(z * (i.order0 * k.order1 + i.order1 * k.order0) - 1.0) < 1e-11);
  }
}

TEST_CASE("a spectral table follows a field with a singularity just above it") {
  // Σ exp(-k(depth + 1 mm)) cos(kx) Δk is a harmonic function with a pole 1 mm above the surface.
  std::vector<double> wavenumbers(4000);
  for (std::size_t n = 0; n < wavenumbers.size(); ++n) wavenumbers[n] = 5.0 * n;
  const auto weights = [&](double x) {
    std::vector<double> values(wavenumbers.size());
    std::ranges::transform(wavenumbers, values.begin(), [&](double k) { return std::cos(k * x); });
    return values;
  };
  const auto profile = [&](double depth) {
    std::vector<Complex> values(wavenumbers.size());
    std::ranges::transform(wavenumbers, values.begin(),
                           [&](double k) { return std::exp(-k * (depth + 1e-3)); });
    return values;
  };
  SpectralTable table(lateral_breaks({0}, 1e-3), depth_breaks({}, 1, 0, {-1e-3}, 1e-3), weights, profile);
  Random random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const double x = random.uniform(0, 0.01);
    const double depth = random.uniform(0, 0.003);
    Complex value;
    table.evaluate(depth, {&x, 1}, {&value, 1});
    CHECK(value.real() ==
          Approx((1.0 / (1.0 - std::exp(5.0 * Complex(-depth - 1e-3, x)))).real()).margin(2e-4));
  }
}

TEST_CASE("a skeleton finds the rank and rebuilds every column") {
  Random random(3);
  const auto noise = [&](int rows, int columns) -> Eigen::MatrixXcd {
    return Eigen::MatrixXcd::NullaryExpr(rows, columns,
                                         [&] { return Complex(random.normal(), random.normal()); });
  };
  const Eigen::MatrixXcd matrix = noise(30, 5).lazyProduct(noise(5, 50));
  const Skeleton skeleton = column_skeleton(matrix, Eigen::VectorXd::Constant(50, 1e-9));
  CHECK(skeleton.columns.size() == 5);
  CHECK((matrix(Eigen::all, skeleton.columns).lazyProduct(skeleton.mixture) - matrix).norm() < 1e-9);
}

TEST_CASE("a skeleton meets each column's own allowed error, down to the rounding") {
  Random random(GENERATE(1, 2, 3, 4));
  // The fields of poles at many distances from a line: their rank grows with each digit.
  const Eigen::Index columns = 200;
  Eigen::MatrixXcd matrix(60, columns);
  Eigen::VectorXd allowed(columns);
  for (Eigen::Index j = 0; j < columns; ++j) {
    const Complex pole(random.uniform(-5, 5), random.uniform(1, 3));
    matrix.col(j) = (Eigen::ArrayXd::LinSpaced(60, -1, 1).cast<Complex>() - pole).inverse() *
                    std::pow(10, random.uniform(-6, 6));
    allowed[j] = matrix.col(j).norm() * std::pow(10, random.uniform(-12, -2));
  }
  const Skeleton skeleton = column_skeleton(matrix, allowed);
  CHECK(skeleton.columns.size() < 30);
  const Eigen::MatrixXcd errors = matrix(Eigen::all, skeleton.columns).lazyProduct(skeleton.mixture) - matrix;
  CHECK((errors.colwise().norm().transpose().array() / allowed.array()).maxCoeff() < 1.1);
}

TEST_CASE("the error of a scan is over its own peak, which a sensor's components share") {
  const Setup setup{.probe = {0, {{.name = "coil", .current = 1}}, {{.name = "sensor"}}}, .drive = {{1}}};
  const Response reference{{1, 1, 1}, {100, 0.001, 2}};
  CHECK(scan_error(setup, std::vector<Complex>{101, 0.001, 2}, reference) == Approx(0.01));
  CHECK(scan_error(setup, std::vector<Complex>{100, 0.101, 2}, reference) == Approx(0.05));
  CHECK(scan_error(setup, std::vector<Complex>{100, not_a_number, 2}, reference) == infinity);
}

}  // namespace foucault::testing
