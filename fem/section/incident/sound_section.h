#pragma once

#include "foucault/fem/core/incident_field.h"
#include "foucault/fem/core/probe_network.h"

namespace foucault::section {

/// The incident field of each source of a probe's network, and what the probe reads in it.
class SoundSection : public IncidentField {
 public:
  [[nodiscard]] virtual const ProbeNetwork& network() const = 0;
  /// Of one of channels_of(): a flux linkage or a mean B.
  [[nodiscard]] virtual Complex reading(std::size_t channel) const = 0;
  /// An estimate, where the field comes from elements.
  [[nodiscard]] virtual double error() const { return 0; }
};

}  // namespace foucault::section
