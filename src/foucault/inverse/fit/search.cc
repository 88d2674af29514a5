#include "foucault/inverse/fit/search.h"

#include <algorithm>
#include <cmath>
#include <exception>

#include "foucault/inverse/fit/residual.h"
#include "foucault/inverse/fit/starts.h"
#include "foucault/support/error.h"

namespace foucault::fit {
namespace {

using Accuracy = ForwardModel::Accuracy;
constexpr int most_reweightings = 4;

class MultiStart {
 public:
  MultiStart(Problem& problem, const Weighting& weighting) : problem_(problem), weighting_(weighting) {}

  /// The distinct minima, best first.
  std::vector<Minimum> run() {
    if (const auto guess = guessed_start(problem_)) {
      descend_from(*guess);
      if (leaves_only_noise()) return std::move(minima_);
    }
    // It goes on after a good fit, to find out whether another is as good.
    const bool is_costly = problem_.model.is_costly();
    const std::size_t fewest = is_costly ? 2 : 3,
                      most = (is_costly ? 1 : 2) * (2 + problem_.model.unknowns().size());
    std::size_t tried = 0;
    for (const Point& start : promising_starts(problem_, weighting_)) {
      descend_from(start);
      ++tried;
      if (tried == most ||
          (tried >= fewest && (leaves_only_noise() || confirmations_ >= (is_costly ? 1 : 3))))
        break;
    }
    if (minima_.empty()) std::rethrow_exception(failure_);
    turn_past_bounds();
    return std::move(minima_);
  }

 private:
  [[nodiscard]] double misfit(const Minimum& minimum) const {
    return weighting_.residual(minimum.tangent.predicted).norm();
  }

  void descend_from(const Point& start) {
    try {
      Minimum found = descend(problem_, weighting_, problem_.tangent(start, Accuracy::rough), minima_);
      for (const Minimum& known : minima_)
        if (distance(known.tangent.point, found.tangent.point) < same_minimum) {
          confirmations_ += &known == &minima_.front() ? 1 : 0;
          return;
        }
      const auto place = std::find_if(minima_.begin(), minima_.end(),
                                      [&](const Minimum& known) { return misfit(found) < misfit(known); });
      if (place == minima_.begin()) confirmations_ = 0;
      minima_.insert(place, std::move(found));
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
  }

  /// Half a turn brings a slot back to itself, so a descent that ends on one bound goes on from the other.
  void turn_past_bounds() {
    const std::vector<Range>& ranges = problem_.model.unknowns();
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      Point point = minima_.front().tangent.point;
      if (!is_angle(ranges[i]) || ranges[i].max - ranges[i].min < 180 || !is_on_bound(point[i])) continue;
      point[i] = 1 - point[i];
      descend_from(point);
    }
  }

  [[nodiscard]] bool leaves_only_noise() const {
    if (minima_.empty()) return false;
    const ResidualSummary left = summarise_residual(weighting_, minima_.front().tangent.predicted);
    const double unexplained = left.can_tell && left.rms_of_peak < 0.15 ? left.systematic : left.rms_of_peak;
    return unexplained < 3 * least_error(problem_);
  }

  Problem& problem_;
  const Weighting& weighting_;
  std::vector<Minimum> minima_;
  std::size_t confirmations_ = 0;
  std::exception_ptr failure_;
};

/// Refines the minima that rough meshes and rough weights cannot tell from the best.
std::vector<Minimum> refined(Problem& problem, const Weighting& weighting,
                             const std::vector<Minimum>& rough) {
  const auto misfit = [&](const Minimum& minimum) {
    return summarise_residual(weighting, minimum.tangent.predicted).rms_of_peak;
  };
  std::vector<Minimum> minima;
  for (std::size_t i = 0; i < std::min<std::size_t>(rough.size(), problem.model.is_costly() ? 2 : 3); ++i) {
    if (misfit(rough[i]) > 1.3 * misfit(rough[0]) + problem.model.tolerance()) break;
    try {
      minima.push_back(
          descend(problem, weighting, problem.tangent(rough[i].tangent.point, Accuracy::full), minima));
    } catch (const Error&) {
      if (i == 0) throw;
      minima.push_back(rough[i]);  // a rival that cannot be refined still counts
    }
  }
  std::stable_sort(minima.begin(), minima.end(),
                   [&](const auto& a, const auto& b) { return misfit(a) < misfit(b); });
  return minima;
}

/// Only the ratios of weights matter to the fit.
bool nearly_proportional(const Weighting& a, const Weighting& b) {
  const Vector ratios = a.weights().cwiseQuotient(b.weights());
  return ratios.maxCoeff() < 1.1 * ratios.minCoeff();
}

}  // namespace

double least_error(const Problem& problem) {
  return std::hypot(typical_solver_error(problem.model), problem.observations.options().model_error);
}

Solution search(Problem& problem) {
  const Weighting by_peak(problem.observations);
  std::vector<Minimum> minima = problem.model.unknowns().empty()
                                    ? std::vector<Minimum>{{problem.tangent({}, Accuracy::full), true}}
                                    : refined(problem, by_peak, MultiStart(problem, by_peak).run());
  Solution solution{std::move(minima.front()), by_peak};
  for (int round = 0; round < most_reweightings; ++round) {
    // Most of a model's error is smooth, and only the lesser part scatters from one run to the next.
    const Weighting by_scatter = solution.weighting.by_scatter(
        solution.best.tangent.predicted, solution.best.tangent.slopes, least_error(problem) / 3);
    const bool is_settled = nearly_proportional(by_scatter, solution.weighting);
    solution.weighting = by_scatter;
    solution.best = descend(problem, solution.weighting, std::move(solution.best.tangent));
    if (is_settled) break;
  }
  for (std::size_t i = 1; i < minima.size(); ++i)
    solution.rivals.push_back(
        descend(problem, solution.weighting, minima[i].tangent, {&solution.best, 1}).tangent);
  for (Tangent& rival : solution.rivals)
    if (solution.weighting.residual(rival.predicted).norm() <
        solution.weighting.residual(solution.best.tangent.predicted).norm())
      std::swap(rival, solution.best.tangent);
  return solution;
}

}  // namespace foucault::fit
