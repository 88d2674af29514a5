#include "foucault/inverse/fit/doubts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "foucault/inverse/fit/residual.h"

namespace foucault::fit {
namespace {

/// Careful measurements agree with a right model to 3 or 4 % of their peak.
constexpr double worst_fair_misfit = 0.05;

bool is_undetermined(const Range& range, const Interval& interval) {
  const bool is_open = is_on_bound(interval.low) || is_on_bound(interval.high);
  // In a range of several decades, a useless interval can still be a small part of it.
  const bool spans_a_factor =
      acts_by_ratio(range) && !interval.rival && range.at(interval.high) > 5 * range.at(interval.low);
  return spans_a_factor || interval.own_width > (is_open ? 0.35 : 0.6);
}

/// Whether an interval is wide, and the data alone would leave a narrow one, of less than a third of it.
bool is_widened_by_model_error(const Range& range, double estimate, const Interval& interval,
                               double half_width_of_data) {
  const auto is_wide = [&](const Interval& each) {
    return is_undetermined(range, each) ||
           (acts_by_ratio(range) && range.at(each.high) > 1.1 * range.at(each.low));
  };
  const Interval of_data{std::max(estimate - half_width_of_data, 0.0),
                         std::min(estimate + half_width_of_data, 1.0), 2 * half_width_of_data};
  // A signal that levels off bounds an unknown on one side only, whatever the errors.
  const bool levels_off =
      is_on_bound(interval.high) && interval.high - estimate > 3 * (estimate - interval.low);
  return is_wide(interval) && !is_wide(of_data) && !levels_off && 3 * of_data.own_width < interval.own_width;
}

Doubt model_error_doubt(const std::vector<std::string>& keys, double model_error) {
  return {
      "model-error", keys,
      fmt::format(
          "the assumed model error of {:g} %, not the scatter of the data, sets the wide interval{} of {}; "
          "take it out with --calibrate on a standard, or state a smaller one with --model-error",
          100 * model_error, keys.size() > 1 ? "s" : "", fmt::join(keys, ", "))};
}

void add_doubts_of_unknown(const Range& range, double estimate, const Interval& interval, bool is_explained,
                           std::vector<Doubt>& doubts) {
  const auto add = [&](const char* kind, const std::string& text) {
    doubts.push_back({kind, {range.key}, fmt::format("{} {}", range.key, text)});
  };
  if (is_on_bound(estimate))
    add("on-bound", fmt::format("sits on its {} bound, {:.4g}; the true value may lie beyond it",
                                estimate < 0.5 ? "lower" : "upper", estimate < 0.5 ? range.min : range.max));
  if (!is_explained && is_undetermined(range, interval))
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
  if (left.is_only_noise) return false;
  const bool is_simulated = foucault::is_simulated(problem.observations.signals());
  const double limit = std::max(is_simulated ? 0.01 : worst_fair_misfit, 3 * least_error(problem));
  return left.systematic > limit || left.rms_of_peak > (left.can_tell ? 0.3 : worst_fair_scatter);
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
  std::vector<std::string> widened;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const double estimate = solution.best.tangent.point[i];
    const bool is_widened =
        is_widened_by_model_error(ranges[i], estimate, intervals[i], uncertainty.half_widths_of_data[i]);
    if (is_widened) widened.push_back(ranges[i].key);
    add_doubts_of_unknown(ranges[i], estimate, intervals[i], is_widened, doubts);
  }
  if (!widened.empty())
    doubts.push_back(model_error_doubt(widened, problem.observations.options().model_error));
  add_confounded(ranges, uncertainty, doubts);
  return doubts;
}

}  // namespace foucault::fit
