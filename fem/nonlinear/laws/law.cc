#include "foucault/fem/nonlinear/laws/law.h"

namespace foucault::nonlinear {

std::shared_ptr<const Law> law_of(const Material& material, bool is_shaken) {
  if (material.is_linear()) return nullptr;
  if (const auto* curve = std::get_if<BhCurve>(&material.law))
    return std::make_shared<Law>(Law{CurveLaw(*curve)});
  const Hysteresis hysteresis(std::get<JilesAtherton>(material.law));
  return std::make_shared<Law>(Law{
      CurveLaw(is_shaken ? hysteresis.anhysteretic_curve() : hysteresis.first_magnetisation()), hysteresis});
}

}  // namespace foucault::nonlinear
