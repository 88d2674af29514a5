#include "foucault/inspection/problem/setup.h"

#include <utility>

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

std::vector<Channel> ports_of(const Setup& setup) {
  using enum Channel::Quantity;
  std::vector<Channel> channels;
  bool lacks_current = setup.drive.pulse && setup.drive.pulse->source;
  for (std::size_t i = 0; i < setup.probe.coils.size(); ++i) {
    const Coil& coil = setup.probe.coils[i];
    if (coil.current != 0 && !setup.drive.pulse)
      channels.push_back({coil.name + ".Z", impedance, i});
    else if (coil.current != 0 && std::exchange(lacks_current, false))
      channels.push_back({coil.name + ".I", current, i});
    else
      channels.push_back({coil.name + ".V", voltage, i});
  }
  for (std::size_t i = 0; i < setup.probe.sensors.size(); ++i) {
    const std::string& name = setup.probe.sensors[i].name;
    channels.push_back({name + ".Bx", bx, i});
    channels.push_back({name + ".By", by, i});
    if (setup.specimen.has_z()) channels.push_back({name + ".Bz", bz, i});
  }
  return channels;
}

std::vector<Channel> channels_of(const Setup& setup) {
  std::vector<Channel> ports = ports_of(setup);
  if (setup.probe.slots.empty()) return ports;
  std::vector<Channel> channels;
  for (const TimeSlot& slot : setup.probe.slots) {
    const Channel& first = ports[slot.read.front().index];
    Channel& channel =
        channels.emplace_back(Channel{slot.name + ".V", Channel::Quantity::voltage, channels.size()});
    if (!first.is_coil())
      channel = {slot.name + first.name.substr(first.name.rfind('.')), first.quantity, channel.part};
    else if (!setup.drive.pulse && std::ranges::count(slot.drive, first.part, &Term::index) > 0)
      channel = {slot.name + ".Z", Channel::Quantity::impedance, channel.part};
  }
  return channels;
}

std::vector<TimeSlot> slots_of(const Setup& setup) {
  if (!setup.probe.slots.empty()) return setup.probe.slots;
  std::vector<Term> drive;
  for (std::size_t i = 0; i < setup.probe.coils.size(); ++i)
    if (const double current = setup.probe.coils[i].current; current != 0) drive.push_back({i, current});
  std::vector<TimeSlot> slots;
  for (const Channel& port : ports_of(setup)) slots.push_back({port.name, drive, {{slots.size(), 1}}});
  return slots;
}

std::vector<std::string> channel_names(const Setup& setup) {
  std::vector<std::string> names;
  for (const Channel& channel : channels_of(setup)) names.push_back(channel.name);
  return names;
}

std::size_t readings_per_case(const Setup& setup) {
  return (setup.drive.samples().size() + setup.drive.points.size()) * setup.scan.x_mm.size() *
         channels_of(setup).size();
}

}  // namespace foucault
