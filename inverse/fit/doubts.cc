#include "foucault/inverse/fit/doubts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "foucault/inverse/fit/estimate_text.h"
#include "foucault/inverse/fit/residual.h"

namespace foucault::fit {
namespace {

/// Careful measurements agree with a right model to 3 or 4 % of their peak.
constexpr double worst_fair_misfit = 0.05;
/// Two solvers agree to well under this at their default tolerances.
constexpr double worst_simulated_misfit = 0.01;
/// A misfit within three standard deviations of the stated errors is no news.
constexpr double fair_deviations = 3;
/// Noise of this much of the peak leaves no signal to speak of.
constexpr double worst_fair_noise = 0.3;
/// A residual of twice the data's own peak can only be the model's signal.
constexpr double residual_of_absent_signal = 2;

/// An interval over more than half the range adds little to what the user typed.
constexpr double widest_useful_share = 0.6;
/// One that ends on a bound may go on beyond it, so less is enough.
constexpr double widest_useful_open_share = 0.35;
/// In a range of decades a useless interval is a small share. This factor spans brass to copper.
constexpr double widest_useful_ratio = 5;

/// About ±5 %, which is more than inspectors expect of a conductivity or a thickness.
constexpr double ratio_of_wide_interval = 1.1;
/// One part of an interval dominates if it is three times the other, and so has nine tenths of the variance.
constexpr double dominance = 3;

/// At this correlation, fixing one of two unknowns would narrow the other's interval five times.
constexpr double confounding_correlation = 0.98;
/// A trade-off matters only if it costs one of them this share of its range each way.
constexpr double least_confounded_half_width = 0.1;

bool is_undetermined(const Range& range, const Interval& interval) {
  const bool is_open = is_on_bound(interval.low) || is_on_bound(interval.high);
  const bool spans_a_factor = acts_by_ratio(range) && !interval.rival &&
                              range.at(interval.high) > widest_useful_ratio * range.at(interval.low);
  return spans_a_factor || interval.own_width > (is_open ? widest_useful_open_share : widest_useful_share);
}

bool is_wide(const Range& range, const Interval& interval) {
  return is_undetermined(range, interval) ||
         (acts_by_ratio(range) && range.at(interval.high) > ratio_of_wide_interval * range.at(interval.low));
}

/// Whether an interval is wide, and the data alone would leave a far narrower one that is not.
bool is_widened_by_model_error(const Range& range, double estimate, const Interval& interval,
                               double half_width_of_data) {
  const Interval of_data{std::max(estimate - half_width_of_data, 0.0),
                         std::min(estimate + half_width_of_data, 1.0), 2 * half_width_of_data};
  // A signal that levels off bounds an unknown on one side only, whatever the errors.
  const bool levels_off =
      is_on_bound(interval.high) && interval.high - estimate > dominance * (estimate - interval.low);
  return is_wide(range, interval) && !is_wide(range, of_data) && !levels_off &&
         dominance * of_data.own_width < interval.own_width;
}

Doubt model_error_doubt(const std::vector<std::string>& keys, const Problem& problem,
                        const Uncertainty& uncertainty) {
  const std::string effect = fmt::format("not the scatter of the data, sets the wide interval{} of {}",
                                         keys.size() > 1 ? "s" : "", fmt::join(keys, ", "));
  if (uncertainty.counts_probe_errors)
    return {Doubt::Kind::model_error, keys,
            fmt::format("what is not known of the probe, {}; --calibrate narrows that, best with a standard "
                        "like the specimen of which all is known",
                        effect)};
  return {Doubt::Kind::model_error, keys,
          fmt::format("the assumed model error of {:g} %, {}; take it out with --calibrate on a standard, or "
                      "state a smaller one with --model-error",
                      100 * problem.observations.options().model_error, effect)};
}

void add_doubts_of_unknown(const Range& range, double estimate, const Interval& interval,
                           bool has_poor_standard, std::vector<Doubt>& doubts) {
  const auto add = [&](Doubt::Kind kind, const std::string& text) {
    doubts.push_back({kind, {range.key}, fmt::format("{} {}", range.key, text)});
  };
  const Estimate found{range.key, range.at(estimate), range.at(interval.low), range.at(interval.high)};
  if (is_on_bound(estimate))
    add(Doubt::Kind::on_bound,
        fmt::format("sits on its {} bound, {:.4g}; the true value may lie beyond it",
                    estimate < 0.5 ? "lower" : "upper", estimate < 0.5 ? range.min : range.max));
  // A standard is there to give a few per cent. One that the model cannot follow, and that does not, has
  // failed.
  if (has_poor_standard ? is_wide(range, interval) : is_undetermined(range, interval))
    add(Doubt::Kind::undetermined,
        fmt::format("is not determined by these data: anything from {} fits", interval_text(found)));
  else if (interval.rival)
    add(Doubt::Kind::second_solution, fmt::format("fits about as well at {}; its interval spans both",
                                                  estimate_text(found, range.at(*interval.rival))));
}

/// Two unknowns that trade off, where that leaves them uncertain.
void add_confounded(const std::vector<Range>& ranges, const Uncertainty& uncertainty,
                    std::vector<Doubt>& doubts) {
  const Matrix& spread = uncertainty.inverse_normal;
  for (Eigen::Index i = 0; i < spread.cols(); ++i)
    for (Eigen::Index j = i + 1; j < spread.cols(); ++j) {
      const double correlation = spread(i, j) / std::sqrt(spread(i, i) * spread(j, j));
      if (std::abs(correlation) < confounding_correlation ||
          std::max(uncertainty.half_widths[i], uncertainty.half_widths[j]) < least_confounded_half_width)
        continue;
      doubts.push_back(
          {Doubt::Kind::confounded,
           {ranges[i].key, ranges[j].key},
           fmt::format("{} and {} cannot be told apart (correlation {:.3f}); fix one, or add a frequency",
                       ranges[i].key, ranges[j].key, correlation)});
    }
}

Doubt unchecked_doubt(const Observations& observations) {
  const bool trusts_wire =
      std::ranges::any_of(observations.runs(),
                          [&](const Run& run) { return observations.holds_wire(run); }) &&
      std::ranges::none_of(observations.offsets(), &Offset::is_resistance);
  return {
      Doubt::Kind::unchecked,
      {},
      fmt::format("there are only as many data as unknowns: nothing checks the fit or shows the noise{}",
                  trusts_wire
                      ? ", and a coil that has warmed by some kelvins gives a wrong result; add a frequency"
                      : "")};
}

std::string poor_fit_message(const ResidualSummary& left) {
  if (left.rms_of_peak > residual_of_absent_signal)
    return "the model does not fit: even its weakest signal is far stronger than the data; check the units "
           "and the ranges, and if the specimen may be sound, add a [[case]] with no defects";
  return fmt::format(
      "the model does not fit: the residual is {:.1f} % of the peak; unless that is noise, "
      "check the set-up, the shape and the ranges, and do not trust the intervals",
      100 * left.rms_of_peak);
}

bool fits_poorly(const Problem& problem, const ResidualSummary& left) {
  if (left.is_only_noise) return false;
  const auto exceeds = [&](double misfit, double limit) {
    return misfit > std::max(limit, fair_deviations * least_error(problem));
  };
  // Noise that is added to a simulation is often above its limit, and now and then looks smooth.
  return exceeds(left.systematic, worst_fair_misfit) ||
         (problem.observations.is_ideal() && exceeds(left.least_systematic, worst_simulated_misfit)) ||
         left.rms_of_peak > (left.can_tell ? worst_fair_noise : worst_fair_scatter);
}

}  // namespace

std::vector<Doubt> doubts_about(const Problem& problem, const Solution& solution,
                                const Uncertainty& uncertainty, const std::vector<Interval>& intervals) {
  const std::vector<Range>& ranges = problem.model.unknowns();
  std::vector<Doubt> doubts;
  const ResidualSummary left = summarise_residual(solution.weighting, solution.best.tangent.predicted);
  if (fits_poorly(problem, left)) doubts.push_back({Doubt::Kind::poor_fit, {}, poor_fit_message(left)});
  if (!problem.observations.options().wobble.empty())
    doubts.push_back(
        {Doubt::Kind::wobble,
         {},
         "the readings wander in one direction over sound metal, as they do when the lift-off varies, so the "
         "fit ignores that direction; if the probe ran steadily, look for another cause"});
  if (!solution.best.converged)
    doubts.push_back({Doubt::Kind::not_converged, {}, "the fit stopped before it had settled"});
  if (problem.observations.free_count() == ranges.size())
    doubts.push_back(unchecked_doubt(problem.observations));
  std::vector<std::string> widened;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const double estimate = solution.best.tangent.point[i];
    if (is_widened_by_model_error(ranges[i], estimate, intervals[i], uncertainty.half_widths_of_data[i]))
      widened.push_back(ranges[i].key);
    add_doubts_of_unknown(ranges[i], estimate, intervals[i], uncertainty.has_poor_standard, doubts);
  }
  if (!widened.empty()) doubts.push_back(model_error_doubt(widened, problem, uncertainty));
  add_confounded(ranges, uncertainty, doubts);
  return doubts;
}

}  // namespace foucault::fit
