#include "foucault/inspection/problem/setup.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/error.h"

namespace foucault {

Harmonic Drive::harmonic_at(double frequency_hz) const {
  if (harmonics.empty()) return {frequency_hz, frequency_hz > 0 ? 1 : 0};
  constexpr double clock_error = 1e-3;  // of a measured frequency
  const auto gap = [&](const Harmonic& harmonic) { return std::abs(harmonic.frequency_hz() - frequency_hz); };
  const Harmonic nearest = std::ranges::min(harmonics, {}, gap);
  if (gap(nearest) > clock_error * frequency_hz)
    throw InputError("{:g} Hz is none of the scenario's harmonics; the nearest is {:g} Hz", frequency_hz,
                     nearest.frequency_hz());
  return gap(nearest) == 0 ? nearest : Harmonic{frequency_hz / nearest.order, nearest.order};
}

Setup in_air(Setup setup) {
  setup.specimen.layers.clear();
  setup.specimen.features.clear();
  return setup;
}

std::vector<Channel> channels_of(const Setup& setup) {
  using enum Channel::Quantity;
  std::vector<Channel> channels;
  for (std::size_t i = 0; i < setup.probe.coils.size(); ++i) {
    const Coil& coil = setup.probe.coils[i];
    const bool driven = coil.current != 0;
    channels.push_back({coil.name + (driven ? ".Z" : ".V"), driven ? impedance : voltage, i});
  }
  for (std::size_t i = 0; i < setup.probe.sensors.size(); ++i) {
    const std::string& name = setup.probe.sensors[i].name;
    channels.push_back({name + ".Bx", bx, i});
    channels.push_back({name + ".By", by, i});
    if (setup.specimen.has_z()) channels.push_back({name + ".Bz", bz, i});
  }
  return channels;
}

std::vector<std::string> channel_names(const Setup& setup) {
  std::vector<std::string> names;
  for (const Channel& channel : channels_of(setup)) names.push_back(channel.name);
  return names;
}

std::size_t readings_per_case(const Setup& setup) {
  return setup.drive.frequencies_hz.size() * setup.scan.x_mm.size() * channels_of(setup).size();
}

}  // namespace foucault
