#include "foucault/inverse/shrinkage.h"

#include <algorithm>
#include <set>

namespace foucault::inverse {
namespace {

using learning::Row;

/// A cubic flattens at either end, or at both. Each coefficient should rest on some specimens.
constexpr learning::Index cubic_terms = 4;
constexpr std::size_t fewest_truths = 4 * cubic_terms;
constexpr learning::Index shrinkage_knots = 17;
/// A bias under this share of the scatter costs an interval no more than a few per cent of its cover.
constexpr double least_bias_share = 0.6;

learning::Matrix powers_of(const Row& places) {
  learning::Matrix powers = learning::Matrix::Ones(places.size(), cubic_terms);
  for (learning::Index k = 1; k < cubic_terms; ++k)
    powers.col(k) = powers.col(k - 1).cwiseProduct(places.transpose());
  return powers;
}

/// The broken line through the points, which goes on beyond them with a slope of 1.
double along_line(const Row& from, const Row& to, double value) {
  const learning::Index last = from.size() - 1;
  if (last < 0) return value;
  if (!(value > from[0])) return to[0] + (value - from[0]);
  if (value >= from[last]) return to[last] + (value - from[last]);
  const learning::Index right = std::upper_bound(from.begin(), from.end(), value) - from.begin();
  return std::lerp(to[right - 1], to[right], (value - from[right - 1]) / (from[right] - from[right - 1]));
}

}  // namespace

Shrinkage::Shrinkage(const Row& truths, const Row& estimates) {
  if (std::set<float>(truths.begin(), truths.end()).size() < fewest_truths) return;
  const double middle = (truths.maxCoeff() + truths.minCoeff()) / 2;
  const double half_range = truths.maxCoeff() - middle;
  const learning::Matrix powers = powers_of((truths.array() - middle) / half_range);
  const Row errors = estimates - truths;
  const std::optional<Cholesky> normal = Cholesky::of(column_products(powers), 1e-6);
  if (!normal) return;
  const Row coefficients = normal->solve_rows(times(errors, powers));
  const double scatter = (errors - times_transposed(coefficients, powers)).norm() / std::sqrt(errors.size());

  const Row places = Row::LinSpaced(shrinkage_knots, -1, 1);
  const Row biases = times_transposed(coefficients, powers_of(places));
  if (!(biases.cwiseAbs().maxCoeff() > least_bias_share * scatter)) return;
  truths_ = middle + half_range * places.array();
  estimates_ = truths_ + biases;
  for (learning::Index k = 1; k < shrinkage_knots; ++k)
    estimates_[k] = std::max(estimates_[k], estimates_[k - 1]);
}

double Shrinkage::usual_estimate(double truth) const { return along_line(truths_, estimates_, truth); }

double Shrinkage::truth_for(double usual_estimate) const {
  return along_line(estimates_, truths_, usual_estimate);
}

void Shrinkage::exchange(const learning::Archive& archive) {
  archive("truths", truths_);
  archive("estimates", estimates_);
  archive.require(truths_.size() == estimates_.size());
}

}  // namespace foucault::inverse
