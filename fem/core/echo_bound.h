#pragma once

#include <algorithm>

#include "foucault/inspection/problem/specimen.h"

namespace foucault {

/// Whether the bodies can do no more to a field than take the layers' reflection of it away. That holds for
/// voids, but not in steel, whose reflection passes through 0 where that of its flux and of its currents
/// cancel.
template <class Bodies>
bool only_lessen_reflection(const Bodies& bodies, const Specimen& specimen) {
  return std::ranges::all_of(bodies, [](const auto& body) { return body.material == Material{}; }) &&
         std::ranges::all_of(specimen.layers,
                             [](const Layer& layer) { return layer.material.relative_permeability == 1; });
}

}  // namespace foucault
