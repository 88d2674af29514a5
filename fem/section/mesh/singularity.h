#pragma once

#include <vector>

namespace foucault::section {

/// One of the wedges of material that meet at a corner, in their order around it.
struct Wedge {
  double angle;
  double permeability;
};

/// Near the corner A varies as r^λ. Returns λ, at most 1: 2/3 at a square void in iron, and nearly 0 where a
/// void touches a face, as the flux must squeeze through a point.
double singular_exponent(const std::vector<Wedge>& wedges);

}  // namespace foucault::section
