#pragma once

#include <memory>
#include <optional>

#include "foucault/fem/nonlinear/laws/curve_law.h"
#include "foucault/fem/nonlinear/laws/hysteresis.h"

namespace foucault::nonlinear {

/// A material's magnetic law, ready to evaluate.
struct Law {
  CurveLaw curve;  ///< Beside hysteresis: what a steady field follows, and the first guess for any other.
  std::optional<Hysteresis> hysteresis;
};

/// Null for a linear material. A steady field follows a hysteretic steel's first magnetisation, unless an
/// alternating one shakes it onto the anhysteretic curve.
std::shared_ptr<const Law> law_of(const Material& material, bool is_shaken);

}  // namespace foucault::nonlinear
