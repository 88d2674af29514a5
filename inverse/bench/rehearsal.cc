#include "foucault/inverse/bench/rehearsal.h"

#include <algorithm>

#include "foucault/inverse/answer.h"

namespace foucault::inverse {
namespace {

/// Each kind of scan has random draws of its own.
enum class Rehearsed : std::uint64_t { wobble = 1, sound, exemplars };

std::uint64_t seed_of(Rehearsed kind, std::uint64_t seed) {
  return Random::mix(seed) + static_cast<std::uint64_t>(kind);
}

}  // namespace

Rehearsal::Rehearsal(const Signals& clean, Index defect_count, MeasurementEffects effects, std::uint64_t seed)
    : clean_(clean),
      disturber_(clean),
      defect_count_(defect_count),
      effects_(std::move(effects)),
      seed_(seed) {}

std::vector<std::size_t> Rehearsal::spread_over_defects(std::size_t count) const {
  std::vector<std::size_t> originals(count);
  for (std::size_t i = 0; i < count; ++i) originals[i] = i * defect_count_ / count;
  return originals;
}

std::size_t Rehearsal::affordable(std::size_t wanted) const {
  constexpr std::size_t most_values = 1'000'000;
  return std::clamp<std::size_t>(most_values / clean_.values_per_case(), 30, wanted);
}

WobbleFilter Rehearsal::wobble_filter(const ModelInputs& inputs) const {
  learning::Row noise(inputs.series_count());
  for (Index s = 0; s < noise.size(); ++s) {
    const double size = disturber_.size_of(effects_.noise, s / inputs.parts());
    noise[s] = size > 0 ? size : 1;  // a channel that reads nothing
  }
  constexpr Index sample_count = 250;
  const Matrix rows = inputs.rows_of(
      disturber_.measure(spread_over_defects(affordable(sample_count)), {.wobble_mm = effects_.wobble_mm},
                         seed_of(Rehearsed::wobble, seed_), Disturber::Defects::removed));
  Matrix samples(sample_count, noise.size());
  for (Index i = 0; i < sample_count; ++i)
    samples.row(i) =
        inputs.readings_of(rows.row(i % rows.rows())).col(i * inputs.length() / sample_count).transpose();
  return {noise, samples};
}

Matrix Rehearsal::sound_rows(const ModelInputs& inputs) const {
  return inputs.rows_of(disturber_.measure(spread_over_defects(affordable(1000)), effects_,
                                           seed_of(Rehearsed::sound, seed_), Disturber::Defects::removed));
}

Rehearsal::Sample Rehearsal::exemplars(const ModelInputs& inputs, Index count) const {
  MeasurementEffects effects{.gain = effects_.gain,
                             .phase_deg = effects_.phase_deg,
                             .shift_mm = effects_.shift_mm,
                             .probe = effects_.probe};
  effects.probe.shape = 0;
  Sample sample{.originals = spread_over_defects(count)};
  sample.rows =
      inputs.rows_of(disturber_.measure(sample.originals, effects, seed_of(Rehearsed::exemplars, seed_)));
  for (Index i = 0; i < count; ++i) {
    const std::map<std::string, double>& numbers = clean_.cases[sample.originals[i]].numbers;
    sample.rows(i, sample.rows.cols() - 1) =
        numbers.contains(position_target) ? numbers.at(position_target) : not_a_number;
  }
  return sample;
}

}  // namespace foucault::inverse
