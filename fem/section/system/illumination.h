#pragma once

#include <Eigen/Core>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "foucault/fem/core/incident_field.h"
#include "foucault/fem/section/mesh/plane.h"

namespace foucault::section {

/// Some of the probe's fields: for each channel, the ascending numbers of some positions.
using FieldChoice = std::vector<std::vector<Eigen::Index>>;

/// Writes the value of each of some incident fields at a point, channel by channel.
using FieldColumns = std::function<void(Point place, std::span<Complex> values)>;

/// The incident fields of all channels at all positions of a scan.
using Illumination = std::function<FieldColumns(const FieldChoice& choice)>;

Eigen::Index field_count(const FieldChoice& choice);

/// That of the bare layers.
Illumination layered_illumination(const std::shared_ptr<IncidentField>& field,
                                  const std::vector<double>& positions);

}  // namespace foucault::section
