#pragma once

#include "foucault/fem/core/solver.h"
#include "foucault/fem/plate/incident/lights.h"
#include "foucault/fem/section/incident/air_core_probe.h"
#include "foucault/fem/solid/system/lit_scene.h"

namespace foucault::solid {

/// Gives scenes their incident fields: the plate's Hankel integrals or the tube's Fourier ones for a plain
/// probe, and the general model for any other.
class Lighting {
 public:
  /// For the inspection that is solved next.
  void prepare(const Inspection& inspection, double tolerance) {
    lights_.demand = probes::demand_of(inspection, tolerance);
  }

  /// The readings on the bare layers, at each position.
  Response bare_response(const Setup& setup);

  /// `setup` is the scene's own, but for a rod that is solid there. A scene near a `centre` shares its cores'
  /// modes, since both are solved for the same sums of sources.
  LitScene lit(Scene scene, const Setup& setup, const LitScene* centre = nullptr);

 private:
  plate::Lights lights_;
  section::AirCoreFields bobbins_;
};

}  // namespace foucault::solid
