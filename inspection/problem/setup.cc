#include "foucault/inspection/problem/setup.h"

#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault {

double Material::skin_depth(double frequency_hz) const {
  return conductivity > 0 ? 1 / std::sqrt(pi * frequency_hz * mu0 * relative_permeability * conductivity)
                          : infinity;
}

std::vector<double> Setup::interface_depths() const {
  std::vector<double> depths{0.0};
  for (const Layer& layer : layers) depths.push_back(depths.back() + layer.thickness);
  return depths;
}

Material Setup::material_at(double depth) const {
  if (depth < 0) return {};
  for (const Layer& layer : layers) {
    if (depth < layer.thickness) return layer.material;
    depth -= layer.thickness;
  }
  return {};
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
    if (setup.geometry == Geometry::plate) channels.push_back({name + ".Bz", bz, i});
  }
  return channels;
}

std::vector<std::string> channel_names(const Setup& setup) {
  std::vector<std::string> names;
  for (const Channel& channel : channels_of(setup)) names.push_back(channel.name);
  return names;
}

std::size_t readings_per_case(const Setup& setup) {
  return setup.frequencies_hz.size() * setup.scan.x_mm.size() * channels_of(setup).size();
}

}  // namespace foucault
