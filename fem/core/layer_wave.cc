#include "foucault/fem/core/layer_wave.h"

#include <algorithm>

namespace foucault {

LayerWave::LayerWave(const Setup& setup, const Frequency& frequency, double wavenumber, bool from_beyond)
    : is_tube_(setup.specimen.geometry == Geometry::tube),
      tube_radius_(setup.specimen.tube_inner_radius),
      direction_(from_beyond ? -1 : 1) {
  const std::vector<Layer>& layers = setup.specimen.layers;
  const std::vector<double> depths = setup.specimen.interface_depths();
  const auto face = [&](std::size_t met) { return depths[from_beyond ? layers.size() - met : met]; };
  std::vector<double> permeability{1};
  slabs_.reserve(layers.size() + 2);
  slabs_.push_back({face(0), face(0), wavenumber});
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Material& material = layers[from_beyond ? layers.size() - 1 - i : i].material;
    const Complex eddy = frequency.s * mu0 * material.relative_permeability * material.conductivity;
    slabs_.push_back({face(i), face(i + 1), std::sqrt(wavenumber * wavenumber + eddy)});
    permeability.push_back(material.relative_permeability);
  }
  if (!setup.specimen.is_solid_rod()) {  // from whose axis nothing returns
    slabs_.push_back({face(layers.size()), face(layers.size()), wavenumber});
    permeability.push_back(1);
  }
  for (std::size_t i = 0; is_tube_ && i < slabs_.size(); ++i) {
    Slab& slab = slabs_[i];
    slab.advancing_scale = 1.0 / shape(slab, slab.near_depth, !from_beyond).order1;
    if (i + 1 < slabs_.size()) slab.returning_scale = 1.0 / shape(slab, slab.far_depth, from_beyond).order1;
  }

  // From the far side back: tangential H over A is continuous, which fixes each slab's returning wave
  // per unit of its advancing one. Only fading exponentials appear, so no thickness can overflow.
  const auto unit_wave = [&](const Slab& slab, double depth) {
    const Value forward = advancing_wave(slab, depth);
    const Value back = &slab == &slabs_.back() ? Value{} : returning_wave(slab, depth);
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
  if (direction_ * (depth - slabs_.front().far_depth) < 0) {
    const Value back = returning_wave(slabs_.front(), depth);
    return {reflection() * back.potential, reflection() * back.slope};
  }
  const Slab& slab = *std::find_if(slabs_.begin() + 1, slabs_.end() - 1,
                                   [&](const Slab& s) { return direction_ * (depth - s.far_depth) <= 0; });
  const Value forward = advancing_wave(slab, depth);
  const Value back = &slab == &slabs_.back() ? Value{} : returning_wave(slab, depth);
  return {slab.advancing * forward.potential + slab.returning * back.potential,
          slab.advancing * forward.slope + slab.returning * back.slope};
}

BesselPair LayerWave::shape(const Slab& slab, double depth, bool fades_with_depth) const {
  if (!is_tube_) return {1, 1};
  const Complex argument = slab.decay * (tube_radius_ + depth);
  return fades_with_depth ? scaled_bessel_k(argument) : scaled_bessel_i(argument);
}

LayerWave::Value LayerWave::advancing_wave(const Slab& slab, double depth) const {
  const Complex fade =
      slab.advancing_scale * std::exp(-slab.decay * (direction_ * (depth - slab.near_depth)));
  const BesselPair own = shape(slab, depth, direction_ > 0);
  return {fade * own.order1, -direction_ * slab.decay * fade * own.order0};
}

LayerWave::Value LayerWave::returning_wave(const Slab& slab, double depth) const {
  const Complex fade =
      slab.returning_scale * std::exp(-slab.decay * std::max(direction_ * (slab.far_depth - depth), 0.0));
  const BesselPair own = shape(slab, depth, direction_ < 0);
  return {fade * own.order1, direction_ * slab.decay * fade * own.order0};
}

}  // namespace foucault
