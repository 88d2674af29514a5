#include "foucault/inverse/bench/disturber.h"

#include <algorithm>
#include <array>

#include "foucault/inverse/answer.h"
#include "foucault/inverse/bench/stance.h"
#include "foucault/inverse/conform.h"
#include "foucault/signals/corrections.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/signals/processing/scans.h"
#include "foucault/support/median.h"
#include "foucault/support/parallel.h"

namespace foucault::inverse {
namespace {

/// A signal falls with the gap as exp(−4 gap / width): both follow the coil's radius.
constexpr double decay_per_width = 4;
/// Stands in where no scan shows a width: that of a coil some 6 mm across.
constexpr double usual_width_mm = 8;
/// The share of a whole reading that the metal causes, with a probe at a usual gap.
constexpr double usual_coupling = 0.25;

/// An effect that is absent draws nothing, so that it leaves the others' draws as they are.
double draw(double spread, Random& random) { return spread > 0 ? spread * random.normal() : 0; }

Complex draw_parts(double spread, Random& random) {
  return spread > 0 ? spread * Complex{random.normal(), random.normal()} : Complex();
}

/// A spline through normal draws `spacing` apart. Each part has a standard deviation of about 1.
std::vector<Complex> smooth_noise(const std::vector<double>& places, double spacing, Random& random) {
  const auto [low, high] = std::ranges::minmax(places);
  std::vector<double> knots{low - spacing * (1 + random.uniform())};
  while (knots.back() < high + spacing) knots.push_back(knots.back() + spacing);
  std::vector<Complex> values(knots.size());
  for (Complex& value : values) value = draw_parts(1, random);
  return interpolate(knots, values, places);
}

/// Where the probe really stood along one axis. A probe that is too large sees all nearer to the defect.
std::vector<double> true_places(std::vector<double> places, double centre, double size_error,
                                const MeasurementEffects& effects, Random& random) {
  if (effects.shift_mm == 0 && effects.jitter_mm == 0 && size_error == 0) return places;
  const double shift = effects.shift_mm * random.normal();
  for (double& place : places)
    place = place + shift + effects.jitter_mm * random.normal() - size_error * (place - centre);
  return places;
}

double number_or(const CaseInfo& info, const std::string& name, double otherwise) {
  const auto found = info.numbers.find(name);
  return found != info.numbers.end() && std::isfinite(found->second) ? found->second : otherwise;
}

}  // namespace

double in_unit_of(const ChannelInfo& channel, const Disturbance& disturbance) {
  if (is_impedance(channel)) return disturbance.ohm;
  if (channel.quantity == ChannelInfo::Quantity::current) return 0;
  return channel.quantity == ChannelInfo::Quantity::voltage ? disturbance.volt : disturbance.tesla;
}

/// What all channels and frequencies of one scan share.
struct Disturber::ScanErrors {
  const MeasurementEffects& effects;
  double size = 0;
  std::vector<double> true_x;
  std::vector<double> true_z;
  double lift_off_mm = 0;
  std::vector<double> wobble_mm;
  std::vector<Complex> tilts;  ///< Its real parts, at each position.
  std::vector<Complex> eccentricities_mm;
  Complex factor = 1;
  double noise_level = 1;
  std::vector<std::size_t> missing;
};

Disturber::Disturber(const Signals& clean) : clean_(clean), is_whole_(is_absolute(clean)) {
  const std::vector<double>& x = clean.x_mm;
  for (auto& [z, places] : group_positions(clean.z_mm, x.size())) along_x_.push_back(std::move(places));
  if (!clean.z_mm.empty())
    for (auto& [at, places] : group_positions(x, x.size())) along_z_.push_back(std::move(places));
  std::vector<double> steps;
  for (std::size_t p = 1; p < x.size(); ++p)
    steps.push_back(std::hypot(x[p] - x[p - 1], clean.z_mm.empty() ? 0 : clean.z_mm[p] - clean.z_mm[p - 1]));
  step_mm_ = steps.empty() ? 0 : median(steps);
  if (step_mm_ == 0) step_mm_ = usual_width_mm;
  for (std::size_t p = 0; p < x.size(); ++p) path_mm_.push_back(step_mm_ * static_cast<double>(p));
  const double widest = widest_step(x);
  for (std::size_t p = 1; clean.z_mm.empty() && p + 1 < x.size(); ++p)
    if (steps[p - 1] + steps[p] <= widest && (x[p] - x[p - 1]) * (x[p + 1] - x[p]) > 0)
      bridgeable_.push_back(p);
  for (std::size_t f = 0; f < clean.samples().size(); ++f)
    for (std::size_t c = 0; c < clean.channels.size(); ++c) series_.push_back(survey(f, c));
  // One amplifier reads all of a trace, so its noise does not fade as far as a decay does.
  constexpr double faintest_of_trace = 0.03;  // a careful bench then has noise of 1e-4 of the peak
  std::vector<double> peaks(clean.is_over_time() ? clean.channels.size() : 0);
  for (std::size_t i = 0; i < series_.size() && !peaks.empty(); ++i)
    peaks[series_[i].channel] = std::max(peaks[series_[i].channel], series_[i].usual_peak);
  for (std::size_t i = 0; i < series_.size() && !peaks.empty(); ++i)
    series_[i].usual_peak = std::max(series_[i].usual_peak, faintest_of_trace * peaks[series_[i].channel]);
}

Disturber::Series Disturber::survey(std::size_t frequency, std::size_t channel) const {
  Series series{.frequency = frequency, .channel = channel, .width_mm = usual_width_mm};
  std::vector<double> peaks;
  std::vector<double> counts;  // of the positions that hold a scan's power
  for (std::size_t scan = 0; scan < clean_.cases.size(); ++scan) {
    if (clean_.cases[scan].is_test) continue;
    if (!series.usual_slope) series.usual_slope = clean_.series_info(scan, frequency, channel).lift_off_slope;
    double peak = 0;
    double power = 0;
    double power_squared = 0;
    for (const Complex value : scan_values(clean_, scan, frequency, channel, !is_whole_)) {
      if (!is_known(value)) continue;
      peak = std::max(peak, std::norm(value));
      power += std::norm(value);
      power_squared += std::norm(value) * std::norm(value);
    }
    if (peak > 0) peaks.push_back(std::sqrt(peak));
    if (power_squared > 0) counts.push_back(power * power / power_squared);
  }
  if (!peaks.empty()) series.usual_peak = median(peaks);
  if (!counts.empty() && !is_whole_)
    series.width_mm = step_mm_ * (clean_.z_mm.empty() ? median(counts) : std::sqrt(median(counts)));
  return series;
}

double Disturber::size_of(const Disturbance& disturbance, std::size_t pair) const {
  return in_unit_of(clean_.channels[series_[pair].channel], disturbance) +
         disturbance.of_peak * series_[pair].usual_peak;
}

bool Disturber::knows_lift_off() const {
  return std::ranges::all_of(series_, [](const Series& series) { return series.usual_slope.has_value(); });
}

Disturber::ScanErrors Disturber::draw_errors(const CaseInfo& info, const MeasurementEffects& effects,
                                             Random& random) const {
  ScanErrors errors{.effects = effects, .size = draw(effects.probe.size, random)};
  const double stretch = is_whole_ ? 0 : errors.size;
  const double middle = (clean_.x_mm.front() + clean_.x_mm.back()) / 2;
  errors.true_x =
      true_places(clean_.x_mm, number_or(info, position_target, middle), stretch, effects, random);
  if (!clean_.z_mm.empty())
    errors.true_z =
        true_places(clean_.z_mm, (clean_.z_mm.front() + clean_.z_mm.back()) / 2, stretch, effects, random);
  errors.lift_off_mm = draw(effects.probe.lift_off_mm, random);
  errors.factor = 1 + draw(effects.probe.gain, random);
  errors.factor *= std::polar(1.0, draw(effects.probe.phase_deg * degree, random));

  // Benches differ, and so do their days: a model must know quiet scans as well as rough ones.
  if (effects.bench == bench_names[static_cast<int>(Bench::careful)])
    errors.noise_level = std::abs(random.normal());
  errors.wobble_mm.resize(path_mm_.size());
  if (const double level = draw(effects.wobble_mm, random); level != 0) {
    const double spacing = random.log_uniform(step_mm_, std::max(step_mm_, path_mm_.back() / 2));
    const std::vector<Complex> wobble = smooth_noise(path_mm_, spacing, random);
    for (std::size_t p = 0; p < wobble.size(); ++p) errors.wobble_mm[p] = level * wobble[p].real();
  }
  for (const std::size_t p : bridgeable_)
    if (effects.missing_share > 0 && random.uniform() < effects.missing_share) errors.missing.push_back(p);
  // A hand or a centring device lets the probe stray more slowly than a rough surface lifts it.
  const auto straying = [&](double spread) {
    std::vector<Complex> values(path_mm_.size());
    if (spread == 0) return values;
    values =
        smooth_noise(path_mm_, random.log_uniform(0.1, 2) * std::max(path_mm_.back(), 10 * step_mm_), random);
    for (Complex& value : values) value *= spread;
    return values;
  };
  if (effects.tilt_deg > 0 || effects.eccentricity_mm > 0) {
    errors.tilts = straying(effects.tilt_deg * degree);
    errors.eccentricities_mm = straying(effects.eccentricity_mm / std::numbers::sqrt2);
  }
  return errors;
}

std::vector<Complex> Disturber::displaced(std::vector<Complex> values, const ScanErrors& errors) const {
  const auto move_along = [&](const Lines& lines, const std::vector<double>& meant,
                              const std::vector<double>& real) {
    if (real == meant) return;
    for (const std::vector<std::size_t>& line : lines) {
      std::vector<double> from;
      std::vector<double> to;
      std::vector<Complex> own;
      for (const std::size_t p : line) {
        from.push_back(meant[p]);
        own.push_back(values[p]);
      }
      const auto [low, high] = std::ranges::minmax(from);  // nothing is known beyond the scan
      to.reserve(line.size());
      for (const std::size_t p : line) to.push_back(std::clamp(real[p], low, high));
      own = interpolate(from, own, to);
      for (std::size_t i = 0; i < line.size(); ++i) values[line[i]] = own[i];
    }
  };
  move_along(along_x_, clean_.x_mm, errors.true_x);
  move_along(along_z_, clean_.z_mm, errors.true_z);
  return values;
}

std::vector<Complex> Disturber::at_true_places(std::size_t original, const Series& series,
                                               const ScanErrors& errors, Defects defects) const {
  std::vector<Complex> values(clean_.x_mm.size());
  if (defects == Defects::kept)
    values = displaced(scan_values(clean_, original, series.frequency, series.channel, !is_whole_), errors);
  if (is_whole_ || clean_.cases[original].origin != Origin::simulated) return values;
  // A feature of the sound specimen no longer cancels against a reference that was taken elsewhere.
  std::vector<Complex> base(values.size());
  for (std::size_t p = 0; p < base.size(); ++p)
    base[p] = clean_.base[clean_.index(original, series.frequency, p, series.channel)];
  if (!std::ranges::all_of(base, is_known) || std::ranges::count(base, base[0]) == std::ssize(base))
    return values;
  const std::vector<Complex> moved = displaced(base, errors);
  for (std::size_t p = 0; p < base.size(); ++p) values[p] += moved[p] - base[p];
  return values;
}

// Induction depends on frequency times size squared, so the neighbouring frequencies show what size does.
Complex Disturber::change_with_size(std::size_t original, const Series& series, std::size_t position) const {
  if (clean_.is_over_time()) return 0;
  const std::vector<double>& frequencies = clean_.frequencies_hz;
  const std::size_t below = std::max<std::size_t>(series.frequency, 1) - 1;
  const std::size_t above = std::min(series.frequency + 1, frequencies.size() - 1);
  if (frequencies[below] == frequencies[above] ||
      frequencies[below] * frequencies[series.frequency] * frequencies[above] == 0)
    return 0;
  const bool grows_with_frequency = !clean_.channels[series.channel].is_field();
  const auto reading = [&](std::size_t f) {
    return clean_.base[clean_.index(original, f, position, series.channel)] *
           (grows_with_frequency ? frequencies[series.frequency] / frequencies[f] : 1);
  };
  return 2.0 * (reading(above) - reading(below)) / std::log(frequencies[above] / frequencies[below]);
}

Complex Disturber::lift_off_slope(std::size_t original, const Series& series, Random& random) const {
  if (series.usual_slope)
    return clean_.series_info(original, series.frequency, series.channel)
        .lift_off_slope.value_or(*series.usual_slope);
  // The base tells the slope's size, roughly, and nothing of its direction.
  const Complex base = clean_.base[clean_.index(original, series.frequency, 0, series.channel)];
  return (is_known(base) ? base : 0) *
         std::polar(usual_coupling * decay_per_width / series.width_mm, random.uniform(0, 2 * pi));
}

void Disturber::add_probe_errors(std::vector<Complex>& values, std::size_t original, const Series& series,
                                 const ScanErrors& errors, Random& random) const {
  if (errors.effects.wobble_mm == 0 && errors.effects.probe == WrongProbe()) return;
  if (const double shape = errors.effects.probe.shape; shape > 0) {
    const double peak =
        std::abs(std::ranges::max(values, {}, [](Complex value) { return std::norm(value); }));
    const std::vector<Complex> error =
        smooth_noise(clean_.x_mm, std::max(series.width_mm / 1.5, step_mm_), random);
    // It fades where the signal does, but less quickly, as a real signal's nulls are filled in.
    for (std::size_t p = 0; p < values.size(); ++p)
      values[p] += shape * std::sqrt(peak * std::sqrt(std::norm(values[p]))) * error[p];
  }
  const Complex slope = lift_off_slope(original, series, random);
  for (std::size_t p = 0; p < values.size(); ++p) {
    const double gap = errors.lift_off_mm + errors.wobble_mm[p];
    if (is_whole_)
      values[p] += slope * gap + errors.size * change_with_size(original, series, p);
    else  // the reference takes out what the mean gap does to the base
      values[p] =
          values[p] * std::exp(-decay_per_width * gap / series.width_mm) + slope * errors.wobble_mm[p];
    values[p] *= errors.factor;
  }
}

void Disturber::add_stance_errors(std::vector<Complex>& values, std::size_t original, const Series& series,
                                  const ScanErrors& errors, const Stance& stance, Random& random) const {
  const Complex slope = lift_off_slope(original, series, random);
  std::vector<Stance::Gaps> gaps;
  double referred_mm = 0;  // the reference takes out what the mean gap does to the base
  for (std::size_t p = 0; p < values.size(); ++p) {
    gaps.push_back(stance.gaps(series.channel, errors.tilts[p].real(), errors.eccentricities_mm[p]));
    referred_mm += is_whole_ ? 0 : gaps.back().over_sound_mm / static_cast<double>(values.size());
  }
  for (std::size_t p = 0; p < values.size(); ++p) {
    if (!is_whole_) values[p] *= std::exp(-decay_per_width * gaps[p].at_defect_mm / series.width_mm);
    values[p] += slope * (gaps[p].over_sound_mm - referred_mm);
  }
}

void Disturber::add_instrument_errors(std::vector<Complex>& values, std::size_t pair,
                                      const ScanErrors& errors, Random& random) const {
  const MeasurementEffects& effects = errors.effects;
  const double gain = 1 + effects.gain * random.normal();
  const Complex factor = gain * std::polar(1.0, effects.phase_deg * degree * random.normal());
  const Complex offset = draw_parts(size_of(effects.offset, pair), random);
  const Complex drift = draw_parts(size_of(effects.drift, pair), random);
  const double noise = errors.noise_level * size_of(effects.noise, pair);
  for (std::size_t p = 0; p < values.size(); ++p) {
    const double progress = values.size() > 1 ? static_cast<double>(p) / (values.size() - 1) : 0;
    values[p] = factor * values[p] + offset + progress * drift + draw_parts(noise, random);
  }
  if (errors.missing.empty()) return;
  for (const std::size_t p : errors.missing) values[p] = not_read;
  values = interpolate(clean_.x_mm, values, clean_.x_mm);
}

Signals Disturber::measure(const std::vector<std::size_t>& originals, const MeasurementEffects& effects,
                           std::uint64_t seed, Defects defects) const {
  Signals measured = select_cases(clean_, originals);
  // Test cases have streams of their own, so that adding one changes no training case.
  std::vector<std::size_t> streams;
  std::array<std::size_t, 2> counts{};
  for (const CaseInfo& info : measured.cases) streams.push_back(2 * counts[info.is_test]++ + info.is_test);
  std::vector<Complex>& readings = is_whole_ ? measured.base : measured.delta;
  std::optional<Stance> stance;
  if (effects.tilt_deg > 0 || effects.eccentricity_mm > 0) stance.emplace(clean_, effects);
  parallel_for(originals.size(), [&](std::size_t scan) {
    Random random(seed ^ 0x6566666563747300, streams[scan]);
    const ScanErrors errors = draw_errors(measured.cases[scan], effects, random);
    for (std::size_t pair = 0; pair < series_.size(); ++pair) {
      const Series& series = series_[pair];
      std::vector<Complex> values = at_true_places(originals[scan], series, errors, defects);
      if (stance) add_stance_errors(values, originals[scan], series, errors, *stance, random);
      add_probe_errors(values, originals[scan], series, errors, random);
      add_instrument_errors(values, pair, errors, random);
      for (std::size_t p = 0; p < values.size(); ++p)
        readings[measured.index(scan, series.frequency, p, series.channel)] =
            clean_.channels[series.channel].read_part(values[p]);
    }
  });
  return measured;
}

}  // namespace foucault::inverse
