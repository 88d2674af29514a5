#include "foucault/inverse/fit/intervals.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/error.h"

namespace foucault::fit {
namespace {

/// Follows one unknown away from its estimate while the others make up for it as best they can.
class Profile {
 public:
  Profile(Problem& problem, const Solution& solution, const Uncertainty& uncertainty, Eigen::Index unknown)
      : problem_(problem),
        solution_(solution),
        unknown_(unknown),
        ridge_(uncertainty.ridge),
        half_width_(uncertainty.half_widths[unknown]),
        path_(uncertainty.inverse_normal.col(unknown) / uncertainty.inverse_normal(unknown, unknown)),
        hidden_change_(half_width_ / std::sqrt(uncertainty.inverse_normal(unknown, unknown))) {}

  /// The size of the change in the weighted readings that the errors could hide.
  [[nodiscard]] double hidden_change() const { return hidden_change_; }

  /// The end of the interval on the side of -1 or +1.
  double end(double side) {
    const double estimate = solution_.best.tangent.point[unknown_], room = side > 0 ? 1 - estimate : estimate;
    double reach = std::min(half_width_, room);
    try {
      if (is_refined() && is_wide() && room > same_minimum) reach = reach_on_model(side, room);
    } catch (const Error&) {
      reach = room;  // what cannot be solved cannot be ruled out
    }
    return estimate + side * reach;
  }

 private:
  [[nodiscard]] bool is_refined() const {
    return solution_.best.tangent.accuracy == ForwardModel::Accuracy::full;
  }

  [[nodiscard]] bool is_wide() const {
    const Range& range = problem_.model.unknowns()[unknown_];
    const double estimate = solution_.best.tangent.point[unknown_];
    return half_width_ > 0.1 || (acts_by_ratio(range) &&
                                 range.at(std::min(estimate + half_width_, 1.0)) > 1.2 * range.at(estimate));
  }

  double reach_on_model(double side, double room) {
    double inside = 0, outside = room, reach = std::min(half_width_, room);
    for (int trial = 0; trial < (problem_.model.is_costly() ? 3 : 7); ++trial) {
      const double ratio = change_at(side * reach) / hidden_change_;
      if (ratio < 1 && reach >= room) return room;
      if (std::abs(ratio - 1) < 0.15) return std::min(reach / ratio, room);
      const bool is_bracketed = ratio > 1 || outside < room;
      (ratio < 1 ? inside : outside) = reach;
      reach = is_bracketed
                  ? std::max((inside + outside) / 2, std::min(reach / ratio, 0.2 * inside + 0.8 * outside))
                  : std::min(reach / (ratio * ratio + 1e-9), room);
    }
    return outside;
  }

  /// How much the readings change for a step of the unknown, once the others are refitted to first order.
  double change_at(double step) {
    const Tangent& best = solution_.best.tangent;
    Point point = best.point;
    Vector moved(point.size());
    for (std::size_t i = 0; i < point.size(); ++i) {
      point[i] = std::clamp(point[i] + step * path_[i], 0.0, 1.0);
      moved[i] = point[i] - best.point[i];
    }
    const Tangent there = problem_.tangent(point, ForwardModel::Accuracy::full);
    const Vector change = solution_.weighting(there.predicted - best.predicted);
    Matrix others = solution_.weighting.columns(there.slopes);
    others.col(unknown_).setZero();
    Vector pull = others.transpose() * change + ridge_ * moved;
    pull[unknown_] = 0;
    const Vector refit = -ridge_solve(others.transpose() * others, ridge_, pull);
    return std::sqrt((change + others * refit).squaredNorm() + ridge_ * (moved + refit).squaredNorm());
  }

  Problem& problem_;
  const Solution& solution_;
  Eigen::Index unknown_;
  double ridge_;
  double half_width_;
  Vector path_;
  double hidden_change_;
};

}  // namespace

std::vector<Interval> intervals_of(Problem& problem, const Solution& solution,
                                   const Uncertainty& uncertainty) {
  const auto cost = [&](const Tangent& tangent) {
    return solution.weighting.residual(tangent.predicted).squaredNorm();
  };
  std::vector<Interval> intervals;
  for (Eigen::Index i = 0; i < uncertainty.half_widths.size(); ++i) {
    Profile profile(problem, solution, uncertainty, i);
    Interval& interval = intervals.emplace_back(Interval{profile.end(-1), profile.end(1)});
    interval.own_width = interval.high - interval.low;
    for (const Tangent& rival : solution.rivals) {
      const double value = rival.point[i], half_width = uncertainty.half_widths[i];
      const bool fits_as_well =
          cost(rival) - cost(solution.best.tangent) < std::pow(profile.hidden_change(), 2);
      if (!fits_as_well || (value > interval.low - same_minimum && value < interval.high + same_minimum))
        continue;
      interval = {std::clamp(value - half_width, 0.0, interval.low),
                  std::clamp(value + half_width, interval.high, 1.0), interval.own_width, value};
    }
  }
  return intervals;
}

}  // namespace foucault::fit
