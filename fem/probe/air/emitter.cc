#include "foucault/fem/probe/air/emitter.h"

#include <algorithm>

#include "foucault/support/numbers.h"

namespace foucault::probes {

double Emitter::radius() const {
  return std::hypot(std::hypot(half_runs[0], half_runs[1]) + section.outer, section.high);
}

double Emitter::distance(const Vector& point) const {
  const Vector own = frame.local(point);
  if (moment) return std::hypot(section.distance(own[0], own[2]), own[1]);
  const double first = std::abs(own[0]) - half_runs[0];
  const double second = std::abs(own[1]) - half_runs[1];
  return section.distance(first > 0 && second > 0 ? std::hypot(first, second) : std::max(first, second),
                          own[2]);
}

double Emitter::softness() const {
  if (moment) return section.longer_side() / 50;
  return std::min(0.2 * section.shorter_side() + 1e-3 * std::min(section.longer_side(), section.outer),
                  section.outer / 4);
}

std::vector<Vector> Emitter::rim_points(double spacing) const {
  std::vector<Vector> points;
  for (const double level : {section.low, section.high})
    for (const double rim : {section.inner, section.outer}) {
      if (moment) {
        points.push_back(frame.global({rim, 0, level}));
        continue;
      }
      const int steps = std::clamp(std::ceil(pi / 2 * rim / spacing), 2.0, 64.0);
      for (int i = 0; i <= steps; ++i)
        for (const double first : {-1, 1})
          for (const double second : {-1, 1})
            points.push_back(
                frame.global({first * (half_runs[0] + rim * std::cos(pi / 2 * i / steps)),
                              second * (half_runs[1] + rim * std::sin(pi / 2 * i / steps)), level}));
    }
  return points;
}

bool Emitter::is_like(const Emitter& other) const {
  return section == other.section && half_runs == other.half_runs && turns == other.turns &&
         moment.has_value() == other.moment.has_value() &&
         (!moment || (*moment - *other.moment).norm() < 1e-9) && frame.is_like(other.frame, radius());
}

}  // namespace foucault::probes
