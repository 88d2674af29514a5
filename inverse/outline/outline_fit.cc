#include "foucault/inverse/outline/outline_fit.h"

#include <algorithm>
#include <cmath>

#include "foucault/inverse/fit/residual.h"
#include "foucault/inverse/fit/starts.h"
#include "foucault/inverse/fit/summary.h"
#include "foucault/inverse/outline/spread.h"
#include "foucault/support/error.h"

namespace foucault::outline {
namespace {

constexpr int most_starts = 3;
constexpr int most_anchors = 4;
/// Noise alone gives the best of all places and sizes a χ² of up to about this.
constexpr double least_seen_chi_squared = 25;

/// The search through the forms, for one case.
class Search {
 public:
  Search(OutlineProblem& problem, fit::Problem& plain)
      : problem_(problem),
        plain_(plain),
        limits_(problem.model.limits()),
        forms_(limits_.is_open() ? open_forms(limits_.kind, problem.model.pays_for_slopes())
                                 : buried_forms()),
        most_steps_(problem.model.pays_for_slopes() ? 10 : 20) {}

  /// From one start after another, until one explains the data.
  void fit_smooth_form(std::span<const Guess> seeds) {
    std::vector<Guess> starts(seeds.begin(), seeds.end());
    if (const auto point = fit::guessed_start(plain_)) starts.insert(starts.begin(), plain_guess(*point));
    for (const Guess& start : starts)
      if (explains_from(start)) return;
    const std::vector<fit::Point> points = fit::promising_starts(plain_, problem_.by_peak, true);
    for (std::size_t i = 0; i < std::min<std::size_t>(most_starts, points.size()); ++i)
      if (explains_from(plain_guess(points[i]))) return;
    if (contenders.empty()) std::rethrow_exception(failure_);
  }

  /// Each from the smooth outline, or from a seed with its number of corners.
  void fit_cornered_forms(std::span<const Guess> seeds) {
    const Guess smooth = contenders.front().fit.guess;
    for (const FormChoice& choice : std::span(forms_).subspan(1)) {
      const Family family = family_of(choice);
      const std::size_t corners = family.guess(family.resembling(smooth)).outline.size();
      if (is_outdone(corners)) break;
      const auto seed =
          std::ranges::find(seeds, corners, [](const Guess& each) { return each.outline.size(); });
      try {
        contenders.push_back(
            {descend(problem_, family, family.resembling(seed == seeds.end() ? smooth : *seed),
                     {most_steps_, leader().fit.log_evidence}),
             std::log(choice.share)});
      } catch (const Error&) {
        continue;  // the smooth form has every outline, if with rounded corners
      }
    }
  }

  /// Makes a sketched model exact at the leader and fits again, until that stays where it is.
  void anchor() {
    // A sketch errs by a few per cent, and its error changes by less than this share of that.
    constexpr double same_outline = 0.85;
    for (int count = 0; count < most_anchors; ++count) {
      const Guess anchored = leader().fit.guess;
      if (!problem_.model.anchor(anchored)) return;
      ++problem_.solves;
      for (Contender& each : contenders)
        each.fit = descend(problem_, each.fit.family, each.fit.parameters, {most_steps_});
      if (overlap_of(anchored.outline, leader().fit.guess.outline) > same_outline) return;
    }
    for (Contender& each : contenders) each.fit.is_settled = false;
  }

  /// The evidence stays that of the rough meshes, as its rivals' is.
  void refine(FamilyFit& fit) {
    constexpr int steps = 2;
    if (fit.tangent.accuracy == fit::ForwardModel::Accuracy::full) return;
    FamilyFit finer = descend(problem_, fit.family, fit.parameters, {steps, -infinity, true});
    finer.log_evidence = fit.log_evidence;
    finer.is_settled = fit.is_settled;
    fit = std::move(finer);
  }

  [[nodiscard]] const Contender& leader() const {
    return *std::ranges::max_element(contenders, {}, &Contender::log_weight);
  }

  std::vector<Contender> contenders;

 private:
  [[nodiscard]] Family family_of(const FormChoice& choice) const {
    return {choice.form, limits_, plain_.model.unknowns()};
  }

  [[nodiscard]] Guess plain_guess(const fit::Point& point) const {
    const Form& form = *forms_.front().form;
    return {point,
            stretched_to(form.outline(form.prior().means), box_at(point, limits_, plain_.model.unknowns()))};
  }

  /// Whether the leader has at least two corners fewer, and is far ahead of the smooth form.
  [[nodiscard]] bool is_outdone(std::size_t corners) const {
    constexpr double decisive_log_odds = 4;
    return leader().fit.guess.outline.size() + 2 <= corners &&
           leader().log_weight() > contenders.front().log_weight() + decisive_log_odds;
  }

  bool explains_from(const Guess& start) {
    const Family family = family_of(forms_.front());
    try {
      FamilyFit found = descend(problem_, family, family.resembling(start), {most_steps_});
      if (contenders.empty() || found.log_evidence > contenders.front().fit.log_evidence)
        contenders = {{std::move(found), std::log(forms_.front().share)}};
    } catch (const Error&) {
      if (!failure_) failure_ = std::current_exception();
      return false;
    }
    const fit::ResidualSummary left =
        fit::summarise_residual(problem_.by_peak, contenders.front().fit.tangent.predicted);
    return left.least_systematic < 2 * fit::least_error(plain_) + plain_.model.tolerance() &&
           left.rms_of_peak < fit::worst_fair_scatter;
  }

  OutlineProblem& problem_;
  fit::Problem& plain_;
  const Limits& limits_;
  std::vector<FormChoice> forms_;
  int most_steps_;
  std::exception_ptr failure_;
};

/// The unknowns' estimates, the doubts and the curves, as any fit has them.
fit::Fit summary_among(const FamilyFit& best, std::span<const Guess> drawn, const OutlineProblem& problem,
                       const fit::Problem& plain) {
  const auto count = std::ssize(best.guess.point);
  Matrix points(std::ssize(drawn), count);
  for (Eigen::Index i = 0; i < points.rows(); ++i) points.row(i) = Vector::Map(drawn[i].point.data(), count);
  std::vector<fit::Interval> intervals;
  Vector half_widths(count);
  for (Eigen::Index i = 0; i < count; ++i) {
    const fit::Estimate spread =
        estimate_among("", best.guess.point[i], {points.col(i).begin(), points.col(i).end()});
    intervals.push_back({spread.low, spread.high, spread.high - spread.low});
    half_widths[i] = (spread.high - spread.low) / 2;
  }
  points.rowwise() -= Eigen::RowVectorXd(points.colwise().mean());
  const Matrix covariance = points.transpose() * points + 1e-12 * Matrix::Identity(count, count);
  const fit::Weighting by_noise(plain.observations,
                                problem.by_peak.weights().cwiseQuotient(best.posterior.noise()));
  return summary_of(plain, {{best.tangent, best.is_settled}, by_noise},
                    {half_widths, half_widths, covariance}, intervals);
}

/// By how much χ² would rise along the scans if the model had no signal there.
double strength_of(const FamilyFit& best, const fit::Weighting& by_peak) {
  const Vector without = by_peak(by_peak.observations().data()).cwiseQuotient(best.posterior.noise());
  const Vector with = by_peak.residual(best.tangent.predicted).cwiseQuotient(best.posterior.noise());
  double strength = 0;
  for (const fit::Run& run : by_peak.observations().runs())
    strength += run.is_level ? 0 : power_in(run, without) - power_in(run, with);
  return strength;
}

}  // namespace

OutlineFit fit_outline(OutlineModel& model, const Signals& signals, std::size_t case_index,
                       const fit::FitOptions& options, std::span<const Guess> seeds) {
  const fit::Observations observations(signals, case_index, options, std::array{&model.plain()});
  fit::Problem plain{model.plain(), observations};
  OutlineProblem problem{model, fit::Weighting(observations)};
  Search search(problem, plain);
  search.fit_smooth_form(seeds);
  options.on_searched();
  search.fit_cornered_forms(seeds);
  search.anchor();
  options.on_searched();

  std::vector<Contender>& contenders = search.contenders;
  FamilyFit& best = contenders[most_typical(contenders, draw_guesses(contenders, model))].fit;
  search.refine(best);
  if (!model.pays_for_slopes()) measure_bends(contenders, problem);
  const std::vector<Guess> drawn = draw_guesses(contenders, model);
  plain.solves += problem.solves;
  OutlineFit found{summary_among(best, drawn, problem, plain), best.guess,
                   outline_among(best.guess, drawn, model), search.leader().log_weight(),
                   strength_of(best, problem.by_peak) > least_seen_chi_squared};
  if (const auto height = model.limits().height.unknown; height && model.limits().is_open()) {
    double& low = found.fit.estimates[*height].low;
    low = std::clamp(found.outline.greatest_depth.low, model.limits().height.min, low);
  }
  if (!found.is_seen)
    found.fit.doubts.push_back(
        {fit::Doubt::Kind::undetermined,
         {},
         "no signal stands out of the noise, so the outline is only one that could hide in it"});
  return found;
}

}  // namespace foucault::outline
