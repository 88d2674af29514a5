#include "foucault/fem/plate/incident/receivers.h"

#include <algorithm>
#include <cmath>

#include "foucault/fem/core/gauss.h"

namespace foucault::plate {

namespace {

/// From a point to the rectangle round some others.
double distance_to_bounds(SurfacePoint from, std::span<const SurfacePoint> points) {
  const auto beyond = [&](double SurfacePoint::*axis) {
    const auto [low, high] = std::ranges::minmax(points, {}, axis);
    return std::max({0.0, low.*axis - from.*axis, from.*axis - high.*axis});
  };
  return std::hypot(beyond(&SurfacePoint::x), beyond(&SurfacePoint::z));
}

/// The dipoles that stand for a sensor, from its middle. The further it is from the slots, the fewer will do.
std::vector<GaussPoint> dipole_row(double width, double distance) {
  const int pieces = std::min(32.0, 1 + width / distance / 2);
  const int points = std::min(7.0, 2 + 4 * std::sqrt(width / distance));
  std::vector<GaussPoint> row;
  for (int piece = 0; piece < pieces; ++piece)
    for (const auto& [position, weight] : gauss_rule(points))
      row.push_back({((piece + position) / pieces - 0.5) * width, weight / pieces});
  return row;
}

}  // namespace

Receivers::Receivers(const Setup& setup, const Frequency& frequency, double angle, double top,
                     WindingCache& cache)
    : x_direction_{std::cos(angle), -std::sin(angle)} {
  const auto turned = [&](SurfacePoint way) {
    return SurfacePoint{way.x * x_direction_.x - way.z * x_direction_.z,
                        way.z * x_direction_.x + way.x * x_direction_.z};
  };
  const Probe& probe = setup.probe;
  std::vector<Winding> windings;
  for (const Channel& channel : channels_of(setup)) {
    const Winding winding = winding_of(probe, channel);
    const double blur =
        channel.is_coil() ? finest_detail(winding) : finest_detail(probe, probe.sensors[channel.part]);
    const std::size_t field = std::ranges::find(windings, winding) - windings.begin();
    if (field == windings.size()) {
      windings.push_back(winding);
      fields_.emplace_back(setup, frequency, winding, top, blur, cache);
    }
    if (channel.is_coil()) {
      const Coil& coil = probe.coils[channel.part];
      receivers_.push_back({field, turned({coil.place.x, coil.place.z})});
      continue;
    }
    const Sensor& sensor = probe.sensors[channel.part];
    Receiver receiver{field, turned({sensor.place.x, sensor.place.z}), sensor.width,
                      std::max(winding.heights.low + top, blur)};
    if (channel.quantity == Channel::Quantity::bx) receiver.direction = x_direction_;
    if (channel.quantity == Channel::Quantity::bz) receiver.direction = turned({0, 1});
    receivers_.push_back(receiver);
  }
}

void Receivers::evaluate(std::size_t channel, std::span<const SurfacePoint> points,
                         std::span<const double> depths, Values values) {
  const Receiver& receiver = receivers_[channel];
  const SurfacePoint middle = receiver.offset;
  std::vector<GaussPoint> axles{{0, 1}};
  if (receiver.width > 0) {
    const double aside = std::max(distance_to_bounds(middle, points) - receiver.width / 2, 0.0);
    axles = dipole_row(receiver.width, std::hypot(receiver.clearance, aside));
  }

  std::ranges::fill(values.x, 0);
  std::ranges::fill(values.z, 0);
  std::vector<double> radii(points.size());
  std::vector<SurfacePoint> levers(points.size());
  for (const GaussPoint& axle : axles) {
    const auto add = [&](Radial part, const auto& lever_of) {
      for (std::size_t i = 0; i < points.size(); ++i) {
        const SurfacePoint arm{points[i].x - middle.x - axle.position * x_direction_.x,
                               points[i].z - middle.z - axle.position * x_direction_.z};
        const SurfacePoint lever = lever_of(arm);
        radii[i] = std::sqrt(arm.x * arm.x + arm.z * arm.z);
        levers[i] = {axle.weight * lever.x, axle.weight * lever.z};
      }
      fields_[receiver.field].add(part, depths, radii, levers, values);
    };
    if (!receiver.direction) {
      add(Radial::round, [](SurfacePoint arm) { return arm; });
      continue;
    }
    const SurfacePoint direction = *receiver.direction;
    add(Radial::level, [&](SurfacePoint) { return direction; });
    add(Radial::bend, [&](SurfacePoint arm) {
      const double ahead = arm.x * direction.x + arm.z * direction.z;
      return SurfacePoint{arm.x * ahead, arm.z * ahead};
    });
  }
}

}  // namespace foucault::plate
