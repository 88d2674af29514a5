#include "foucault/inverse/fit/residual.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace foucault::fit {
namespace {

/// White noise passes this in one scan of 160.
constexpr double most_deviations_by_chance = 2.5;
/// With fewer pairs of neighbours, even a smooth residual hardly passes it.
constexpr double fewest_pairs_to_tell = 16;

/// A sum of products of neighbours, which for noise have either sign alike.
struct Agreement {
  double sum = 0;
  double squares = 0;

  void add(double product) {
    sum += product;
    squares += product * product;
  }
  [[nodiscard]] double beyond(double deviations) const { return sum - deviations * std::sqrt(squares); }
};

/// Whether there are scans that the model holds to be flat, and all other runs are close to the model.
bool misses_only_flat_scans(const Observations& observations, const Vector& predicted,
                            const Vector& relative) {
  const auto is_flat = [&](const Run& run) {
    return run.size() > 1 && std::sqrt(power_in(run, predicted)) < 1e-3 * run.peak;
  };
  return std::ranges::any_of(observations.runs(), is_flat) &&
         std::ranges::all_of(observations.runs(), [&](const Run& run) {
           return is_flat(run) || std::sqrt(power_in(run, relative) / run.size()) < worst_fair_scatter;
         });
}

}  // namespace

ResidualSummary summarise_residual(const Weighting& weighting, const Vector& predicted) {
  const Observations& observations = weighting.observations();
  const Vector relative = weighting.left_over(predicted).cwiseProduct(Weighting(observations).weights());
  const double rows = relative.size() / 2.0, power = relative.squaredNorm() + 1e-300;

  // Neighbours lie along a scan, or along frequency where a run is one reading.
  std::vector<std::optional<Complex>> previous(observations.pool_count());
  Agreement by_size, by_direction;
  double pairs = 0;
  for (const Run& run : observations.runs()) {
    std::optional<Complex>& neighbour = previous[run.pool()];
    if (run.size() > 1) neighbour.reset();
    for (std::size_t row = run.first; row < run.first + run.size(); ++row) {
      const Complex value = complex_at(relative, row);
      if (neighbour) {
        const double product = std::real(value * std::conj(*neighbour));
        by_size.add(product);
        if (product != 0) by_direction.add(product / std::abs(value * *neighbour));
        ++pairs;
      }
      neighbour = value;
    }
  }
  const double beyond_chance = by_size.beyond(most_deviations_by_chance);
  // In a short scan, one wild reading hides the sizes' agreement, but not that of the directions.
  const bool is_systematic = beyond_chance > 0 || by_direction.beyond(most_deviations_by_chance + 0.5) > 0;
  const double correlation = is_systematic ? std::clamp(by_size.sum / power, 0.0, 1.0) : 0;
  const bool can_tell = pairs >= fewest_pairs_to_tell;
  return {.rms_of_peak = relative.norm() / std::sqrt(rows),
          .systematic = std::sqrt(correlation * power / rows),
          .least_systematic = std::sqrt(std::clamp(beyond_chance, 0.0, power) / rows),
          .independent_count = observations.read_count() * (1 - correlation) / (1 + correlation),
          .can_tell = can_tell,
          .is_only_noise =
              can_tell && !is_systematic && misses_only_flat_scans(observations, predicted, relative)};
}

double mean_log_variance(const Weighting& weighting, const Vector& predicted, double least_error) {
  const Observations& observations = weighting.observations();
  const Vector relative = weighting.left_over(predicted).cwiseProduct(Weighting(observations).weights());
  std::vector<double> powers(observations.pool_count()), counts(powers.size());
  for (const Run& run : observations.runs()) {
    powers[run.pool()] += power_in(run, relative);
    counts[run.pool()] += run.numbers();
  }
  double sum = 0;
  for (std::size_t pool = 0; pool < powers.size(); ++pool)
    if (counts[pool] > 0)
      sum += counts[pool] * std::log(powers[pool] / counts[pool] + least_error * least_error);
  return sum / observations.read_count();
}

}  // namespace foucault::fit
