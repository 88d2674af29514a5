#include "foucault/inspection/problem/setup.h"

namespace foucault {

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
