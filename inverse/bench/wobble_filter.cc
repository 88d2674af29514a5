#include "foucault/inverse/bench/wobble_filter.h"

namespace foucault::inverse {
namespace {

/// One set-up has one direction. It turns with the gap and the metal, where those vary between the cases.
constexpr learning::Index most_wobble_directions = 4;

}  // namespace

WobbleFilter::WobbleFilter(learning::Row noise, const learning::Matrix& wobble) : noise_(std::move(noise)) {
  const learning::Matrix samples = wobble.array().rowwise() / noise_.array();
  if (samples.isZero()) return;
  const learning::Eigenpairs pairs =
      learning::largest_eigenpairs(row_products(samples), most_wobble_directions);
  directions_ = times(pairs.vectors, samples);
  directions_.rowwise().normalize();
  spreads_ = (pairs.values / static_cast<double>(samples.rows())).cwiseSqrt();
}

WobbleFilter WobbleFilter::stricter(double factor) const {
  WobbleFilter other = *this;
  other.strictness_ *= factor;
  return other;
}

double WobbleFilter::noise_power() const {
  return static_cast<double>(noise_.size() - spreads_.size()) + gains().squaredNorm();
}

void WobbleFilter::scale_along(const learning::Row& factors, Eigen::Ref<learning::Matrix> scan) const {
  learning::Row amounts(scan.cols());
  for (learning::Index k = 0; k < directions_.rows(); ++k) {
    amounts.setZero();
    for (learning::Index s = 0; s < scan.rows(); ++s) amounts += directions_(k, s) / noise_[s] * scan.row(s);
    for (learning::Index s = 0; s < scan.rows(); ++s)
      scan.row(s) += (factors[k] - 1) * directions_(k, s) * noise_[s] * amounts;
  }
}

void WobbleFilter::exchange(const learning::Archive& archive) {
  archive("noise", noise_);
  archive("directions", directions_);
  archive("spreads", spreads_);
  archive.require(directions_.rows() == spreads_.size() &&
                  (spreads_.size() == 0 || directions_.cols() == noise_.size()));
}

}  // namespace foucault::inverse
