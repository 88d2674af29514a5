#pragma once

#include <memory>

#include "foucault/fem/plate/incident/probe_field.h"
#include "foucault/fem/probe/probe_on_layers.h"

namespace foucault::plate {

/// A probe's sources in the bare layers.
struct Light {
  std::shared_ptr<IncidentField> field;
  ProbeNetwork network;
};

/// Whether it is round, upright coils without cores or time slots. Hankel's integrals give the fields of
/// those ten times sooner than the general model does.
bool has_hankel_probe(const Setup& setup);

/// Gives probes over flat layers their readings and their fields, and keeps what later ones can use.
struct Lights {
  /// Over (frequency, channel).
  std::vector<Complex> sound_readings(const Setup& setup);
  /// For depths from `top` on, with x and z turned by `angle`.
  Light light(const Setup& setup, const Frequency& frequency, double angle, double top);

  probes::Demand demand;  ///< Of the inspection in hand.
  WindingCache windings;
  probes::ProbeModels models;
};

}  // namespace foucault::plate
