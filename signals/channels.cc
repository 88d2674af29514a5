#include "foucault/signals/channels.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "foucault/signals/channel_name.h"
#include "foucault/signals/corrections.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/scans.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"
#include "foucault/support/spelling.h"

namespace foucault {
namespace {

std::string part_of(const std::string& channel) {
  return contains(channel, ".") ? channel.substr(0, channel.rfind('.')) : "coil";
}

void rename_channels(Signals& signals, std::string_view step) {
  for (std::string& channel : signals.channels)
    channel = fmt::format("{}-{}.{}", part_of(channel), step, channel_symbol(channel));
}

std::size_t channel_or_coil(const Signals& signals, const std::string& name) {
  for (const std::string& channel : {name, name + ".Z", name + ".V"})
    if (const auto found = std::ranges::find(signals.channels, channel); found != signals.channels.end())
      return found - signals.channels.begin();
  throw InputError("{}: there is no coil or channel {}{}", signals.source, excerpt(name),
                   suggestion(name, signals.channels));
}

/// Calls `visit(index)` for the readings of one frequency and channel in all cases.
template <class Visit>
void for_each_reading(const Signals& signals, std::size_t frequency, std::size_t channel, Visit visit) {
  for (std::size_t c = 0; c < signals.cases.size(); ++c)
    for (std::size_t p = 0; p < signals.x_mm.size(); ++p) visit(signals.index(c, frequency, p, channel));
}

/// The main axis of the readings in the impedance plane, as long as their spread, pointing towards larger
/// gaps.
Complex lift_off_direction(const Signals& lift_off, std::size_t frequency, std::size_t channel) {
  std::vector<Complex> points;
  std::vector<double> gaps;
  for_each_reading(lift_off, frequency, channel, [&](std::size_t i) {
    if (!is_known(lift_off.delta[i])) return;
    points.push_back(is_known(lift_off.base[i]) ? whole_reading(lift_off, i) : lift_off.delta[i]);
    const auto& numbers = lift_off.cases[i / lift_off.values_per_case()].numbers;
    gaps.push_back(numbers.contains("probe.lift_off_mm") ? numbers.at("probe.lift_off_mm") : points.size());
  });
  Complex mean = 0;
  for (const Complex point : points) mean += (point - points.front()) / static_cast<double>(points.size());
  Complex squares = 0;  // squaring makes opposite directions add up
  for (const Complex point : points)
    squares += (point - points.front() - mean) * (point - points.front() - mean);
  const Complex axis = std::sqrt(squares);
  double trend = 0;
  for (std::size_t i = 0; i < points.size(); ++i)
    trend += gaps[i] * ((points[i] - points.front() - mean) * std::conj(axis)).real();
  return trend < 0 ? -axis : axis;
}

/// A balanced pair of coils barely sees lift-off, so it takes the angle of the strongest channel of its kind.
std::vector<double> flattening_angles(const Signals& lift_off, std::size_t frequency) {
  std::vector<Complex> directions;
  for (std::size_t channel = 0; channel < lift_off.channels.size(); ++channel)
    directions.push_back(lift_off_direction(lift_off, frequency, channel));
  if (std::ranges::all_of(directions, [](Complex direction) { return direction == 0.0; }))
    throw InputError("{}: nothing changes at {} Hz; lift-off needs readings at two gaps or more",
                     lift_off.source, lift_off.frequencies_hz[frequency]);
  std::vector<double> angles;
  for (std::size_t channel = 0; channel < directions.size(); ++channel) {
    Complex direction = directions[channel];
    for (std::size_t other = 0; other < directions.size(); ++other)
      if (channel_symbol(lift_off.channels[other]) == channel_symbol(lift_off.channels[channel]) &&
          std::abs(directions[other]) > 100 * std::abs(direction))
        direction = directions[other];
    angles.push_back(direction == 0.0 ? 0 : -std::arg(-direction));
  }
  return angles;
}

/// A real 2 x 2 map of the complex plane, as z -> direct z + mirrored conj(z).
struct PlaneMap {
  Complex direct;
  Complex mirrored;
  Complex operator()(Complex z) const { return direct * z + mirrored * std::conj(z); }
};

struct RingFit {
  PlaneMap map;
  double residual_of_peak = 0;
};

/// Frequency 0 is the primary one and 1 the auxiliary.
RingFit fit_ring(const Signals& ring, std::size_t channel) {
  std::vector<std::pair<Complex, Complex>> points;
  for_each_reading(ring, 0, channel, [&](std::size_t i) {
    const Complex auxiliary = ring.delta[i + ring.x_mm.size() * ring.channels.size()];
    if (is_known(ring.delta[i]) && is_known(auxiliary)) points.emplace_back(ring.delta[i], auxiliary);
  });
  double power = 0;
  Complex squares = 0, direct_sum = 0, mirrored_sum = 0;
  for (const auto& [primary, auxiliary] : points) {
    power += std::norm(auxiliary);
    squares += auxiliary * auxiliary;
    direct_sum += primary * std::conj(auxiliary);
    mirrored_sum += primary * auxiliary;
  }
  if (!(power > 0))
    throw InputError("{}: there is no signal of a ring in {}; whole readings need 'import --baseline' first",
                     ring.source, ring.channels[channel]);
  // A ring's trace is nearly a straight line, which leaves the map free across it. The ridge then prefers a
  // plain gain and rotation to a map that would magnify noise.
  const double ridged = power * (1 + 1e-3);
  const double determinant = power * ridged - std::norm(squares);
  RingFit fit{{(direct_sum * ridged - mirrored_sum * std::conj(squares)) / determinant,
               (mirrored_sum * power - direct_sum * squares) / determinant}};
  double peak = 0;
  for (const auto& [primary, auxiliary] : points) {
    peak = std::max(peak, std::abs(primary));
    fit.residual_of_peak = std::max(fit.residual_of_peak, std::abs(primary - fit.map(auxiliary)));
  }
  if (peak > 0) fit.residual_of_peak /= peak;
  return fit;
}

void add_differences(Signals& signals, const ChannelPlan& plan) {
  for (const auto& [first, second] : plan.differences) add_difference(signals, first, second);
}

std::pair<double, double> default_mix(const Signals& signals) {
  if (signals.frequencies_hz.size() != 2)
    throw InputError("{}: it has {} frequencies; name the two to mix with --mix PRIMARY_HZ,AUXILIARY_HZ",
                     signals.source, signals.frequencies_hz.size());
  return {std::ranges::max(signals.frequencies_hz), std::ranges::min(signals.frequencies_hz)};
}

}  // namespace

void add_difference(Signals& signals, const std::string& first, const std::string& second) {
  const std::size_t plus = channel_or_coil(signals, first);
  const std::size_t minus = channel_or_coil(signals, second);
  const std::string plus_name = signals.channels[plus];
  const std::string minus_name = signals.channels[minus];
  const std::string name =
      fmt::format("{}-{}.{}", part_of(plus_name), part_of(minus_name), channel_symbol(plus_name));
  if (plus == minus || channel_symbol(plus_name) != channel_symbol(minus_name))
    throw InputError("{}: a difference needs two channels of one kind, not {} and {}", signals.source,
                     plus_name, minus_name);
  if (std::ranges::count(signals.channels, name) > 0)
    throw InputError("{}: it already has the channel {}", signals.source, name);
  const std::size_t count = signals.channels.size();
  for (std::vector<Complex>* values : {&signals.base, &signals.delta}) {
    std::vector<Complex> widened;
    widened.reserve(values->size() / count * (count + 1));
    for (auto point = values->begin(); point != values->end(); point += count) {
      widened.insert(widened.end(), point, point + count);
      widened.push_back(point[plus] - point[minus]);
    }
    *values = std::move(widened);
  }
  signals.channels.push_back(name);
  signals.history.push_back(fmt::format("difference: {} is {} minus {}", name, plus_name, minus_name));
}

void add_named_differences(Signals& signals, const std::vector<std::string>& wanted) {
  const std::vector<std::string> plain = signals.channels;
  for (const std::string& name : wanted)
    for (const std::string& plus : plain) {
      if (!name.starts_with(part_of(plus) + "-")) continue;
      const std::string minus = name.substr(part_of(plus).size() + 1);
      if (minus != plus && channel_symbol(minus) == channel_symbol(plus) &&
          std::ranges::count(plain, minus) > 0 && std::ranges::count(signals.channels, name) == 0)
        add_difference(signals, plus, minus);
    }
}

void rotate_lift_off_flat(Signals& signals, const Signals& lift_off) {
  const Signals aligned = select_readings(lift_off, signals.frequencies_hz, signals.channels, signals.source);
  std::vector<std::string> turns;
  for (std::size_t f = 0; f < signals.frequencies_hz.size(); ++f) {
    const std::vector<double> angles = flattening_angles(aligned, f);
    for (std::size_t channel = 0; channel < angles.size(); ++channel) {
      const Complex turn = std::polar(1.0, angles[channel]);
      for_each_reading(signals, f, channel, [&](std::size_t i) {
        signals.base[i] *= turn;
        signals.delta[i] *= turn;
      });
      turns.push_back(fmt::format("{} at {:g} Hz by {:+.2f} degrees", signals.channels[channel],
                                  signals.frequencies_hz[f], angles[channel] / degree));
    }
  }
  rename_channels(signals, "rotated");
  signals.history.push_back(fmt::format("rotation that lays the lift-off in {} flat: {}",
                                        source_name(lift_off), fmt::join(turns, "; ")));
}

void mix_frequencies(Signals& signals, const Signals& ring, double primary_hz, double auxiliary_hz) {
  if (same_frequency(primary_hz, auxiliary_hz)) throw InputError("a mix needs two different frequencies");
  const Signals aligned = select_readings(ring, {primary_hz, auxiliary_hz}, signals.channels, "the mix");
  const Signals auxiliary = select_readings(signals, {auxiliary_hz}, signals.channels, "the mix");
  signals = select_readings(signals, {primary_hz}, signals.channels, "the mix");
  std::vector<std::string> results;
  for (std::size_t channel = 0; channel < signals.channels.size(); ++channel) {
    const RingFit fit = fit_ring(aligned, channel);
    for_each_reading(signals, 0, channel, [&](std::size_t i) {
      signals.base[i] -= fit.map(auxiliary.base[i]);
      signals.delta[i] -= fit.map(auxiliary.delta[i]);
    });
    results.push_back(
        fmt::format("{} less ({:.6g}{:+.6g}j) z + ({:.6g}{:+.6g}j) conj z leaves {:.1f} % of the ring",
                    signals.channels[channel], fit.map.direct.real(), fit.map.direct.imag(),
                    fit.map.mirrored.real(), fit.map.mirrored.imag(), 100 * fit.residual_of_peak));
  }
  rename_channels(signals, "mix");
  signals.history.push_back(fmt::format("mix of {:g} Hz with z at {:g} Hz on the ring in {}: {}", primary_hz,
                                        auxiliary_hz, source_name(ring), fmt::join(results, "; ")));
}

void derive_channels(Signals& signals, ChannelPlan plan) {
  if (plan.mix_hz && !plan.ring)
    throw InputError("a mix needs the scan of a support ring; give --ring or --ring-case");
  add_differences(signals, plan);
  if (plan.ring) add_differences(*plan.ring, plan);
  if (plan.lift_off) add_differences(*plan.lift_off, plan);
  // Dropped last, as a difference may need the angle of its coils.
  std::vector<std::size_t> kept;
  for (const std::string& name : plan.kept)
    if (const std::size_t channel = channel_or_coil(signals, name); std::ranges::count(kept, channel) == 0)
      kept.push_back(channel);
  if (plan.ring) {
    const auto [primary_hz, auxiliary_hz] = plan.mix_hz ? *plan.mix_hz : default_mix(signals);
    if (plan.lift_off) mix_frequencies(*plan.lift_off, *plan.ring, primary_hz, auxiliary_hz);
    mix_frequencies(signals, *plan.ring, primary_hz, auxiliary_hz);
  }
  if (plan.lift_off) rotate_lift_off_flat(signals, *plan.lift_off);
  std::vector<std::string> names;
  names.reserve(kept.size());
  for (const std::size_t channel : kept) names.push_back(signals.channels[channel]);
  if (!names.empty()) signals = select_readings(signals, signals.frequencies_hz, names, "--keep");
}

}  // namespace foucault
