#include "foucault/learning/network/levenberg_marquardt.h"

#include <utility>

namespace foucault::learning {
namespace {

constexpr double min_damping = 1e-9;

}  // namespace

LevenbergMarquardt::LevenbergMarquardt(const NetworkLoss& loss, double decay, double samples_per_weight,
                                       const Row& weights)
    : loss_(loss),
      decay_(decay),
      samples_per_weight_(samples_per_weight),
      damping_(0.1 * loss.rows()),
      current_(point_at(weights)) {}

LevenbergMarquardt::Point LevenbergMarquardt::point_at(const Row& weights) const {
  const LossAndGradient found = loss_.with_gradient(weights);
  return {weights, found.loss + decay_ * weights.squaredNorm() / 2, found.gradient + decay_ * weights};
}

bool LevenbergMarquardt::step(std::uint64_t seed) {
  const Curvature curvature = loss_.curvature(weights(), samples_per_weight_, seed);
  for (; damping_ < 1e8 * loss_.rows(); damping_ *= 4) {
    const double ridge = decay_ + damping_;
    const auto factor = Cholesky::of(curvature.products, ridge);
    if (!factor) continue;
    const Row descent = curvature.solve(*factor, ridge, current_.gradient);
    Point next = point_at(weights() - descent);
    if (!(next.objective < objective())) continue;
    // Nielsen's rule: the better the quadratic model foretold the fall, the less damping.
    const double foretold = descent.dot(current_.gradient + damping_ * descent) / 2;
    const double relief = 1 - std::pow(2 * (objective() - next.objective) / foretold - 1, 3);
    damping_ = std::max(damping_ * std::max(relief, 0.25), min_damping);
    is_gathering_pace_ = relief < 0.5 && damping_ > std::max(decay_, min_damping);
    current_ = std::move(next);
    return true;
  }
  return false;
}

}  // namespace foucault::learning
