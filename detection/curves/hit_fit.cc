#include "foucault/detection/curves/hit_fit.h"

#include <algorithm>
#include <cmath>

namespace foucault::detection {
namespace {

/// Its 95 % point at one degree of freedom.
constexpr double handbook_chi_square = 3.841;

double log_odds(double probability) { return std::log(probability / (1 - probability)); }

void require_overlap(const Trials& trials) {
  double smallest_hit = infinity, largest_miss = 0;
  for (const Trial& trial : trials.flawed) {
    if (trial.outcome > 0) smallest_hit = std::min(smallest_hit, trial.size);
    if (trial.outcome < 1) largest_miss = std::max(largest_miss, trial.size);
  }
  if (largest_miss == 0)
    throw NoBound("{}: every flaw was found, so nothing shows where detection ends; add smaller flaws",
                  trials.source);
  if (std::isinf(smallest_hit))
    throw NoBound("{}: no flaw was found, so nothing shows where detection starts; add larger flaws",
                  trials.source);
  if (largest_miss <= smallest_hit)
    throw NoBound(
        "{}: hits and misses are perfectly separated, with no miss above {:g} and no hit below {:g}, so no "
        "curve can be fitted; add flaws near those sizes",
        trials.source, largest_miss, smallest_hit);
}

}  // namespace

void add_hit_terms(std::vector<Term>& terms, const Trial& trial, Coefficients row) {
  if (trial.outcome > 0) terms.push_back({Term::Kind::logistic, row, trial.weight * trial.outcome});
  for (double& each : row) each = -each;
  if (trial.outcome < 1) terms.push_back({Term::Kind::logistic, row, trial.weight * (1 - trial.outcome)});
}

HitFit::HitFit(const Trials& trials, Scale scale) : size_(standardised_sizes(trials, scale)) {
  require_overlap(trials);
  for (const Trial& trial : trials.flawed) {
    const double x = size_(trial.size);
    add_hit_terms(terms_, trial, {1, x, x * x});
  }
  const std::optional<Maximum> flat = maximise(terms_, 1, {}), sloped = maximise(terms_, 2, {});
  if (!flat || !sloped || sloped->parameters[1] <= 0 ||
      2 * (sloped->log_likelihood - flat->log_likelihood) <= handbook_chi_square)
    throw NoBound(
        "{}: these trials do not show that larger flaws are found more often, so they bound no size",
        trials.source);
  best_ = *sloped;
}

double HitFit::pod_at(double size) const {
  return 1 / (1 + std::exp(-best_.parameters[0] - best_.parameters[1] * size_(size)));
}

double HitFit::standard_size_at(double pod) const {
  return (log_odds(pod) - best_.parameters[0]) / best_.parameters[1];
}

double HitFit::bound_at(double pod) const {
  std::vector<Term> pinned = terms_;
  // Of the best curve that reaches `pod` at that size.
  const auto excess_deviance = [&](double x) {
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      const Coefficients& row = terms_[i].row;
      pinned[i].offset = row[0] * log_odds(pod);
      pinned[i].row = {row[1] - row[0] * x};
    }
    const std::optional<Maximum> best = maximise(pinned, 1, {});
    return (best ? 2 * (best_.log_likelihood - best->log_likelihood) : 0) - handbook_chi_square;
  };
  return size_.original(root_beyond(excess_deviance, standard_size_at(pod)));
}

std::vector<Check> HitFit::checks() const {
  const std::optional<Maximum> bent = maximise(terms_, 3, best_.parameters);
  if (!bent) return {};
  return {{"the log-odds of a hit follow a straight line",
           chi_square_p_value(2 * (bent->log_likelihood - best_.log_likelihood))}};
}

}  // namespace foucault::detection
