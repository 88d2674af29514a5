#pragma once

#include <Eigen/Core>
#include <memory>

#include "foucault/fem/core/incident_field.h"
#include "foucault/fem/solid/system/prism_map.h"
#include "foucault/fem/solid/system/space.h"

namespace foucault::solid {

/// One channel's unit source, times a factor, with the probe at a place.
struct Source {
  std::size_t channel = 0;
  SurfacePoint place;
  double scale = 1;
};

/// Hands over the sources' fields on each of the chosen prisms. Since the interpolation commutes with the
/// curl, the incident and the scattered flux cancel cleanly in a void in iron.
void interpolate(const Space& space, const Stack& stack, const LevelSurfaces& levels,
                 const std::function<bool(const Prism&)>& is_chosen, IncidentField& field,
                 std::span<const Source> sources,
                 const std::function<void(std::size_t prism, const PrismFields& fields)>& take);

}  // namespace foucault::solid
