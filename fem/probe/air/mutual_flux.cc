#include <algorithm>

#include "foucault/fem/probe/air/emitter.h"
#include "foucault/fem/probe/air/graded_rule.h"
#include "foucault/support/numbers.h"

namespace foucault::probes {
namespace {

/// For the mean along one side of a section, in a field that is singular `gap` away. The weights add up to 1.
std::vector<GaussPoint> mean_rule(double from, double to, double gap, double most) {
  const int points = std::min(most, 2.5 + 5 * std::sqrt((to - from) / (gap + 1e-300)));
  std::vector<GaussPoint> rule = gauss_rule(to > from ? points : 1);
  for (GaussPoint& point : rule) point.position = std::lerp(from, to, point.position);
  return rule;
}

double sensor_flux(const Emitter& coil, const Emitter& sensor) {
  const RingSection& section = sensor.section;
  const auto rule = [&](double from, double to, const auto& point_at) {
    if (to == from) return std::vector<GaussPoint>{{from, 1}};
    std::vector<GaussPoint> points = rule_on(
        halved_panels(from, to,
                      [&](double place) { return coil.distance(point_at(place)) / 2 + coil.softness(); }),
        to - from < coil.distance(sensor.frame.centre) / 50 ? 2 : 5);
    for (GaussPoint& point : points) point.weight /= to - from;
    return points;
  };
  const Vector direction = sensor.frame.directions * sensor.moment.value_or(Vector::Zero());
  double flux = 0;
  for (const GaussPoint& up : rule(section.low, section.high, [&](double level) {
         return sensor.frame.global({0, 0, level});
       })) {
    const auto point_at = [&](double place) { return sensor.frame.global({place, 0, up.position}); };
    for (const GaussPoint& along : rule(section.inner, section.outer, point_at))
      flux += up.weight * along.weight * field_of(coil, point_at(along.position)).b.dot(direction);
  }
  return flux;
}

/// A cross-section of a winding, in the plane across its axis.
struct Station {
  Complex origin;   ///< Where its radii are measured from.
  Complex outward;  ///< The direction in which they run.
  double run = 0;   ///< The length that it stands for is this
  double turn = 0;  ///< and this angle times the radius.

  [[nodiscard]] Vector point(double radius, double level) const {
    return {origin.real() + radius * outward.real(), origin.imag() + radius * outward.imag(), level};
  }
};

/// Stations round a winding, closer together near the coil whose field they sample. Where the two share their
/// mirror planes, one quarter stands for all.
std::vector<Station> stations_round(const Emitter& receiver, const Emitter& coil) {
  const Frame relative = coil.frame.within(receiver.frame);
  const bool is_coaxial = relative.centre.head<2>().norm() < 1e-9 * coil.radius() &&
                          relative.directions.col(2).head<2>().norm() < 1e-9;
  if (is_coaxial && coil.is_round() && receiver.is_round()) return {{0, 1, 0, 2 * pi}};
  const bool is_mirrored =
      is_coaxial && std::abs(relative.directions(0, 0) * relative.directions(0, 1)) < 1e-9;
  const RingSection& section = receiver.section;
  const double blur = std::min(section.longer_side(), coil.section.longer_side());
  std::vector<Station> stations;
  const auto add = [&](double length, double scale, const auto& station_at) {
    const auto allowed = [&](double place) {
      const Vector middle = station_at(place, 0).point((section.inner + section.outer) / 2, 0);
      const double apart =
          std::max(coil.distance(receiver.frame.global(middle)) - section.longer_side() / 2, 0.0);
      // Along a coil's own straight side the field changes near the corners only.
      const double from_corner = &coil == &receiver && scale == 1 ? std::min(place, length - place) : 0;
      return (apart + blur + from_corner) * 1.5 / scale;
    };
    if (length > 0)
      for (const auto& [place, weight] : rule_on(halved_panels(0, length, allowed), 6))
        stations.push_back(station_at(place, weight * (is_mirrored ? 4 : 1)));
  };
  Complex facing = 1;
  for (int side = 0; side < 4; ++side, facing *= Complex(0, 1)) {
    const Complex corner(receiver.half_runs[side % 2], receiver.half_runs[1 - side % 2]);
    if (!is_mirrored || side < 2)
      add((is_mirrored ? 1 : 2) * corner.imag(), 1, [&](double place, double weight) {
        return Station{facing * (corner - Complex(0, place)), facing, weight};
      });
    if (!is_mirrored || side == 0)
      add(pi / 2, section.outer, [&](double angle, double weight) {
        return Station{facing * corner, facing * std::polar(1.0, angle), 0, weight};
      });
  }
  return stations;
}

}  // namespace

double mutual_flux(const Emitter& coil, const Emitter& receiver) {
  if (receiver.moment) return sensor_flux(coil, receiver);
  const RingSection& section = receiver.section;
  const std::vector<Station> stations = stations_round(receiver, coil);
  // Enough for 1e-5 in the coil's own winding, where A has kinks in its second derivatives.
  const auto most = [&](double side) {
    return std::clamp(
        (stations.size() == 1 ? 16 : 9) * std::pow(side / (section.width() + section.height() - side), 0.2),
        3.0, 32.0);
  };
  double flux = 0;
  for (const Station& station : stations) {
    const Vector middle = receiver.frame.global(station.point((section.inner + section.outer) / 2, 0));
    const double gap =
        std::max(coil.distance(middle) - std::hypot(section.width(), section.height()) / 2, 0.0);
    const Vector along =
        receiver.frame.directions * Vector(-station.outward.imag(), station.outward.real(), 0);
    for (const GaussPoint& across : mean_rule(section.inner, section.outer, gap, most(section.width())))
      for (const GaussPoint& up : mean_rule(section.low, section.high, gap, most(section.height())))
        flux +=
            across.weight * up.weight * (station.run + station.turn * across.position) *
            field_of(coil, receiver.frame.global(station.point(across.position, up.position))).a.dot(along);
  }
  return receiver.turns * flux;
}

}  // namespace foucault::probes
