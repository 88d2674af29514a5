#include "foucault/inverse/fit/multi_start.h"

#include <algorithm>
#include <cmath>

#include "foucault/inverse/fit/residual.h"
#include "foucault/inverse/fit/search.h"
#include "foucault/inverse/fit/starts.h"
#include "foucault/support/error.h"

namespace foucault::fit {
namespace {

/// A search goes on after a good fit, to find out whether another is as good.
std::size_t fewest_starts(const ForwardModel& model) { return model.is_costly() ? 2 : 3; }

}  // namespace

void MultiStart::begin() {
  if (problem_.model.unknowns().empty()) {
    minima_.push_back({problem_.tangent({}, ForwardModel::Accuracy::full), true});
    return;
  }
  if (const auto guess = guessed_start(problem_)) {
    descend_from(*guess);
    if (leaves_only_noise(least_error(problem_))) return;
  }
  starts_ = promising_starts(problem_, weighting_);
  try_starts(fewest_starts(problem_.model));
  if (minima_.empty()) persist();
}

void MultiStart::persist() {
  try_starts((problem_.model.is_costly() ? 1 : 2) * (2 + problem_.model.unknowns().size()));
}

const std::vector<Minimum>& MultiStart::minima() const {
  if (minima_.empty()) std::rethrow_exception(failure_);
  return minima_;
}

bool MultiStart::is_unbeatable() const { return leaves_only_noise(typical_solver_error(problem_.model)); }

void MultiStart::try_starts(std::size_t most) {
  const auto is_settled = [&] {
    return tried_ >= fewest_starts(problem_.model) &&
           (leaves_only_noise(least_error(problem_)) ||
            confirmations_ >= (problem_.model.is_costly() ? 1 : 3));
  };
  const std::size_t before = tried_;
  while (tried_ < std::min(most, starts_.size()) && !is_settled()) descend_from(starts_[tried_++]);
  if (tried_ > before && !minima_.empty()) turn_past_bounds();
}

void MultiStart::descend_from(const Point& start) {
  try {
    Minimum found =
        descend(problem_, weighting_, problem_.tangent(start, ForwardModel::Accuracy::rough), minima_);
    for (const Minimum& known : minima_)
      if (distance(known.tangent.point, found.tangent.point) < same_minimum) {
        confirmations_ += &known == &minima_.front() ? 1 : 0;
        return;
      }
    const auto place = std::find_if(minima_.begin(), minima_.end(),
                                    [&](const Minimum& known) { return misfit(found) < misfit(known); });
    if (!minima_.empty() && reads_alike(found, minima_.front()))
      ++confirmations_;
    else if (place == minima_.begin())
      confirmations_ = 0;
    minima_.insert(place, std::move(found));
  } catch (const Error&) {
    failure_ = std::current_exception();
  }
}

/// Half a turn brings a slot back to itself, so a descent that ends on one bound goes on from the other.
void MultiStart::turn_past_bounds() {
  const std::vector<Range>& ranges = problem_.model.unknowns();
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    Point point = minima_.front().tangent.point;
    if (!is_angle(ranges[i]) || ranges[i].max - ranges[i].min < 180 || !is_on_bound(point[i])) continue;
    point[i] = 1 - point[i];
    descend_from(point);
  }
}

double MultiStart::misfit(const Minimum& minimum) const {
  return weighting_.residual(minimum.tangent.predicted).norm();
}

/// Along a flat valley each descent ends at another point, but with the same readings.
bool MultiStart::reads_alike(const Minimum& a, const Minimum& b) const {
  const Vector difference = a.tangent.predicted - b.tangent.predicted;
  return std::abs(misfit(a) - misfit(b)) < 0.01 * misfit(b) &&
         std::ranges::all_of(problem_.observations.runs(), [&](const Run& run) {
           return std::sqrt(power_in(run, difference)) <=
                  0.05 * std::sqrt(power_in(run, b.tangent.predicted));
         });
}

/// `least` is the error, over the peak, that does not count.
bool MultiStart::leaves_only_noise(double least) const {
  if (minima_.empty()) return false;
  const ResidualSummary left = summarise_residual(weighting_, minima_.front().tangent.predicted);
  const double unexplained = left.can_tell && left.rms_of_peak < 0.15 ? left.systematic : left.rms_of_peak;
  return left.is_only_noise || unexplained < 3 * least;
}

}  // namespace foucault::fit
