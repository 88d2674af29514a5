#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "foucault/support/numbers.h"

namespace foucault {

/// What one channel of some signals reads. Its name identifies it and says nothing more.
struct ChannelInfo {
  enum class Quantity { unknown, impedance, voltage, bx, by, bz, current };
  /// A planar problem's coils are endless, so they read per metre. A user's own table may not say.
  enum class Extent { unstated, whole, per_metre };
  /// The part that was not read is 0 in the signals, and must count in no fit or score. An inductance chip
  /// gives the imaginary part alone, and a pulse is real.
  enum class Parts { both, real, imaginary };

  std::string name;
  Quantity quantity = Quantity::unknown;
  Extent extent = Extent::unstated;
  Parts parts = Parts::both;
  double carrier_hz = 0;  ///< Of a phasor that is traced over time, as a hand probe's is; else 0.

  // How it was derived, in this order. The amounts may differ from case to case; see `SeriesInfo`.
  std::string plus;         ///< The channel that it was made from; empty if it is a plain reading.
  std::string minus;        ///< The channel that was subtracted from `plus`, if it is a difference.
  double auxiliary_hz = 0;  ///< The frequency that was mixed in, or 0.
  bool is_rotated = false;

  bool operator==(const ChannelInfo&) const = default;

  [[nodiscard]] bool is_derived() const { return !plus.empty(); }
  [[nodiscard]] bool is_field() const { return quantity >= Quantity::bx && quantity <= Quantity::bz; }
  [[nodiscard]] bool is_per_metre() const { return extent == Extent::per_metre; }
  /// "Z", "V", "Bx", "By", "Bz" or "I"; empty if the quantity is not known.
  [[nodiscard]] std::string_view symbol() const;
  /// "Ω", "V", "T" or "A", without "/m"; empty if the quantity is not known.
  [[nodiscard]] std::string_view base_unit() const;
  /// Such as "Ω/m".
  [[nodiscard]] std::string unit() const;
  /// What this channel would have read of a whole phasor.
  [[nodiscard]] Complex read_part(Complex value) const {
    return {parts == Parts::imaginary ? 0 : value.real(), parts == Parts::real ? 0 : value.imag()};
  }
};

inline bool is_impedance(const ChannelInfo& channel) {
  return channel.quantity == ChannelInfo::Quantity::impedance;
}

/// The name of an impedance whose file names no coil.
inline constexpr std::string_view unnamed_impedance = "Z";

/// The plain channel that a user means by "lead.Z", "pickup.V" or "gmr.By". Only for names as they come in,
/// from an option or from a file that states no quantities.
ChannelInfo channel_called(std::string name);
std::vector<ChannelInfo> channels_called(const std::vector<std::string>& names);

std::vector<std::string> names_of(const std::vector<ChannelInfo>& channels);

/// Completes each of two accounts of one channel by the other: a user's own table may state neither its unit
/// nor that it is a difference. They should then be equal.
void complete_each_other(ChannelInfo& one, ChannelInfo& other);

/// Such as "an impedance in Ω/m, lead.Z minus trail.Z, rotated".
std::string describe(const ChannelInfo& channel);

/// "lead-rotated.Z" for the channel "lead.Z" and the step "rotated".
std::string derived_name(const ChannelInfo& channel, std::string_view step);

/// The channel "lead-trail.Z" of "lead.Z" and "trail.Z".
ChannelInfo difference_of(const ChannelInfo& plus, const ChannelInfo& minus);
/// "lead-mix.Z" and "lead-rotated.Z".
ChannelInfo mix_of(ChannelInfo channel, double auxiliary_hz);
ChannelInfo rotation_of(ChannelInfo channel);

}  // namespace foucault
