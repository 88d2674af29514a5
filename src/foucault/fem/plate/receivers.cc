#include "foucault/fem/plate/receivers.h"

#include <algorithm>
#include <cmath>

#include "foucault/fem/core/gauss.h"

namespace foucault::plate {

Winding winding_of(const Probe& probe, const Channel& channel) {
  return channel.is_coil() ? winding_of(probe, probe.coils[channel.part])
                           : winding_of(probe, probe.sensors[channel.part]);
}

double finest_detail(const Probe& probe, const Channel& channel) {
  if (!channel.is_coil())
    return std::max(probe.sensors[channel.part].height / 50, probe.coils.front().outer_radius / 1000);
  const Coil& coil = probe.coils[channel.part];
  return std::max(winding_of(probe, coil).section_size(), coil.outer_radius / 10) / 100;
}

Receivers::Receivers(const Setup& setup, double frequency_hz, const SlotLayout& layout, WindingCache& cache) {
  const Probe& probe = setup.probe;
  std::vector<Winding> windings;
  for (const Channel& channel : channels_of(setup)) {
    const Winding winding = winding_of(probe, channel);
    const double blur = finest_detail(probe, channel);
    const std::size_t field = std::ranges::find(windings, winding) - windings.begin();
    if (field == windings.size()) {
      windings.push_back(winding);
      fields_.emplace_back(setup, frequency_hz, winding, layout.top(), blur, cache);
    }
    if (channel.is_coil()) {
      const Coil& coil = probe.coils[channel.part];
      receivers_.push_back({field, coil.current, {{layout.turned({coil.x, coil.z}), 1}}});
      continue;
    }
    const Sensor& sensor = probe.sensors[channel.part];
    Receiver receiver{field, 0};
    const double clearance = std::max(winding.heights.low + layout.top(), blur);
    const int pieces = std::min(32.0, 1 + sensor.width / clearance / 2);
    const int points = std::min(7.0, 2 + 4 * std::sqrt(sensor.width / clearance));
    for (int piece = 0; piece < pieces; ++piece)
      for (const auto& [position, weight] : gauss_rule(points))
        receiver.axles.push_back(
            {layout.turned({sensor.x + ((piece + position) / pieces - 0.5) * sensor.width, sensor.z}),
             weight / pieces});
    if (channel.quantity == Channel::Quantity::bx) receiver.direction = layout.turned({1, 0});
    if (channel.quantity == Channel::Quantity::bz) receiver.direction = layout.turned({0, 1});
    receivers_.push_back(receiver);
  }
}

std::array<Eigen::MatrixXcd, 2> Receivers::field(std::size_t channel, SurfacePoint place,
                                                 std::span<const double> depths,
                                                 std::span<const SurfacePoint> points) {
  const Receiver& receiver = receivers_[channel];
  ProbeField& source = fields_[receiver.field];
  std::array<Eigen::MatrixXcd, 2> result;
  result.fill(Eigen::MatrixXcd::Zero(depths.size(), points.size()));
  std::vector<std::pair<double, int>> order(points.size());
  std::vector<double> radii(points.size());
  std::vector<Complex> values(points.size());
  std::vector<SurfacePoint> arms(points.size());
  for (const Axle& axle : receiver.axles) {
    const SurfacePoint centre{place.x + axle.offset.x, place.z + axle.offset.z};
    for (std::size_t i = 0; i < points.size(); ++i)
      order[i] = {std::sqrt(std::norm(Complex(points[i].x - centre.x, points[i].z - centre.z))), i};
    std::ranges::sort(order, {}, &std::pair<double, int>::first);  // The tables are quickest in order.
    for (std::size_t i = 0; i < points.size(); ++i) {
      radii[i] = order[i].first;
      arms[i] = {points[order[i].second].x - centre.x, points[order[i].second].z - centre.z};
    }
    const auto add = [&](Radial part, const auto& lever) {
      for (std::size_t depth = 0; depth < depths.size(); ++depth) {
        source.evaluate(part, depths[depth], radii, values);
        for (std::size_t i = 0; i < points.size(); ++i) {
          const SurfacePoint arm = lever(arms[i]);
          result[0](depth, order[i].second) += axle.weight * arm.z * values[i];
          result[1](depth, order[i].second) -= axle.weight * arm.x * values[i];
        }
      }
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
  return result;
}

}  // namespace foucault::plate
