#include "foucault/detection/model/costs.h"

#include <algorithm>
#include <cmath>

#include "foucault/detection/curves/hit_fit.h"
#include "foucault/inverse/effects.h"
#include "foucault/support/dense/factorisations.h"
#include "foucault/support/median.h"

namespace foucault::detection {

double a90_of(const Trials& shares, Scale scale) {
  try {
    return HitFit(trials_to_fit(shares, scale), scale).size_at(0.9);
  } catch (const NoBound&) {
    return not_a_number;
  }
}

std::vector<Cost> costs_of_numbers(const std::vector<UncertainNumber>& numbers, const Responses& responses,
                                   const ModelAssistedPod& result) {
  const std::vector<Trial>& flaws = result.trials.flawed;
  std::vector<Standardised> scales;
  scales.reserve(numbers.size());
  for (const UncertainNumber& number : numbers) scales.emplace_back(number.values, Scale::linear);
  const auto count = static_cast<Eigen::Index>(2 + 2 * numbers.size());
  RealRows normal = RealRows::Zero(count, count);
  Eigen::MatrixXd right = Eigen::MatrixXd::Zero(count, 1);
  Eigen::Index used = 0;
  for (std::size_t i = 0; i < flaws.size(); ++i) {
    // A response that is mostly noise says nothing of its flaw, and one far above the threshold decides
    // nothing.
    const double response = median(responses.of_flaws[i]);
    if (response < std::min(2 * responses.threshold(0.5), result.threshold) ||
        flaws[i].size > 3 * result.curve.a90)
      continue;
    std::vector<double> row{1, std::log(flaws[i].size / result.curve.a90)};
    for (std::size_t k = 0; k < numbers.size(); ++k)
      row.insert(row.end(), {scales[k](numbers[k].values[i]), std::pow(scales[k](numbers[k].values[i]), 2)});
    for (Eigen::Index a = 0; a < count; ++a) {
      right(a, 0) += row[a] * std::log(response / result.threshold);
      for (Eigen::Index b = 0; b < count; ++b) normal(a, b) += row[a] * row[b];
    }
    ++used;
  }
  // The ridge serves a number with two values, whose parabola is a line.
  const std::optional<Cholesky> factor = Cholesky::of(std::move(normal), 1e-6);
  if (!factor || used < 2 * count) return {};
  const Eigen::MatrixXd fitted = factor->solve(std::move(right));
  if (!(fitted(1, 0) > 0)) return {};

  std::vector<Cost> costs;
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    const std::vector<double>& values = numbers[k].values;
    // By which it acts like a larger flaw.
    const auto factor_at = [&](double value) {
      const double u = scales[k](value);
      return std::exp((fitted(2 + 2 * k, 0) * u + fitted(3 + 2 * k, 0) * u * u) / fitted(1, 0));
    };
    Trials alike = result.trials;
    for (std::size_t i = 0; i < flaws.size(); ++i) alike.flawed[i].size *= factor_at(values[i]);
    const auto [worst, best] = std::ranges::minmax(values, {}, factor_at);
    // Where this number alone blurred the edge, hits and misses now part cleanly.
    double a90 = a90_of(alike, result.size_scale);
    for (const Trial& trial : std::isnan(a90) ? alike.flawed : std::vector<Trial>())
      if (trial.outcome < 0.9) a90 = std::fmax(a90, trial.size);
    if (!std::isnan(a90))
      costs.push_back({numbers[k].name, a90 / factor_at(best), best, worst, a90 / factor_at(worst)});
  }
  return costs;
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
