#pragma once

#include "foucault/fem/plate/incident/probe_field.h"
#include "foucault/fem/section/incident/air_core_probe.h"
#include "foucault/fem/solid/system/scattering.h"

namespace foucault::solid {

/// Gives scenes their incident fields: the plate's Hankel integrals, or the tube's Fourier ones.
class Lighting {
 public:
  LitScene lit(Scene scene);

 private:
  plate::WindingCache windings_;
  section::AirCoreFields bobbins_;
};

}  // namespace foucault::solid
