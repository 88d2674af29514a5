#include "foucault/inverse/fit/doubts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "foucault/inverse/fit/residual.h"

namespace foucault::fit {
namespace {

/// Careful measurements agree with a right model to 3 or 4 % of their peak.
constexpr double worst_fair_misfit = 0.05;

void add_doubts_of_unknown(const Range& range, double estimate, const Interval& interval,
                           std::vector<Doubt>& doubts) {
  const auto add = [&](const char* kind, const std::string& text) {
    doubts.push_back({kind, {range.key}, fmt::format("{} {}", range.key, text)});
  };
  if (is_on_bound(estimate))
    add("on-bound", fmt::format("sits on its {} bound, {:.4g}; the true value may lie beyond it",
                                estimate < 0.5 ? "lower" : "upper", estimate < 0.5 ? range.min : range.max));
  const bool is_open = is_on_bound(interval.low) || is_on_bound(interval.high);
  // In a range of several decades, a useless interval can still be a small part of it.
  const bool spans_a_factor =
      acts_by_ratio(range) && !interval.rival && range.at(interval.high) > 5 * range.at(interval.low);
  if (spans_a_factor || interval.own_width > (is_open ? 0.35 : 0.6))
    add("undetermined", fmt::format("is not determined by these data: anything from {:.3g} to {:.3g} fits",
                                    range.at(interval.low), range.at(interval.high)));
  else if (interval.rival)
    add("second-solution",
        fmt::format("fits about as well at {:.4g}; its interval spans both", range.at(*interval.rival)));
}

/// Two unknowns that trade off, where that leaves them uncertain.
void add_confounded(const std::vector<Range>& ranges, const Uncertainty& uncertainty,
                    std::vector<Doubt>& doubts) {
  const Matrix& spread = uncertainty.inverse_normal;
  for (Eigen::Index i = 0; i < spread.cols(); ++i)
    for (Eigen::Index j = i + 1; j < spread.cols(); ++j) {
      const double correlation = spread(i, j) / std::sqrt(spread(i, i) * spread(j, j));
      if (std::abs(correlation) < 0.98 ||
          std::max(uncertainty.half_widths[i], uncertainty.half_widths[j]) < 0.1)
        continue;
      doubts.push_back(
          {"confounded",
           {ranges[i].key, ranges[j].key},
           fmt::format("{} and {} cannot be told apart (correlation {:.3f}); fix one, or add a frequency",
                       ranges[i].key, ranges[j].key, correlation)});
    }
}

bool fits_poorly(const Problem& problem, const ResidualSummary& left) {
  const bool is_simulated = problem.observations.signals().origin == Signals::Origin::simulated;
  const double limit = std::max(is_simulated ? 0.01 : worst_fair_misfit, 3 * least_error(problem));
  return left.systematic > limit || left.rms_of_peak > (left.can_tell ? 0.3 : 2 * worst_fair_misfit);
}

std::string poor_fit_message(const ResidualSummary& left) {
  if (left.rms_of_peak > 2)
    return "the model does not fit: even its weakest signal is far stronger than the data; check the units "
           "and "
           "the ranges, and if the specimen may be sound, add a [[case]] with no defects";
  return fmt::format(
      "the model does not fit: the residual is {:.1f} % of the peak; unless that is noise, "
      "check the set-up, the shape and the ranges, and do not trust the intervals",
      100 * left.rms_of_peak);
}

}  // namespace

std::vector<Doubt> doubts_about(const Problem& problem, const Solution& solution,
                                const Uncertainty& uncertainty, const std::vector<Interval>& intervals) {
  const std::vector<Range>& ranges = problem.model.unknowns();
  std::vector<Doubt> doubts;
  const ResidualSummary left = summarise_residual(solution.weighting, solution.best.tangent.predicted);
  if (fits_poorly(problem, left)) doubts.push_back({"poor-fit", {}, poor_fit_message(left)});
  if (!solution.best.converged)
    doubts.push_back({"not-converged", {}, "the fit stopped before it had settled"});
  if (problem.observations.free_count() == ranges.size())
    doubts.push_back({"unchecked",
                      {},
                      "there are only as many data as unknowns: nothing checks the fit, and the intervals "
                      "leave out noise"});
  for (std::size_t i = 0; i < ranges.size(); ++i)
    add_doubts_of_unknown(ranges[i], solution.best.tangent.point[i], intervals[i], doubts);
  add_confounded(ranges, uncertainty, doubts);
  return doubts;
}

}  // namespace foucault::fit
