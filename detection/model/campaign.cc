#include "foucault/detection/model/campaign.h"

#include <algorithm>
#include <cmath>

#include "foucault/detection/curves/hit_fit.h"
#include "foucault/support/parallel.h"

namespace foucault::detection {
namespace {

/// So many sound scans lie above the threshold, which then gives the false-call rate to a sixth of itself.
constexpr double false_calls_seen = 40;
constexpr double most_readings = 2e8;
constexpr std::size_t readings_per_batch = 1'000'000;
/// Below this probability, hits are false calls as often as not, which no logistic curve describes.
constexpr double lowest_fitted_pod = 0.2;
/// The curve's own form is in doubt, so that no flaw counts as more trials than this, however often it is
/// scanned.
constexpr double most_trials_per_flaw = 5;

}  // namespace

double Responses::threshold(double false_calls) const {
  const auto above = static_cast<std::size_t>(false_calls * static_cast<double>(sound.size()));
  return sound[sound.size() - 1 - std::min(above, sound.size() - 1)];
}

Campaign::Campaign(const Signals& clean, double false_calls, std::uint64_t seed)
    : clean_(clean),
      disturber_(clean),
      scans_per_flaw_(std::clamp<std::size_t>(4000 / clean.cases.size(), 1, 200)),
      sound_scans_(static_cast<std::size_t>(std::max(4000.0, false_calls_seen / false_calls))),
      seed_(seed) {
  const std::size_t scans = scans_per_flaw_ * clean.cases.size() + sound_scans_;
  if (static_cast<double>(scans) * clean.values_per_case() > most_readings)
    throw InputError(
        "{}: {} scans of {} readings are over the limit of {:g}; choose one channel and frequency, scan "
        "fewer positions, or allow more false calls",
        clean.source, scans, clean.values_per_case(), most_readings);
  for (std::size_t frequency = 0; frequency < clean.frequencies_hz.size(); ++frequency)
    for (std::size_t channel = 0; channel < clean.channels.size(); ++channel)
      readers_.emplace_back(clean, frequency, channel);
}

std::vector<Responses> Campaign::run(const MeasurementEffects& effects) const {
  using Defects = inverse::Disturber::Defects;
  const std::size_t flaws = clean_.cases.size();
  const std::size_t batch = std::clamp<std::size_t>(readings_per_batch / clean_.values_per_case(), 1, 1000);
  std::vector<Responses> all(readers_.size(), {std::vector(flaws, std::vector<double>(scans_per_flaw_)),
                                               std::vector<double>(sound_scans_)});
  std::uint64_t batches = 0;
  for (const Defects defects : {Defects::kept, Defects::removed}) {
    const std::size_t count = defects == Defects::kept ? scans_per_flaw_ * flaws : sound_scans_;
    for (std::size_t first = 0; first < count; first += batch) {
      std::vector<std::size_t> originals(std::min(batch, count - first));
      for (std::size_t i = 0; i < originals.size(); ++i) originals[i] = (first + i) % flaws;
      const Signals measured =
          disturber_.measure(originals, effects, Random::mix(seed_) + batches++, defects);
      parallel_for(originals.size(), [&](std::size_t i) {
        for (std::size_t series = 0; series < all.size(); ++series)
          (defects == Defects::kept ? all[series].of_flaws[originals[i]][(first + i) / flaws]
                                    : all[series].sound[first + i]) = readers_[series].response(measured, i);
      });
    }
  }
  for (Responses& responses : all) std::ranges::sort(responses.sound);
  return all;
}

Trials shares_called(Trials flaws, const Responses& responses, double threshold) {
  for (std::size_t i = 0; i < flaws.flawed.size(); ++i) {
    const std::vector<double>& scans = responses.of_flaws[i];
    const auto called = std::ranges::count_if(scans, [&](double response) { return response > threshold; });
    flaws.flawed[i].outcome = static_cast<double>(called) / scans.size();
  }
  return flaws;
}

Trials trials_to_fit(const Trials& shares, Scale scale) {
  const auto with_weight = [](Trials trials, double weight) {
    for (Trial& trial : trials.flawed) trial.weight = weight;
    return trials;
  };
  Trials chosen = with_weight(shares, most_trials_per_flaw);
  HitFit fit(chosen, scale);
  // A steep curve needs its foot, or nothing would fix its place: so many flaws that are found only at times.
  constexpr std::size_t least_between = 5;
  std::vector<double> between;
  for (const Trial& trial : chosen.flawed)
    if (trial.outcome > 0 && trial.outcome < 1) between.push_back(trial.size);
  std::ranges::sort(between, std::greater());
  for (int round = 0; round < 2 && between.size() >= least_between; ++round) {
    Trials upper = with_weight(shares, most_trials_per_flaw);
    std::erase_if(upper.flawed, [&](const Trial& trial) {
      return fit.pod_at(trial.size) < lowest_fitted_pod && trial.size < between[least_between - 1];
    });
    try {
      fit = HitFit(upper, scale);
      chosen = std::move(upper);
    } catch (const NoBound&) {
      break;
    }
  }
  // The shares scatter about the curve as single hits would where the flaws differ, and less where only the
  // scans do.
  double squares = 0, of_single_hits = 0;
  for (const Trial& trial : chosen.flawed) {
    const double pod = fit.pod_at(trial.size);
    squares += std::pow(trial.outcome - pod, 2);
    of_single_hits += pod * (1 - pod);
  }
  return with_weight(chosen, squares > 0 ? std::clamp(of_single_hits / squares, 1.0, most_trials_per_flaw)
                                         : most_trials_per_flaw);
}

}  // namespace foucault::detection
