#pragma once

#include <memory>
#include <vector>

#include "foucault/fem/section/incident/incident_field.h"
#include "foucault/fem/section/incident/probe_part.h"

namespace foucault::section {

/// Makes incident fields of probes without a core, as spectral integrals of the layers' closed form.
/// It keeps the latest ones, as a training set asks for the same one thousands of times.
class AirCoreFields {
 public:
  /// A field that is accurate from the depth `shallowest` on. One inside the probe is good for pictures only.
  std::shared_ptr<IncidentField> field(const Setup& setup, double frequency_hz, double shallowest);

 private:
  const std::vector<double>& readings_in_air(const Setup& setup);

  struct Known {
    Setup setup;
    double first_depth;
    std::shared_ptr<IncidentField> field;
  };
  std::vector<Known> known_;  // the most recently used last
  Setup air_setup_;
  std::vector<double> air_readings_;
};

}  // namespace foucault::section
