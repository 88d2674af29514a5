#pragma once

#include <cstddef>
#include <vector>

namespace foucault {

struct GaussPoint {
  double position;
  double weight;
};

/// The Gauss-Legendre rule on [0, 1] with 1 to 32 points, in ascending order.
const std::vector<GaussPoint>& gauss_rule(std::size_t points);

}  // namespace foucault
