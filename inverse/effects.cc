#include "foucault/inverse/effects.h"

#include <algorithm>

#include "foucault/learning/selection/calibration.h"
#include "foucault/signals/corrections.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/signals/processing/scans.h"
#include "foucault/support/error.h"
#include "foucault/support/parallel.h"
#include "foucault/support/random.h"

namespace foucault::inverse {
namespace {

constexpr std::size_t max_disturbed_values = 40'000'000;

/// Draws the measurements of one channel at one frequency.
class DisturbedChannel {
 public:
  DisturbedChannel(const Signals& clean, const MeasurementEffects& effects, std::size_t frequency,
                   std::size_t channel)
      : clean_(clean), effects_(effects), frequency_(frequency), channel_(channel) {
    std::vector<double> peaks;
    for (std::size_t scan = 0; scan < clean.cases.size(); ++scan) {
      double peak = 0;
      for (const Complex value : scan_values(clean, scan, frequency, channel, !is_whole_))
        peak = std::max(peak, std::norm(value));
      if (peak > 0 && !clean.cases[scan].is_test) peaks.push_back(std::sqrt(peak));
    }
    usual_peak_ = peaks.empty() ? 0 : learning::conformal_bound(peaks, 0.5);
  }

  void measure(std::size_t original, const std::vector<double>& true_x, Random& random, Signals& measured,
               std::size_t scan) const {
    const auto draw = [&](const Disturbance& disturbance) {
      const double spread = size_of(disturbance);
      return spread > 0 ? spread * Complex{random.normal(), random.normal()} : Complex();
    };
    std::vector<Complex> series = scan_values(clean_, original, frequency_, channel_, !is_whole_);
    if (true_x != clean_.x_mm) series = interpolate(clean_.x_mm, series, true_x);
    const double gain = 1 + effects_.gain * random.normal();
    const Complex factor = gain * std::polar(1.0, effects_.phase_deg * degree * random.normal());
    const Complex offset = draw(effects_.offset);
    const Complex drift = draw(effects_.drift);
    for (std::size_t p = 0; p < series.size(); ++p) {
      const double progress = series.size() > 1 ? static_cast<double>(p) / (series.size() - 1) : 0;
      (is_whole_ ? measured.base : measured.delta)[measured.index(scan, frequency_, p, channel_)] =
          factor * series[p] + offset + progress * drift + draw(effects_.noise);
    }
  }

 private:
  [[nodiscard]] double size_of(const Disturbance& disturbance) const {
    return disturbance.*unit_ + disturbance.of_peak * usual_peak_;
  }

  const Signals& clean_;
  const MeasurementEffects& effects_;
  std::size_t frequency_;
  std::size_t channel_;
  bool is_whole_ = is_absolute(clean_);
  double Disturbance::*unit_ = clean_.channels[channel_].base_unit() == "Ω"   ? &Disturbance::ohm
                               : clean_.channels[channel_].base_unit() == "V" ? &Disturbance::volt
                                                                              : &Disturbance::tesla;
  double usual_peak_ = 0;
};

/// Where the probe really stood. It stays within the scan, beyond which nothing is known.
std::vector<double> true_positions(std::vector<double> x_mm, const MeasurementEffects& effects,
                                   Random& random) {
  if (effects.shift_mm == 0 && effects.jitter_mm == 0) return x_mm;
  const auto [low, high] = std::ranges::minmax(x_mm);
  const double shift = effects.shift_mm * random.normal();
  for (double& x : x_mm) x = std::clamp(x + shift + effects.jitter_mm * random.normal(), low, high);
  return x_mm;
}

}  // namespace

Signals with_effects(Signals signals, const MeasurementEffects& effects, std::uint64_t seed) {
  if (describe(effects).empty()) return signals;
  if (!signals.z_mm.empty() && effects.shift_mm + effects.jitter_mm > 0)
    throw InputError("{}: shift_mm and jitter_mm apply to line scans, and this is a raster", signals.source);
  if (effects.repeats > 1 && signals.delta.size() * effects.repeats > max_disturbed_values)
    throw InputError("{}: {} repeats of {} readings exceed the limit of {}; use fewer repeats",
                     signals.source, effects.repeats, signals.delta.size(), max_disturbed_values);

  std::vector<std::size_t> originals;
  for (std::size_t i = 0; i < signals.cases.size(); ++i)
    originals.insert(originals.end(), signals.cases[i].is_test ? 1 : effects.repeats, i);
  Signals measured = select_cases(signals, originals);
  for (std::size_t i = 0, repeat = 0; i < originals.size() && effects.repeats > 1; ++i) {
    CaseInfo& info = measured.cases[i];
    repeat = i > 0 && originals[i] == originals[i - 1] ? repeat + 1 : 1;
    if (info.group.empty()) info.group_kind = GroupKind::partial;
    if (info.group.empty()) info.group = info.name;
    if (!info.is_test) info.name += fmt::format("/{}", repeat);
  }

  std::vector<DisturbedChannel> channels;
  for (std::size_t f = 0; f < signals.frequencies_hz.size(); ++f)
    for (std::size_t c = 0; c < signals.channels.size(); ++c) channels.emplace_back(signals, effects, f, c);
  // Test cases have streams of their own, so that adding one changes no training case.
  std::vector<std::size_t> streams;
  std::size_t counts[2] = {};
  for (const CaseInfo& info : measured.cases) streams.push_back(2 * counts[info.is_test]++ + info.is_test);
  parallel_for(originals.size(), [&](std::size_t scan) {
    Random random(seed ^ 0x6566666563747300, streams[scan]);
    const std::vector<double> true_x = true_positions(signals.x_mm, effects, random);
    for (const DisturbedChannel& channel : channels)
      channel.measure(originals[scan], true_x, random, measured, scan);
  });
  measured.history.push_back("measurement effects: " + describe(effects));
  return measured;
}

std::string describe(MeasurementEffects effects) {
  std::string text = effects.repeats > 1 ? fmt::format("repeats = {}", effects.repeats) : "";
  for (const Key& key : keys_of(effects))
    if (double* const* value = std::get_if<double*>(&key.target); value != nullptr && **value > 0)
      text += fmt::format("{}{} = {:g}", text.empty() ? "" : ", ", key.name, **value);
  return text;
}

}  // namespace foucault::inverse
