#include "foucault/fem/section/incident/probe_part.h"

#include <gsl/gsl_sf_bessel.h>

#include <algorithm>
#include <cmath>

#include "foucault/fem/core/gauss.h"

namespace foucault::section {
namespace {

ProbePart coil_part(const Setup& setup, const Coil& coil) {
  const double width = coil.outer_radius - coil.inner_radius;
  const double density = coil.turns / (width * coil.height);
  if (setup.specimen.geometry == Geometry::tube) {
    const double wall = setup.specimen.tube_inner_radius;
    return {coil.place.x,
            {coil.height / 2},
            false,
            {2, -1, {coil.height / 2}},
            {coil.inner_radius - wall, coil.outer_radius - wall, 2 * pi * density, 1},
            coil.current};
  }
  const double underside = -setup.probe.lift_off - coil.place.y;
  return {coil.place.x,
          {coil.inner_radius, coil.outer_radius},
          true,
          {Complex(0, 4), -1, {coil.inner_radius + width / 2, width / 2}},
          {underside - coil.height, underside, density},
          coil.current};
}

// Planar: B = (∂A/∂y, -∂A/∂x) with y against depth. Tube: B = (∂A/∂r + A/r, -∂A/∂x) with r along depth.
ProbePart sensor_part(const Setup& setup, const Sensor& sensor, bool reads_bx) {
  const double per_area = 1 / (sensor.width * sensor.height);
  const double underside = -setup.probe.lift_off - sensor.place.y;
  const double top = underside - sensor.height;
  const double half_width = sensor.width / 2;
  if (!reads_bx)
    return {sensor.place.x, {half_width}, true, {Complex(0, 2), 0, {half_width}}, {top, underside, per_area}};
  return {sensor.place.x,
          {half_width},
          false,
          {2, -1, {half_width}},
          setup.specimen.geometry == Geometry::tube ? DepthSpread{top, underside, per_area, -1, per_area}
                                                    : DepthSpread{top, underside, 0, 0, -per_area}};
}

/// Fourteen points integrate exp(-t) over this span to 1e-9, and nothing is left beyond it.
constexpr double fading_span = 20;

template <class Function>
double integrate(double from, double to, const Function& function) {
  if (to <= from) return 0;
  double sum = 0;
  for (const GaussPoint& node : gauss_rule(14))
    sum += node.weight * function(from + node.position * (to - from));
  return sum * (to - from);
}

}  // namespace

std::vector<ProbePart> probe_parts(const Setup& setup) {
  std::vector<ProbePart> parts;
  for (const Channel& channel : ports_of(setup))
    parts.push_back(channel.is_coil() ? coil_part(setup, setup.probe.coils[channel.part])
                                      : sensor_part(setup, setup.probe.sensors[channel.part],
                                                    channel.quantity == Channel::Quantity::bx));
  return parts;
}

AirWave::AirWave(const Setup& setup, double wavenumber)
    : wavenumber_(wavenumber),
      is_tube_(setup.specimen.geometry == Geometry::tube),
      tube_radius_(setup.specimen.tube_inner_radius),
      strength_(mu0 / (2 * (is_tube_ ? pi : wavenumber))) {}

double AirWave::at(const DepthSpread& source, double depth) const {
  if (is_tube_ && tube_radius_ + depth <= 1e-12 * tube_radius_) return 0;  // the axis
  const auto from_above = [&](double d) { return inward_shape(d) * std::exp(wavenumber_ * (d - depth)); };
  const auto from_below = [&](double d) { return outward_shape(d) * std::exp(wavenumber_ * (depth - d)); };
  double above = 0;
  double below = 0;
  if (source.band != 0) {
    const double span = fading_span / wavenumber_;
    const double last_above = std::min(depth, source.bottom);
    const double first_below = std::max(depth, source.top);
    above = integrate(std::max(source.top, last_above - span), last_above,
                      [&](double d) { return density(source, d) * from_above(d); });
    below = integrate(first_below, std::min(source.bottom, first_below + span),
                      [&](double d) { return density(source, d) * from_below(d); });
  }
  if (source.sheet != 0) {
    for (const auto& [face, weight] : {std::pair(source.top, -source.sheet), {source.bottom, source.sheet}})
      (face <= depth ? above : below) += weight * (face <= depth ? from_above(face) : from_below(face));
  }
  return strength_ * (above * outward_shape(depth) + below * inward_shape(depth));
}

double AirWave::coupling(const DepthSpread& source, const DepthSpread& receiver) const {
  double sum =
      receiver.sheet == 0 ? 0 : receiver.sheet * (at(source, receiver.bottom) - at(source, receiver.top));
  if (receiver.band == 0) return sum;
  // The source's field turns within 1/k of its faces, and is smooth elsewhere.
  const double span = fading_span / wavenumber_;
  std::vector<double> stops{receiver.top, receiver.bottom};
  for (const double face : {source.top, source.bottom})
    for (const double offset : {-span, 0.0, span})
      stops.push_back(std::clamp(face + offset, receiver.top, receiver.bottom));
  std::ranges::sort(stops);
  for (std::size_t i = 0; i + 1 < stops.size(); ++i)
    sum += integrate(stops[i], stops[i + 1], [&](double d) { return density(receiver, d) * at(source, d); });
  return sum;
}

double AirWave::fading(double from, double to) const {
  return std::exp(-wavenumber_ * std::abs(to - from)) *
         (to < from ? inward_shape(to) / inward_shape(from) : outward_shape(to) / outward_shape(from));
}

double AirWave::inward_shape(double depth) const {
  const double argument = wavenumber_ * (tube_radius_ + depth);
  return !is_tube_ ? 1 : argument > 0 ? gsl_sf_bessel_I1_scaled(argument) : 0;
}

double AirWave::outward_shape(double depth) const {
  return !is_tube_ ? 1 : gsl_sf_bessel_K1_scaled(wavenumber_ * (tube_radius_ + depth));
}

double AirWave::density(const DepthSpread& spread, double depth) const {
  if (spread.radius_power == 0) return spread.band;
  return spread.radius_power > 0 ? spread.band * (tube_radius_ + depth)
                                 : spread.band / (tube_radius_ + depth);
}

}  // namespace foucault::section
