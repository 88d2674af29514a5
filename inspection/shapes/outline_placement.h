#pragma once

#include "foucault/inspection/shapes/site.h"

namespace foucault {

/// The point of an outline that `x_mm` places.
enum class Anchor { middle, own_origin };

/// Mirrors, turns and places an outline that is given in millimetres.
PlacedBody place_outline(CrossSection outline, Anchor anchor, const BodyChoice& body, const Site& site);

}  // namespace foucault
