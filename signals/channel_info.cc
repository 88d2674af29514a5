#include "foucault/signals/channel_info.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace foucault {
namespace {

constexpr std::array<std::string_view, 7> quantity_symbols{"", "Z", "V", "Bx", "By", "Bz", "I"};

/// The "lead" of "lead.Z", to build other names on.
std::string_view stem_of(const ChannelInfo& channel) {
  const std::size_t dot = channel.name.rfind('.');
  if (dot != std::string::npos) return std::string_view(channel.name).substr(0, dot);
  return channel.name == channel.symbol() ? "coil" : std::string_view(channel.name);
}

}  // namespace

std::string_view ChannelInfo::symbol() const {
  return quantity_symbols.at(static_cast<std::size_t>(quantity));
}

std::string_view ChannelInfo::base_unit() const {
  if (quantity == Quantity::unknown) return "";
  if (quantity == Quantity::current) return "A";
  return is_field() ? "T" : quantity == Quantity::voltage ? "V" : "Ω";
}

std::string ChannelInfo::unit() const { return std::string(base_unit()) + (is_per_metre() ? "/m" : ""); }

ChannelInfo channel_called(std::string name) {
  const auto* symbol = std::ranges::find(quantity_symbols, name.substr(name.rfind('.') + 1));
  if (symbol == quantity_symbols.end()) return {std::move(name)};
  return {std::move(name), static_cast<ChannelInfo::Quantity>(symbol - quantity_symbols.begin())};
}

std::vector<ChannelInfo> channels_called(const std::vector<std::string>& names) {
  std::vector<ChannelInfo> channels(names.size());
  std::ranges::transform(names, channels.begin(), channel_called);
  return channels;
}

std::vector<std::string> names_of(const std::vector<ChannelInfo>& channels) {
  std::vector<std::string> names(channels.size());
  std::ranges::transform(channels, names.begin(), &ChannelInfo::name);
  return names;
}

void complete_each_other(ChannelInfo& one, ChannelInfo& other) {
  for (const auto& [less, more] : {std::pair(&one, &other), std::pair(&other, &one)}) {
    if (less->extent == ChannelInfo::Extent::unstated) less->extent = more->extent;
    if (less->is_derived()) continue;
    less->plus = more->plus;
    less->minus = more->minus;
  }
}

std::string describe(const ChannelInfo& channel) {
  std::string text = channel.is_field()                                   ? "a flux density"
                     : is_impedance(channel)                              ? "an impedance"
                     : channel.quantity == ChannelInfo::Quantity::current ? "a current"
                                                                          : "a voltage";
  text = channel.symbol().empty() ? "a reading in no stated unit" : text + " in " + channel.unit();
  if (!channel.symbol().empty() && channel.extent == ChannelInfo::Extent::unstated)
    text += fmt::format(" or {}/m", channel.unit());
  if (channel.parts == ChannelInfo::Parts::imaginary)
    text += is_impedance(channel) ? ", reactance alone" : ", imaginary part alone";
  if (channel.parts == ChannelInfo::Parts::real) text += ", real";
  if (channel.carrier_hz > 0) text += fmt::format(", at {:.9g} Hz", channel.carrier_hz);
  if (!channel.minus.empty())
    text += fmt::format(", {} minus {}", channel.plus, channel.minus);
  else if (channel.is_derived())
    text += ", from " + channel.plus;
  if (channel.auxiliary_hz > 0) text += fmt::format(", mixed with {:.9g} Hz", channel.auxiliary_hz);
  return channel.is_rotated ? text + ", rotated" : text;
}

std::string derived_name(const ChannelInfo& channel, std::string_view step) {
  return fmt::format("{}-{}{}{}", stem_of(channel), step, channel.symbol().empty() ? "" : ".",
                     channel.symbol());
}

ChannelInfo difference_of(const ChannelInfo& plus, const ChannelInfo& minus) {
  return {.name = derived_name(plus, stem_of(minus)),
          .quantity = plus.quantity,
          .extent = plus.extent,
          .parts = plus.parts,
          .carrier_hz = plus.carrier_hz,
          .plus = plus.name,
          .minus = minus.name};
}

ChannelInfo mix_of(ChannelInfo channel, double auxiliary_hz) {
  const std::string name = derived_name(channel, "mix");
  // A mix of mixes is more than one map of one other frequency, so it stands on the first mix.
  if (channel.auxiliary_hz > 0) {
    channel.plus = channel.name;
    channel.minus.clear();
    channel.is_rotated = false;
  }
  if (!channel.is_derived()) channel.plus = channel.name;
  channel.name = name;
  channel.auxiliary_hz = auxiliary_hz;
  return channel;
}

ChannelInfo rotation_of(ChannelInfo channel) {
  if (!channel.is_derived()) channel.plus = channel.name;
  channel.name = derived_name(channel, "rotated");
  channel.is_rotated = true;
  return channel;
}

}  // namespace foucault
