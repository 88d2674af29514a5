#pragma once

#include <memory>

#include "foucault/fem/core/incident_field.h"
#include "foucault/fem/solid/geometry/scene.h"

#include <Eigen/Core>

namespace foucault::solid {

/// A scene with the fields of its probe's sources.
struct LitScene {
  Scene scene;
  std::shared_ptr<IncidentField> field;
  Eigen::MatrixXcd echo;  ///< As ProbeNetwork takes it.
  /// For each source, whether the scene's mirror keeps every drive from reaching it.
  std::vector<bool> crosses_mirror;
};

}  // namespace foucault::solid
