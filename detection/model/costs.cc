#include "foucault/detection/model/costs.h"

#include <algorithm>
#include <cmath>

#include "foucault/detection/curves/hit_fit.h"
#include "foucault/inverse/effects.h"

namespace foucault::detection {

double a90_of(const Trials& shares, Scale scale) {
  try {
    return HitFit(trials_to_fit(shares, scale), scale).size_at(0.9);
  } catch (const NoBound&) {
    return not_a_number;
  }
}

std::optional<Cost> cost_of_number(const std::string& name, const std::vector<double>& values,
                                   const ModelAssistedPod& result) {
  std::vector<double> sorted;
  std::ranges::copy_if(values, std::back_inserter(sorted), [](double value) { return std::isfinite(value); });
  std::ranges::sort(sorted);
  if (sorted.size() < values.size() || sorted.front() == sorted.back()) return std::nullopt;
  const Standardised number(sorted, Scale::linear),
      size = standardised_sizes(result.trials, result.size_scale);
  const double smallest =
      std::ranges::min(trials_to_fit(result.trials, result.size_scale).flawed, {}, &Trial::size).size;
  std::vector<Term> terms;
  for (std::size_t i = 0; i < values.size(); ++i)
    if (const Trial& trial = result.trials.flawed[i]; trial.size >= smallest)
      add_hit_terms(terms, trial, {1, size(trial.size), number(values[i]), std::pow(number(values[i]), 2)});
  // The square finds a best value inside the range, as for a crack's angle, and must earn its place.
  constexpr double telling_gain = 1;
  std::optional<Maximum> best = maximise(terms, 3, {});
  if (auto bent = maximise(terms, 4, {});
      bent && best && bent->log_likelihood > best->log_likelihood + telling_gain)
    best = std::move(bent);
  if (!best || best->parameters[1] <= 0) return std::nullopt;

  const auto a90_at = [&, &fitted = best->parameters](double value) {
    const double u = number(value);
    return size.original((std::log(9) - fitted[0] - fitted[2] * u - fitted[3] * u * u) / fitted[1]);
  };
  const auto [easiest, hardest] = std::ranges::minmax(sorted, {}, a90_at);
  return Cost{name, a90_at(easiest), easiest, hardest, a90_at(hardest)};
}

std::vector<Cost> costs_of_effects(const Campaign& campaign, MeasurementEffects effects,
                                   const ModelAssistedPod& result, const Progress& progress) {
  std::vector<std::pair<std::string, double*>> sizes;
  inverse::for_each_size(effects, [&](const std::string& name, double& size) {
    if (size > 0) sizes.emplace_back(name, &size);
  });
  std::vector<Cost> costs;
  std::size_t done = 0;
  for (const auto& [name, size] : sizes) {
    // At exactly 0 it would draw no random numbers, and so change the draws of all other effects.
    const double stated = std::exchange(*size, *size * 1e-9);
    const Responses responses = campaign.run(effects).front();
    *size = stated;
    const double a90 = a90_of(
        shares_called(result.trials, responses, responses.threshold(result.false_calls)), result.size_scale);
    // With no curve left, even the smallest flaws are found.
    const double smallest = std::ranges::min(result.trials.flawed, {}, &Trial::size).size;
    costs.push_back({name, std::fmax(a90, std::min(smallest, result.curve.a90))});
    progress.advance("weighing the effects", ++done, sizes.size());
  }
  return costs;
}

}  // namespace foucault::detection
