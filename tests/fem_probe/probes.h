#pragma once

#include "foucault/fem/probe/probe_on_layers.h"
#include "harness.h"

namespace foucault::testing {

inline constexpr double mm = millimetre;
inline const Material ferrite{0, 800};
inline const Material copper{5.8e7, 1};

/// A coil on a ferrite rod, over 2 mm of aluminium whose skin is 0.5 mm deep.
inline Setup pencil_on_plate() {
  return {{Geometry::plate, 0, {{2 * mm, {2e7, 1}}}},
          {.lift_off = 0.2 * mm,
           .coils = {{"coil", 0.8 * mm, 1.4 * mm, 1.5 * mm, 60, 1, {0, 0.2 * mm}}},
           .cores = {{0, 0.75 * mm, 5 * mm, {}, ferrite}}},
          {{5e4}}};
}

inline std::vector<Complex> readings_of(const Setup& setup) {
  return probes::ProbeModels().of(setup, setup.drive.frequencies().front(), {})->readings();
}

inline double relative_gap(Complex value, Complex expected) {
  return std::abs(value - expected) / std::abs(expected);
}

}  // namespace foucault::testing
