#pragma once

#include <cstddef>
#include <vector>

#include "foucault/fem/core/field_map.h"
#include "foucault/inspection/problem/setup.h"

namespace foucault::plate {

/// A coordinate at which fields are sampled. An interface has two, one for each side.
struct Station {
  double position = 0;
  double inside = 0;  ///< The position, moved a hair towards its own side.
};

/// A place that stations crowd towards.
struct Landmark {
  double position = 0;
  double spacing = 0;
  bool is_interface = false;
};

/// Ascending stations through all the landmarks and `margin` beyond them, spreading with distance.
std::vector<Station> stations_through(std::vector<Landmark> landmarks, double margin);

/// Landmarks in depth: the faces of the layers and of the coils.
std::vector<Landmark> depth_landmarks(const Setup& setup, const Frequency& frequency);

/// Landmarks along a line on the surface: the rims and axes of the coils. The line points along
/// (along_x, along_z), and the probe stands at `probe_position` on it.
std::vector<Landmark> coil_landmarks(const Probe& probe, double probe_position, double along_x,
                                     double along_z);

/// How far round the probe its field is worth showing.
double field_margin(const Probe& probe);

/// Sets a sample's current and loss density from its vector potential.
void add_eddy_current(FieldSample& sample, double conductivity, const Frequency& frequency);

}  // namespace foucault::plate
