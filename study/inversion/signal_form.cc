#include "foucault/study/inversion/signal_form.h"

#include <algorithm>

#include "foucault/fem/simulate.h"
#include "foucault/signals/channels.h"
#include "foucault/signals/corrections.h"
#include "foucault/signals/processing/match.h"

namespace foucault {
namespace {

const std::string& source_of(const ChannelInfo& channel) {
  return channel.is_derived() ? channel.plus : channel.name;
}

/// The channel with its two parts, if it is made from one that is named as the difference of two of `own`.
ChannelInfo with_named_parts(ChannelInfo channel, const std::vector<ChannelInfo>& own) {
  const std::string source = source_of(channel);
  if (!channel.minus.empty() || std::ranges::count(own, source, &ChannelInfo::name) > 0) return channel;
  for (const ChannelInfo& plus : own)
    for (const ChannelInfo& minus : own)
      if (&plus != &minus && plus.quantity == minus.quantity && difference_of(plus, minus).name == source) {
        channel.plus = plus.name;
        channel.minus = minus.name;
      }
  return channel;
}

bool is_made_from(const ChannelInfo& channel, const std::vector<ChannelInfo>& own) {
  const Signals sources = plain_sources({.channels = {channel}});
  return std::ranges::all_of(match_channels(sources.channels, own),
                             [](const auto& match) { return match.has_value(); });
}

}  // namespace

std::vector<ChannelInfo> channels_to_fit(const Setup& setup, const Signals& signals) {
  const std::vector<ChannelInfo> own = simulated_channels(setup);
  const auto is_read_alone = [&](const std::string& name) {
    return std::ranges::any_of(signals.channels, [&](const ChannelInfo& channel) {
      return source_of(channel) == name && channel.minus.empty();
    });
  };
  std::vector<ChannelInfo> channels = own;
  for (const ChannelInfo& read : signals.channels) {
    const ChannelInfo channel = with_named_parts(read, own);
    // Beside both its parts, a difference would only count their noise twice.
    if (channel.is_derived() && is_made_from(channel, own) &&
        !(is_read_alone(channel.plus) && is_read_alone(channel.minus)))
      channels.push_back(channel);
  }
  return channels;
}

SignalForm::SignalForm(const Setup& setup, const Signals& signals, std::size_t case_index)
    : like_{.cases = {{}},
            .frequencies_hz = signals.frequencies_hz,
            .times_s = signals.times_s,
            .x_mm = signals.x_mm,
            .z_mm = signals.z_mm,
            .source = signals.source} {
  const std::vector<ChannelInfo> own = simulated_channels(setup);
  for (const ChannelInfo& channel : signals.channels)
    // A gain turns one part into the other, so the fit takes the part that was read only at the end.
    like_.channels.emplace_back(with_named_parts(channel, own)).parts = ChannelInfo::Parts::both;
  const CaseInfo& info = signals.cases.at(case_index);
  like_.cases[0].reference = info.reference;
  like_.cases[0].baseline_ends = info.baseline_ends;
  for (const auto& [key, series] : info.series)
    if (series.mix || series.rotation)
      like_.cases[0].series[key] = {.mix = series.mix, .rotation = series.rotation};
  solved_ = plain_sources(like_);
  solved_.channels = own;
  solved_.cases.resize(1);
}

std::vector<std::size_t> SignalForm::channels_read() const {
  std::vector<std::size_t> places;
  for (const auto& match : match_channels(plain_sources(like_).channels, solved_.channels))
    if (match) places.push_back(*match);
  return places;
}

fit::Readings SignalForm::applied_to(fit::Readings plain) const {
  const std::size_t channels = solved_.channels.size(), positions = solved_.x_mm.size();
  Signals signals = solved_;
  signals.base = std::move(plain.base);
  signals.delta = std::move(plain.delta);
  fit::Readings formed;
  if (is_change_from_air()) {
    for (std::size_t i = 0; i < signals.base.size(); ++i)
      signals.base[i] -= plain.air.at(i / (positions * channels) * channels + i % channels);
    const Signals air{.cases = {{}},
                      .frequencies_hz = solved_.frequencies_hz,
                      .times_s = solved_.times_s,
                      .x_mm = {0},
                      .channels = solved_.channels,
                      .base = plain.air,
                      .delta = plain.air};
    formed.air = derive_like(air, like_, 0).base;
  }
  signals = derive_like(signals, like_, 0);
  // The ends of a short scan still feel the defect, so the baseline took some of its signal too.
  if (const CaseInfo& info = like_.cases[0]; info.reference == Reference::baseline)
    subtract_baseline(signals, info.baseline_ends);
  formed.base = std::move(signals.base);
  formed.delta = std::move(signals.delta);
  return formed;
}

}  // namespace foucault
