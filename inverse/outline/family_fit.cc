#include "foucault/inverse/outline/family_fit.h"

#include <algorithm>
#include <cmath>

#include "foucault/inspection/problem/polygon.h"
#include "foucault/inverse/fit/descent.h"
#include "foucault/support/error.h"

namespace foucault::outline {
namespace {

using Accuracy = fit::ForwardModel::Accuracy;

/// A step may move a corner by this share of the outline's width and height: the linear model holds no
/// further.
constexpr double longest_move = 0.3;
/// A fit has settled when a step would gain less than this in χ².
constexpr double least_gain = 0.5;
/// A linear step leaves about this share of the residual, so it must not aim at less.
constexpr double share_left_by_step = 0.3;
/// Odds of 3,000 to 1.
constexpr double hopeless_log_odds = 8;

std::vector<Guess> with_nearby(const Family& family, const Vector& parameters) {
  std::vector<Guess> guesses{family.guess(parameters)};
  for (Eigen::Index i = 0; i < parameters.size(); ++i) {
    Vector moved = parameters;
    moved[i] += family.difference_step(parameters, i);
    guesses.push_back(family.guess(moved));
  }
  return guesses;
}

fit::Tangent tangent_at(OutlineProblem& problem, const Family& family, const Vector& parameters,
                        Accuracy accuracy) {
  std::vector<Guess> all = with_nearby(family, parameters), guesses;
  std::vector<Eigen::Index> moving;  // an open outline has no use for some parameters
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i > 0 && all[i].outline == all[0].outline && all[i].point == all[0].point) continue;
    guesses.push_back(all[i]);
    if (i > 0) moving.push_back(static_cast<Eigen::Index>(i) - 1);
  }
  ++problem.solves;
  std::vector<fit::Readings> readings = problem.model.around(guesses, accuracy);
  const fit::Observations& observations = problem.by_peak.observations();
  fit::Tangent tangent{guesses[0].point, accuracy, std::move(readings.at(0))};
  tangent.predicted = observations.predicted(tangent.readings);
  tangent.slopes.setZero(tangent.predicted.size(), parameters.size());
  for (std::size_t i = 0; i < moving.size(); ++i)
    tangent.slopes.col(moving[i]) = (observations.predicted(readings.at(i + 1)) - tangent.predicted) /
                                    family.difference_step(parameters, moving[i]);
  if (!tangent.predicted.allFinite() || !tangent.slopes.allFinite())
    throw Error("the model gave readings that are not finite");
  return tangent;
}

ErrorFloor floor_of(const OutlineProblem& problem, double least_residual) {
  const fit::FitOptions& options = problem.by_peak.observations().options();
  const double tolerance = problem.model.plain().tolerance();
  // A notch takes out most of a probe's error, though not all: its signal is not quite the defect's.
  const double of_probe = options.model_error * (options.is_calibrated ? 0.25 : 1);
  // Not all of that is smooth, so fine detail in the readings must not outweigh their size.
  // Each outline has a mesh of its own, whose error is mostly under a fifth of the tolerance.
  return {.noise = std::max({tolerance / 5, of_probe / 2, share_left_by_step * least_residual}),
          .smooth = std::hypot(tolerance / 3, of_probe, options.gain_error),
          .wavy = of_probe / 2};
}

/// Turns the most probable step into one that can be taken.
class Stepper {
 public:
  explicit Stepper(const FamilyFit& from)
      : from_(from),
        deviations_(Vector::Map(from.family.prior().deviations.data(), from.parameters.size())),
        box_(box_of(from.guess.outline)),
        precision_(from.posterior.precision()),
        pull_(precision_ * from.posterior.step()) {
    hold_at_bounds();
  }

  /// With at least that damping, and as much more as keeps the outline near and simple.
  [[nodiscard]] Vector step(double damping) const {
    for (;; damping = 2 * damping + 0.5) {
      Vector step = fit::ridge_solve(precision_, damping, pull_);
      if (damping > 1e30 || is_allowed(step)) return step;
    }
  }
  [[nodiscard]] Vector after(const Vector& step) const {
    return from_.family.confined(from_.parameters + step.cwiseProduct(deviations_));
  }
  /// In χ², by the best step that the bounds allow.
  [[nodiscard]] double gain() const { return pull_.dot(fit::ridge_solve(precision_, 0, pull_).col(0)); }

 private:
  /// An unknown that the step would push further into its bound stays there, as if a spring held it.
  void hold_at_bounds() {
    const fit::Point& point = from_.guess.point;
    const Matrix motions = motions_of(from_.family, from_.parameters).bottomRows(std::ssize(point));
    for (std::size_t i = 0; i < point.size(); ++i) {
      if (!fit::is_on_bound(point[i])) continue;
      const Vector row = motions.row(i);
      const Vector yielding = fit::ridge_solve(precision_, 0, row);
      if (yielding.dot(pull_) * (point[i] - 0.5) > 0)
        precision_ += 1e4 / row.dot(yielding) * row * row.transpose();
    }
  }

  [[nodiscard]] bool is_allowed(const Vector& step) const {
    if (step.cwiseAbs().maxCoeff() > 30) return false;
    const Guess moved = from_.family.guess(from_.parameters + step.cwiseProduct(deviations_));
    for (std::size_t i = 0; i < moved.outline.size(); ++i) {
      const SectionPoint was = from_.guess.outline[i], now = moved.outline[i];
      // Along the scan, a narrow crack may move by more than its width.
      if (!(std::abs(now.x - was.x) < longest_move * std::max(box_.width(), box_.bottom) &&
            std::abs(now.depth - was.depth) < longest_move * std::max(box_.height(), box_.top)))
        return false;
    }
    const SectionBox box = box_of(moved.outline);
    // The signal grows ever faster as a ligament thins.
    return box.top >= box_.top - 0.6 * std::abs(box_.top) - 0.01 * box_.height() &&
           box.width() > 0.5 * box_.width() && box.width() < 2 * box_.width() &&
           box.height() > 0.5 * box_.height() && box.height() < 2 * box_.height() &&
           !crossing_edges(moved.outline);
  }

  const FamilyFit& from_;
  Vector deviations_;
  SectionBox box_;
  Matrix precision_;
  Vector pull_;
};

}  // namespace

Matrix motions_of(const Family& family, const Vector& parameters) {
  const auto numbers_of = [](const Guess& guess) {
    std::vector<double> numbers;
    for (const SectionPoint& corner : guess.outline) numbers.insert(numbers.end(), {corner.x, corner.depth});
    numbers.insert(numbers.end(), guess.point.begin(), guess.point.end());
    return Vector(Vector::Map(numbers.data(), std::ssize(numbers)));
  };
  const std::vector<Guess> guesses = with_nearby(family, parameters);
  const Vector centre = numbers_of(guesses[0]);
  Matrix motions(centre.size(), parameters.size());
  for (Eigen::Index i = 0; i < parameters.size(); ++i)
    motions.col(i) = (numbers_of(guesses[i + 1]) - centre) *
                     (family.prior().deviations[i] / family.difference_step(parameters, i));
  return motions;
}

// The valleys are narrow and bent, so a good step may well raise the residual. Every step is therefore taken,
// the damping grows when they turn back, and the best place on the way is the result.
FamilyFit descend(OutlineProblem& problem, const Family& family, Vector parameters,
                  const DescentOptions& options) {
  const double fine_residual = 2 * problem.model.plain().tolerance();
  std::optional<FamilyFit> best;
  double least_residual = infinity, damping = 0;
  Vector last_step;
  for (int count = 0, since_best = 0; count < options.most_steps; ++count) {
    const Accuracy accuracy =
        options.needs_full_accuracy || least_residual < fine_residual ? Accuracy::full : Accuracy::rough;
    fit::Tangent tangent;
    try {
      tangent = tangent_at(problem, family, parameters, accuracy);
    } catch (const Error&) {
      if (!best) throw;
      break;
    }
    const Vector residual = problem.by_peak.residual(tangent.predicted);
    least_residual = std::min(least_residual, residual.norm() / std::sqrt(residual.size()));
    const ErrorFloor floor = floor_of(problem, least_residual);
    LinearPosterior posterior(problem.by_peak, tangent.predicted, tangent.slopes, parameters, family.prior(),
                              floor);
    FamilyFit here{family, parameters, family.guess(parameters), std::move(tangent), std::move(posterior)};
    const Stepper stepper(here);
    here.log_evidence = here.posterior.log_evidence_in_place();
    here.is_settled =
        stepper.gain() < least_gain && (accuracy == Accuracy::full || least_residual >= fine_residual);
    const bool is_gain = !best || here.log_evidence > best->log_evidence + 1;
    since_best = is_gain ? 0 : since_best + 1;
    if (!best || here.log_evidence > best->log_evidence) best = here;
    const bool is_hopeless =
        here.posterior.log_evidence() < options.rival_log_evidence - hopeless_log_odds &&
        (since_best >= 2 || (count >= 2 && here.posterior.noise().mean() > 1.2 * floor.noise));
    if (here.is_settled || is_hopeless || since_best >= 5) {
      best->is_settled = true;
      break;
    }

    Vector step = stepper.step(damping);
    const bool turns_back =
        last_step.size() > 0 && step.dot(last_step) < -0.3 * step.norm() * last_step.norm();
    damping = turns_back || since_best >= 2 ? 3 * damping + 1 : damping / 2;
    if (turns_back || since_best >= 2) step = stepper.step(damping);
    parameters = stepper.after(step);
    last_step = std::move(step);
  }
  return std::move(best.value());
}

}  // namespace foucault::outline
