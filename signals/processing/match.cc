#include "foucault/signals/processing/match.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "foucault/signals/processing/times.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"
#include "foucault/support/listed.h"

namespace foucault {
namespace {

using Matches = std::vector<std::optional<std::size_t>>;

[[noreturn]] void refuse_samples(const Signals& signals, const std::vector<double>& wanted,
                                 std::string_view user) {
  if (signals.is_over_time())
    throw InputError(
        "{}: {} needs readings at {} s, or close on both sides; the file has {} times, from {:g} to {:g} s",
        signals.source, user, listed(wanted), signals.times_s.size(), std::ranges::min(signals.times_s),
        std::ranges::max(signals.times_s));
  throw InputError("{}: {} needs the frequency {} Hz; the file has {} Hz", signals.source, user,
                   listed(wanted), listed(signals.frequencies_hz));
}

[[noreturn]] void refuse_channels(const Signals& signals, const std::vector<ChannelInfo>& wanted,
                                  std::string_view user) {
  const auto has_unnamed = [](const std::vector<ChannelInfo>& channels) {
    return std::ranges::count(channels, unnamed_impedance, &ChannelInfo::name) > 0;
  };
  throw InputError(
      "{}: {} needs the channel {}; the file has {}{}", signals.source, user, listed(names_of(wanted)),
      listed(names_of(signals.channels)),
      has_unnamed(signals.channels) ? ", an impedance that names no coil ('import --channel' names it)"
      : has_unnamed(wanted)
          ? " (Z names no coil; 'import --channel' names it, also as a difference such as lead-trail)"
      : signals.is_over_time() ? " ('import --channel' or '--columns' names a trace)"
                               : "");
}

/// `chosen` has the new axes already.
void copy_readings(const Signals& signals, const Matches& sample_at, const Matches& channel_at,
                   Signals& chosen) {
  chosen.cases = signals.cases;
  chosen.base.reserve(chosen.cases.size() * chosen.values_per_case());
  chosen.delta.reserve(chosen.base.capacity());
  for (std::size_t c = 0; c < signals.cases.size(); ++c) {
    chosen.cases[c].series.clear();
    for (std::size_t s = 0; s < sample_at.size(); ++s) {
      const std::size_t sample = sample_at[s].value();
      for (std::size_t channel = 0; channel < channel_at.size(); ++channel)
        if (const SeriesInfo info = signals.series_info(c, sample, channel_at[channel].value());
            info != SeriesInfo())
          chosen.cases[c].series[chosen.series_key(s, channel)] = info;
      for (std::size_t position = 0; position < signals.x_mm.size(); ++position) {
        for (const auto& channel : channel_at) {
          const std::size_t i = signals.index(c, sample, position, channel.value());
          chosen.base.push_back(signals.base[i]);
          chosen.delta.push_back(signals.delta[i]);
        }
      }
    }
  }
}

template <class Item>
std::vector<Item> those_with(bool has_match, const std::vector<Item>& wanted, const Matches& matches) {
  std::vector<Item> chosen;
  for (std::size_t i = 0; i < wanted.size(); ++i)
    if (matches[i].has_value() == has_match) chosen.push_back(wanted[i]);
  return chosen;
}

/// `chosen` has its samples already.
Signals with_channels(const Signals& signals, const Matches& sample_at,
                      const std::vector<ChannelInfo>& channels, std::string_view user, Signals chosen) {
  const Matches channel_at = match_channels(channels, signals.channels);
  if (const auto missing = those_with(false, channels, channel_at); !missing.empty())
    refuse_channels(signals, missing, user);
  chosen.channels.clear();
  for (std::size_t i = 0; i < channels.size(); ++i)
    chosen.channels.emplace_back(signals.channels[channel_at[i].value()]).name = channels[i].name;
  copy_readings(signals, sample_at, channel_at, chosen);
  return chosen;
}

}  // namespace

bool same_frequency(double a_hz, double b_hz) {
  return std::abs(a_hz - b_hz) <= 1e-5 * std::max(std::abs(a_hz), std::abs(b_hz));
}

Matches match_frequencies(const std::vector<double>& wanted, const std::vector<double>& available) {
  std::vector<std::size_t> order(available.size());
  std::iota(order.begin(), order.end(), 0);
  const auto frequency_at = [&](std::size_t i) { return available[i]; };
  std::ranges::stable_sort(order, {}, frequency_at);
  Matches matches(wanted.size());
  for (std::size_t i = 0; i < wanted.size() && !order.empty(); ++i) {
    auto nearest = std::ranges::lower_bound(order, wanted[i], {}, frequency_at);
    if (nearest == order.end() ||
        (nearest != order.begin() && wanted[i] - available[nearest[-1]] < available[*nearest] - wanted[i]))
      --nearest;
    if (same_frequency(wanted[i], available[*nearest])) matches[i] = *nearest;
  }
  return matches;
}

std::vector<double> frequencies_within(std::vector<double> frequencies, const std::vector<double>& band) {
  const auto ends = std::ranges::minmax(band);
  std::erase_if(frequencies, [&](double f) {
    return f < ends.min - 0.01 * std::abs(ends.min) || f > ends.max + 0.01 * std::abs(ends.max);
  });
  return frequencies;
}

Matches match_channels(const std::vector<ChannelInfo>& wanted, const std::vector<ChannelInfo>& available) {
  const bool has_one_coil =
      std::ranges::count_if(wanted, is_impedance) == 1 && std::ranges::count_if(available, is_impedance) == 1;
  Matches matches;
  for (const ChannelInfo& channel : wanted) {
    auto found = std::ranges::find(available, channel.name, &ChannelInfo::name);
    if (found == available.end())
      found = std::ranges::find_if(available, [&](const ChannelInfo& other) {
        if (lower_case(other.name) == lower_case(channel.name)) return true;
        return has_one_coil && is_impedance(channel) && is_impedance(other) &&
               (channel.name == unnamed_impedance || other.name == unnamed_impedance);
      });
    matches.push_back(found == available.end() ? std::nullopt
                                               : std::optional<std::size_t>(found - available.begin()));
  }
  return matches;
}

void require_axis(const Signals& signals, bool is_over_time, std::string_view user) {
  if (signals.is_over_time() == is_over_time) return;
  if (is_over_time)
    throw InputError("{}: it holds readings at frequencies, and {} needs traces over time", signals.source,
                     user);
  if (signals.channels.front().carrier_hz > 0)
    throw InputError(
        "{}: it is a hand probe's trace over time, and {} needs a scan; 'import --speed' makes one of it",
        signals.source, user);
  require_frequencies(signals, user);
}

Signals select_readings(const Signals& signals, const std::vector<double>& samples,
                        const std::vector<ChannelInfo>& channels, std::string_view user) {
  const Matches sample_at = match_frequencies(samples, signals.samples());
  if (auto missing = those_with(false, samples, sample_at); !missing.empty()) {
    if (!signals.is_over_time()) refuse_samples(signals, missing, user);
    missing = those_with(false, missing, match_frequencies(missing, covered_times(missing, signals.times_s)));
    if (!missing.empty()) refuse_samples(signals, missing, user);
    return at_times(select_channels(signals, channels, user), samples);
  }
  Signals chosen = select_cases(signals, {});
  (signals.is_over_time() ? chosen.times_s : chosen.frequencies_hz) = samples;
  return with_channels(signals, sample_at, channels, user, std::move(chosen));
}

Signals select_channels(const Signals& signals, const std::vector<ChannelInfo>& channels,
                        std::string_view user) {
  Matches all(signals.samples().size());
  std::iota(all.begin(), all.end(), std::size_t{0});
  return with_channels(signals, all, channels, user, select_cases(signals, {}));
}

Signals select_shared_readings(const Signals& signals, const std::vector<double>& samples,
                               const std::vector<ChannelInfo>& channels, std::string_view user) {
  const auto shared_samples =
      signals.is_over_time() ? covered_times(samples, signals.times_s)
                             : those_with(true, samples, match_frequencies(samples, signals.frequencies_hz));
  const auto shared_channels = those_with(true, channels, match_channels(channels, signals.channels));
  if (shared_samples.empty()) refuse_samples(signals, samples, user);
  if (shared_channels.empty()) refuse_channels(signals, channels, user);
  return select_readings(signals, shared_samples, shared_channels, user);
}

}  // namespace foucault
