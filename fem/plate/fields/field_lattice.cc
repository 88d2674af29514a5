#include "foucault/fem/plate/fields/field_lattice.h"

#include <algorithm>
#include <cmath>

#include "foucault/fem/plate/incident/winding.h"

namespace foucault::plate {
namespace {

constexpr double station_growth = 0.25;

double spacing_round(const Coil& coil) { return winding_of({}, coil).section_size() / 8; }

/// Adds the stations between `from` and `to`, without those two.
void add_stations_between(const std::vector<Landmark>& landmarks, double from, double to,
                          std::vector<Station>& stations) {
  std::vector<double> steps{from};
  while (steps.back() < to) {
    double spacing = infinity;
    for (const Landmark& landmark : landmarks)
      spacing =
          std::min(spacing, landmark.spacing + station_growth * std::abs(steps.back() - landmark.position));
    steps.push_back(steps.back() + spacing);
  }
  for (std::size_t i = 1; i + 1 < steps.size(); ++i) {
    const double position = from + (steps[i] - from) * (to - from) / (steps.back() - from);
    stations.push_back({position, position});
  }
}

}  // namespace

std::vector<Station> stations_through(std::vector<Landmark> landmarks, double margin) {
  const double hair = 1e-10 * margin;
  std::sort(landmarks.begin(), landmarks.end(),
            [](const Landmark& a, const Landmark& b) { return a.position < b.position; });
  std::vector<Landmark> stops{{landmarks.front().position - margin}};
  for (const Landmark& landmark : landmarks) {
    if (landmark.position - stops.back().position > 100 * hair)
      stops.push_back(landmark);
    else if (landmark.is_interface)
      stops.back() = landmark;
  }
  stops.push_back({landmarks.back().position + margin});

  std::vector<Station> stations;
  for (const Landmark& stop : stops) {
    if (!stations.empty()) add_stations_between(landmarks, stations.back().position, stop.position, stations);
    if (stop.is_interface) stations.push_back({stop.position, stop.position - hair});
    stations.push_back({stop.position, stop.position + (stop.is_interface ? hair : 0)});
  }
  return stations;
}

std::vector<Landmark> depth_landmarks(const Setup& setup, const Frequency& frequency) {
  std::vector<Landmark> landmarks;
  const std::vector<double> depths = setup.specimen.interface_depths();
  for (std::size_t i = 0; i < setup.specimen.layers.size(); ++i) {
    const auto& [thickness, material] = setup.specimen.layers[i];
    const double spacing = std::min(thickness / 4, material.skin_depth(frequency.highest_hz) / 5);
    landmarks.push_back({depths[i], spacing, true});
    landmarks.push_back({depths[i + 1], std::max(spacing, depths[i + 1] / 30), true});
  }
  for (const Coil& coil : setup.probe.coils) {
    const HeightRange heights = winding_of(setup.probe, coil).heights;
    for (const double height : {heights.low, heights.high})
      landmarks.push_back({-height, spacing_round(coil)});
  }
  return landmarks;
}

std::vector<Landmark> coil_landmarks(const Probe& probe, double probe_position, double along_x,
                                     double along_z) {
  std::vector<Landmark> landmarks;
  for (const Coil& coil : probe.coils) {
    const double axis = probe_position + coil.place.x * along_x + coil.place.z * along_z;
    landmarks.push_back({axis, coil.outer_radius / 4});
    for (const double rim : {-coil.outer_radius, -coil.inner_radius, coil.inner_radius, coil.outer_radius})
      landmarks.push_back({axis + rim, spacing_round(coil)});
  }
  return landmarks;
}

double field_margin(const Probe& probe) {
  double size = 0;
  for (const Coil& coil : probe.coils)
    size = std::max(size, coil.outer_radius + probe.lift_off + coil.place.y);
  return 2 * size;
}

void add_eddy_current(FieldSample& sample, double conductivity, const Frequency& frequency) {
  sample.loss_density = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    sample.j[i] = -frequency.s * conductivity * sample.a[i];
    sample.loss_density += conductivity * std::norm(frequency.s * sample.a[i]) / 2;
  }
}

}  // namespace foucault::plate
