#include "foucault/signals/channels.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "foucault/signals/corrections.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/lift_off_angles.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/scans.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"
#include "foucault/support/spelling.h"

namespace foucault {
namespace {

std::size_t channel_or_coil(const Signals& signals, const std::string& name) {
  const std::vector<std::string> names = names_of(signals.channels);
  for (const std::string& channel : {name, name + ".Z", name + ".V"})
    if (const auto found = std::ranges::find(names, channel); found != names.end())
      return found - names.begin();
  throw InputError("{}: there is no coil or channel {}{}", signals.source, excerpt(name),
                   suggestion(name, names));
}

void require_phasors(const Signals& signals, std::string_view step) {
  require_frequencies(signals, step);
  for (const ChannelInfo& channel : signals.channels)
    if (channel.parts != ChannelInfo::Parts::both)
      throw InputError("{}: only one part of {} was read, and {} needs both", signals.source, channel.name,
                       step);
}

bool are_of_one_kind(const ChannelInfo& a, const ChannelInfo& b) {
  return a.quantity == b.quantity && a.parts == b.parts && a.carrier_hz == b.carrier_hz;
}

/// Calls `visit(index)` for the readings of one frequency and channel in all cases.
template <class Visit>
void for_each_reading(const Signals& signals, std::size_t frequency, std::size_t channel, Visit visit) {
  for (std::size_t c = 0; c < signals.cases.size(); ++c)
    for (std::size_t p = 0; p < signals.x_mm.size(); ++p) visit(signals.index(c, frequency, p, channel));
}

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
                     ring.source, ring.channels[channel].name);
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
  require_frequencies(signals, "the mix");
  if (signals.frequencies_hz.size() != 2)
    throw InputError("{}: it has {} frequencies; name the two to mix with --mix PRIMARY_HZ,AUXILIARY_HZ",
                     signals.source, signals.frequencies_hz.size());
  return {std::ranges::max(signals.frequencies_hz), std::ranges::min(signals.frequencies_hz)};
}

}  // namespace

void add_difference(Signals& signals, const std::string& first, const std::string& second) {
  const std::size_t plus = channel_or_coil(signals, first);
  const std::size_t minus = channel_or_coil(signals, second);
  const ChannelInfo difference = difference_of(signals.channels[plus], signals.channels[minus]);
  if (plus == minus || !are_of_one_kind(signals.channels[plus], signals.channels[minus]))
    throw InputError("{}: a difference needs two channels of one kind, not {} and {}", signals.source,
                     difference.plus, difference.minus);
  if (std::ranges::count(signals.channels, difference.name, &ChannelInfo::name) > 0)
    throw InputError("{}: it already has the channel {}", signals.source, difference.name);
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
  signals.channels.push_back(difference);
  for (std::size_t c = 0; c < signals.cases.size(); ++c)
    for (std::size_t s = 0; s < signals.samples().size(); ++s) {
      const auto lead = signals.series_info(c, s, plus).lift_off_slope;
      const auto trail = signals.series_info(c, s, minus).lift_off_slope;
      if (lead && trail)
        signals.cases[c].series[signals.series_key(s, count)].lift_off_slope = *lead - *trail;
    }
  signals.history.push_back(
      fmt::format("difference: {} is {} minus {}", difference.name, difference.plus, difference.minus));
}

void add_named_differences(Signals& signals, const std::vector<std::string>& wanted) {
  const std::vector<ChannelInfo> held = signals.channels;
  for (const std::string& name : wanted) {
    const auto is_missing = [&] {
      return std::ranges::count(signals.channels, name, &ChannelInfo::name) == 0;
    };
    if (!is_missing()) continue;
    for (const ChannelInfo& plus : held)
      for (const ChannelInfo& minus : held)
        if (&plus != &minus && are_of_one_kind(plus, minus) && difference_of(plus, minus).name == name &&
            is_missing())
          add_difference(signals, plus.name, minus.name);
  }
}

void rotate_lift_off_flat(Signals& signals, const Signals& lift_off) {
  require_phasors(signals, "a rotation");
  const Signals aligned = select_readings(lift_off, signals.frequencies_hz, signals.channels, signals.source);
  require_phasors(aligned, "a rotation");
  LiftOffAngles lift_off_angles(aligned);
  const std::size_t channels = signals.channels.size();
  std::vector<ChannelInfo> rotated(channels);
  std::ranges::transform(signals.channels, rotated.begin(), rotation_of);
  std::set<const std::vector<double>*> probes;
  std::vector<std::string> steps;
  for (std::size_t c = 0; c < signals.cases.size(); ++c) {
    const std::vector<double>& angles = lift_off_angles.of_case(signals, c);
    const bool is_new_probe = probes.insert(&angles).second;
    decltype(CaseInfo::series) series;
    std::vector<std::string> turns;
    for (std::size_t pair = 0; pair < angles.size(); ++pair) {
      const std::size_t f = pair / channels, channel = pair % channels;
      const Complex turn = std::polar(1.0, angles[pair]);
      for (std::size_t p = 0; p < signals.x_mm.size(); ++p) {
        signals.base[signals.index(c, f, p, channel)] *= turn;
        signals.delta[signals.index(c, f, p, channel)] *= turn;
      }
      series[{rotated[channel].name, signals.frequencies_hz[f]}] =
          signals.series_info(c, f, channel).rotated(angles[pair]);
      if (is_new_probe)
        turns.push_back(fmt::format("{} at {:g} Hz by {:+.2f} degrees", signals.channels[channel].name,
                                    signals.frequencies_hz[f], angles[pair] / degree));
    }
    signals.cases[c].series = std::move(series);
    if (is_new_probe)
      add_steps(steps, {fmt::format("rotation that lays the lift-off in {} flat{}: {}", source_name(lift_off),
                                    c == 0 ? "" : " for cases like " + excerpt(signals.cases[c].name),
                                    fmt::join(turns, "; "))});
  }
  signals.channels = std::move(rotated);
  signals.history.insert(signals.history.end(), steps.begin(), steps.end());
}

void mix_frequencies(Signals& signals, const Signals& ring, double primary_hz, double auxiliary_hz) {
  if (same_frequency(primary_hz, auxiliary_hz)) throw InputError("a mix needs two different frequencies");
  const Signals aligned = select_readings(ring, {primary_hz, auxiliary_hz}, signals.channels, "the mix");
  require_phasors(signals, "the mix");
  require_phasors(aligned, "the mix");
  const Signals auxiliary = select_readings(signals, {auxiliary_hz}, signals.channels, "the mix");
  signals = select_readings(signals, {primary_hz}, signals.channels, "the mix");
  std::vector<std::string> results;
  std::vector<decltype(CaseInfo::series)> series(signals.cases.size());
  for (std::size_t channel = 0; channel < signals.channels.size(); ++channel) {
    const RingFit fit = fit_ring(aligned, channel);
    for_each_reading(signals, 0, channel, [&](std::size_t i) {
      signals.base[i] -= fit.map(auxiliary.base[i]);
      signals.delta[i] -= fit.map(auxiliary.delta[i]);
    });
    results.push_back(
        fmt::format("{} less ({:.6g}{:+.6g}j) z + ({:.6g}{:+.6g}j) conj z leaves {:.1f} % of the ring",
                    signals.channels[channel].name, fit.map.direct.real(), fit.map.direct.imag(),
                    fit.map.mirrored.real(), fit.map.mirrored.imag(), 100 * fit.residual_of_peak));
    const ChannelInfo mixed = mix_of(signals.channels[channel], auxiliary_hz);
    for (std::size_t c = 0; c < signals.cases.size(); ++c)
      series[c][{mixed.name, primary_hz}] =
          signals.series_info(c, 0, channel).mixed(fit.map, auxiliary.series_info(c, 0, channel));
    signals.channels[channel] = mixed;
  }
  for (std::size_t c = 0; c < signals.cases.size(); ++c) signals.cases[c].series = std::move(series[c]);
  signals.history.push_back(fmt::format("mix of {:g} Hz with z at {:g} Hz on the ring in {}: {}", primary_hz,
                                        auxiliary_hz, source_name(ring), fmt::join(results, "; ")));
}

Signals plain_sources(const Signals& derived) {
  Signals plain = select_cases(derived, {});
  plain.channels.clear();
  for (const ChannelInfo& channel : derived.channels) {
    for (const std::string& name : {channel.is_derived() ? channel.plus : channel.name, channel.minus})
      if (!name.empty() && std::ranges::count(plain.channels, name, &ChannelInfo::name) == 0)
        plain.channels.push_back({.name = name, .quantity = channel.quantity, .extent = channel.extent});
    if (channel.auxiliary_hz > 0 && !match_frequencies({channel.auxiliary_hz}, plain.frequencies_hz)[0])
      plain.frequencies_hz.push_back(channel.auxiliary_hz);
  }
  return plain;
}

Signals derive_like(const Signals& plain, const Signals& derived, std::size_t case_index) {
  const Signals needed = plain_sources(derived);
  const Signals source = select_readings(plain, needed.samples(), needed.channels, derived.source);
  const auto place_of = [&](const std::string& name) -> std::size_t {
    return std::ranges::find(source.channels, name, &ChannelInfo::name) - source.channels.begin();
  };
  Signals result = select_cases(source, {});
  result.cases = source.cases;
  result.frequencies_hz = derived.frequencies_hz;
  result.channels = derived.channels;
  result.base.resize(result.cases.size() * result.values_per_case());
  result.delta.resize(result.base.size());
  for (std::size_t channel = 0; channel < derived.channels.size(); ++channel) {
    const ChannelInfo& made = derived.channels[channel];
    const std::size_t plus = place_of(made.is_derived() ? made.plus : made.name),
                      minus = place_of(made.minus);
    const auto auxiliary = match_frequencies({made.auxiliary_hz}, source.frequencies_hz)[0];
    for (std::size_t f = 0; f < derived.samples().size(); ++f) {
      const SeriesInfo series = derived.series_info(case_index, f, channel);
      if ((made.is_rotated && !series.rotation) || (made.auxiliary_hz > 0 && !series.mix)) {
        // A joined case need not have been read at this frequency.
        if (std::ranges::none_of(scan_values(derived, case_index, f, channel), is_known)) continue;
        throw InputError(
            "{}: {} of case {} is rotated or mixed, and by how much is not recorded; derive it again, and "
            "keep all columns",
            derived.source, made.name, excerpt(derived.cases[case_index].name));
      }
      for (const auto part : {&Signals::base, &Signals::delta})
        for (std::size_t c = 0; c < source.cases.size(); ++c)
          for (std::size_t p = 0; p < source.x_mm.size(); ++p) {
            const auto at = [&](std::size_t frequency) {
              const Complex* point = &(source.*part)[source.index(c, frequency, p, 0)];
              return made.minus.empty() ? point[plus] : point[plus] - point[minus];
            };
            (result.*part)[result.index(c, f, p, channel)] =
                made.read_part(series.derive(at(f), auxiliary ? at(*auxiliary) : 0));
          }
    }
  }
  return result;
}

void derive_channels(Signals& signals, ChannelPlan plan) {
  if (plan.mix_hz && !plan.ring)
    throw InputError("a mix needs the scan of a support ring; give --ring or --ring-case");
  add_differences(signals, plan);
  for (std::optional<Signals>* other : {&plan.ring, &plan.lift_off}) {
    if (!*other) continue;
    add_differences(**other, plan);
    add_named_differences(**other, names_of(signals.channels));
  }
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
  std::vector<ChannelInfo> names;
  names.reserve(kept.size());
  for (const std::size_t channel : kept) names.push_back(signals.channels[channel]);
  if (!names.empty()) signals = select_channels(signals, names, "--keep");
}

}  // namespace foucault
