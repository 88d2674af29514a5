#include "foucault/fem/core/layer_wave.h"

#include <algorithm>

#include "foucault/fem/core/bessel.h"

namespace foucault {

LayerWave::LayerWave(const Setup& setup, const Frequency& frequency, double wavenumber)
    : tube_radius_(setup.specimen.geometry == Geometry::tube ? setup.specimen.tube_inner_radius : 0) {
  std::vector<double> permeability{1};
  slabs_.reserve(setup.specimen.layers.size() + 2);
  slabs_.push_back({.decay = wavenumber});
  for (const auto& [thickness, material] : setup.specimen.layers) {
    const double depth = slabs_.back().far_depth;
    const Complex eddy = frequency.s * mu0 * material.relative_permeability * material.conductivity;
    slabs_.push_back({depth, depth + thickness, std::sqrt(wavenumber * wavenumber + eddy)});
    permeability.push_back(material.relative_permeability);
  }
  slabs_.push_back({slabs_.back().far_depth, slabs_.back().far_depth, wavenumber});
  permeability.push_back(1);
  if (tube_radius_ > 0) {
    for (Slab& slab : slabs_) {
      slab.advancing_scale = 1.0 / scaled_bessel_k(slab.decay * (tube_radius_ + slab.near_depth)).order1;
      slab.returning_scale = 1.0 / scaled_bessel_i(slab.decay * (tube_radius_ + slab.far_depth)).order1;
    }
  }

  // From the far side back: tangential H over A is continuous, which fixes each slab's returning wave
  // per unit of its advancing one. Only fading exponentials appear, so no thickness can overflow.
  const auto unit_wave = [&](const Slab& slab, double depth) {
    const Value forward = advancing_wave(slab, depth);
    const Value back = returning_wave(slab, depth);
    return Value{forward.potential + slab.returning * back.potential,
                 forward.slope + slab.returning * back.slope};
  };
  std::vector<Complex> transmission(slabs_.size());
  for (std::size_t i = slabs_.size() - 1; i-- > 0;) {
    Slab& slab = slabs_[i];
    const Value beyond = unit_wave(slabs_[i + 1], slab.far_depth);
    const Complex ratio = beyond.slope / beyond.potential * (permeability[i] / permeability[i + 1]);
    const Value forward = advancing_wave(slab, slab.far_depth);
    const Complex back_slope = returning_wave(slab, slab.far_depth).slope;
    slab.returning = (ratio * forward.potential - forward.slope) / (back_slope - ratio);
    // Not forward + returning, which cancel at a good conductor.
    transmission[i] =
        (back_slope * forward.potential - forward.slope) / (back_slope - ratio) / beyond.potential;
  }
  slabs_.front().advancing = 1;
  for (std::size_t i = 1; i < slabs_.size(); ++i) {
    slabs_[i].advancing = slabs_[i - 1].advancing * transmission[i - 1];
    slabs_[i].returning *= slabs_[i].advancing;
  }
}

LayerWave::Value LayerWave::at(double depth) const {
  if (depth < 0) {
    const Value back = returning_wave(slabs_.front(), depth);
    return {reflection() * back.potential, reflection() * back.slope};
  }
  const Slab& slab = *std::find_if(slabs_.begin() + 1, slabs_.end() - 1,
                                   [&](const Slab& s) { return depth <= s.far_depth; });
  const Value forward = advancing_wave(slab, depth);
  const Value back = &slab == &slabs_.back() ? Value{} : returning_wave(slab, depth);
  return {slab.advancing * forward.potential + slab.returning * back.potential,
          slab.advancing * forward.slope + slab.returning * back.slope};
}

LayerWave::Value LayerWave::advancing_wave(const Slab& slab, double depth) const {
  const Complex fade = slab.advancing_scale * std::exp(-slab.decay * (depth - slab.near_depth));
  const BesselPair shape =
      tube_radius_ > 0 ? scaled_bessel_k(slab.decay * (tube_radius_ + depth)) : BesselPair{1, 1};
  return {fade * shape.order1, -slab.decay * fade * shape.order0};
}

LayerWave::Value LayerWave::returning_wave(const Slab& slab, double depth) const {
  const Complex fade = slab.returning_scale * std::exp(-slab.decay * std::max(slab.far_depth - depth, 0.0));
  const BesselPair shape =
      tube_radius_ > 0 ? scaled_bessel_i(slab.decay * (tube_radius_ + depth)) : BesselPair{1, 1};
  return {fade * shape.order1, slab.decay * fade * shape.order0};
}

}  // namespace foucault
