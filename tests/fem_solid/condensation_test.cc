#include "foucault/fem/solid/system/condensation.h"

#include <numeric>

#include "foucault/support/dense/factorisations.h"
#include "foucault/support/error.h"
#include "foucault/support/random.h"
#include "harness.h"

using namespace foucault;
using namespace foucault::solid;

TEST_CASE("condensation solves random systems of elements as a dense factorisation does") {
  Random random(GENERATE(1, 2, 3, 4));
  constexpr int unknowns = 150, loads = 3;
  std::vector<ElementPattern> patterns;
  std::vector<std::vector<Eigen::MatrixXcd>> bordered;
  std::vector<Eigen::MatrixXcd> whole(2, Eigen::MatrixXcd::Zero(unknowns + loads, unknowns + loads));
  for (int first = 0; first < unknowns; first += 3) {
    ElementPattern& pattern = patterns.emplace_back(
        ElementPattern{.is_loaded = first == 0 || random.below(4) == 0, .varies = random.below(8) == 0});
    for (int i = 0; i < 30; ++i)
      if (i < 3 || random.below(2) == 0) pattern.unknowns.push_back((first + i) % unknowns);
    std::vector<int> rows = pattern.unknowns;
    const auto size = std::ssize(rows);
    for (int i = 0; i < loads && pattern.is_loaded; ++i) rows.push_back(unknowns + i);
    auto& variants = bordered.emplace_back();
    for (int variant = 0; variant < 2; ++variant) {
      if (variant == 0 || pattern.varies) {
        Eigen::MatrixXcd own(rows.size(), rows.size());
        for (Eigen::Index j = 0; j < own.cols(); ++j)
          for (Eigen::Index i = j; i < own.rows(); ++i)
            own(i, j) = own(j, i) =
                j >= size ? 0 : Complex(random.uniform(-1, 1) + (i == j ? 20 : 0), random.uniform(-1, 1));
        variants.push_back(own);
      }
      whole[variant](rows, rows) += variants.back();
    }
  }
  const auto matrices = [&](int element, std::span<const int> order) {
    std::vector<Eigen::MatrixXcd> ordered;
    for (const Eigen::MatrixXcd& own : bordered[element]) {
      std::vector<int> rows(own.rows());
      std::iota(rows.begin(), rows.end(), 0);
      std::ranges::copy(order, rows.begin());
      ordered.emplace_back(own(rows, rows));
    }
    return ordered;
  };
  Condensation::Storage storage;
  const Condensation system(patterns, {unknowns, loads, 2}, matrices, storage, 1e9);
  for (const std::size_t variant : {0, 1}) {
    const Eigen::MatrixXcd given = whole[variant].topRightCorner(unknowns, loads);
    const Eigen::MatrixXcd exact = Lu<Complex>(whole[variant].topLeftCorner(unknowns, unknowns)).solve(given);
    CHECK(system.solution(variant).isApprox(exact.transpose(), 1e-11));
    CHECK(system.inverse_form(variant).isApprox(transposed_times(given, exact), 1e-11));
    CHECK(system.inverse_form(variant, given.transpose()).isApprox(system.inverse_form(variant), 1e-11));
  }
  CHECK_THROWS_AS(Condensation(patterns, {unknowns, loads, 2}, matrices, storage, 1e3), Error);
}
