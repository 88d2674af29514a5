#include <Eigen/Geometry>
#include <algorithm>

#include "foucault/fem/probe/air/emitter.h"
#include "foucault/fem/probe/air/graded_rule.h"
#include "foucault/support/numbers.h"

namespace foucault::probes {
namespace {

/// What one cross-section of a winding adds: A along its current, and B outwards and along the axis.
struct SectionField {
  double potential = 0;
  double outward = 0;
  double axial = 0;
};

/// The observer stands at `radius` and `level` in the section's plane, and `off_plane` out of it. Each part
/// of the section counts by its radius if `is_curved`. The integrals are Urankar's (IEEE Trans. Magn. 18,
/// 1982).
SectionField section_field(const RingSection& section, double radius, double level, double off_plane,
                           bool is_curved) {
  const double slope = is_curved ? 1 : 0;
  const double offset = is_curved ? radius : 1;
  const double p2 = off_plane * off_plane;
  const double gap = section.distance(radius, level);
  SectionField sum;
  // From afar the closed form would cancel, and three points each way give 1e-8.
  if (gap * gap + p2 > 25 * section.longer_side() * section.longer_side()) {
    static const std::vector<GaussPoint>& rule = gauss_rule(3);
    for (const GaussPoint& across : rule)
      for (const GaussPoint& up : rule) {
        const double u = section.inner + across.position * section.width() - radius;
        const double v = section.low + up.position * section.height() - level;
        const double inverse_square = 1 / (u * u + v * v + p2);
        const double term = across.weight * up.weight * (slope * u + offset) * std::sqrt(inverse_square);
        sum = {sum.potential + term, sum.outward - term * v * inverse_square,
               sum.axial + term * u * inverse_square};
      }
    return sum;
  }
  const auto log_of_sum = [](double along, double rest_squared, double distance) {
    return std::log((along > 0 ? along + distance : rest_squared / (distance - along)) + 1e-300);
  };
  const double density = 1 / (section.width() * section.height());
  for (int corner = 0; corner < 4; ++corner) {
    const double u = (corner % 2 == 0 ? section.inner : section.outer) - radius;
    const double v = (corner < 2 ? section.low : section.high) - level;
    const double distance = std::sqrt(u * u + v * v + p2) + 1e-300;
    const double log_u = log_of_sum(u, v * v + p2, distance);
    const double log_v = log_of_sum(v, u * u + p2, distance);
    const double squares = v * log_u - (p2 > 0 ? off_plane * std::atan(u * v / (off_plane * distance)) : 0);
    const double sign = corner == 0 || corner == 3 ? density : -density;
    sum.potential +=
        sign * (slope * (v * distance + (u * u + p2) * log_v) / 2 + offset * (u * log_v + squares));
    sum.outward += sign * (slope * distance + offset * log_u);
    sum.axial += sign * (slope * squares - offset * log_v);
  }
  return sum;
}

/// Visits Gauss points from `from` to `to`, for a function that is singular `clearance` away from 0.
template <class Visit>
void ladder(double from, double to, double clearance, double longest, const Visit& visit) {
  const double nearest = std::clamp(0.0, from, to);
  for (const double end : {from, to}) {
    const double way = end < nearest ? -1 : 1;
    const double length = std::abs(end - nearest);
    for (double done = 0; done < length;) {
      const double reach = std::hypot(std::abs(nearest) + done, clearance);
      const double step = std::min({length - done, (done > clearance ? 2.2 : 1.2) * reach, longest});
      for (const auto& [position, weight] : gauss_rule(step < 0.2 * std::min(reach, 2 * longest) ? 4 : 6))
        visit(nearest + way * (done + position * step), weight * step);
      done = step == length - done ? length : done + step;
    }
  }
}

/// How far a point in a section's plane is from its outline, where the field is not smooth.
double from_outline(const RingSection& section, double radius, double level) {
  const double inside =
      std::min({radius - section.inner, section.outer - radius, level - section.low, section.high - level});
  return std::max({inside, section.distance(radius, level), 1e-4 * section.longer_side()});
}

void add_section(const SectionField& own, double weight, double cosine, double sine, AirField& field) {
  field.a += weight * own.potential * Vector(-sine, cosine, 0);
  field.b += weight * Vector(own.outward * cosine, own.outward * sine, own.axial);
}

/// An arc round the origin, between two angles from the observer's, in directions that are turned with those.
AirField arc_field(const RingSection& section, double radius, double level, double from, double to) {
  AirField field;
  const double clearance = from_outline(section, radius, level) / std::sqrt(radius * section.outer + 1e-300);
  ladder(from, to, std::min(clearance, 2 * std::asinh(clearance / 2) + 1), pi / 2,
         [&](double angle, double weight) {
           const double cosine = std::cos(angle);
           const double sine = std::sin(angle);
           add_section(section_field(section, radius * cosine, level, radius * sine, true), weight, cosine,
                       sine, field);
         });
  return field;
}

void add_turned(const AirField& part, double angle, AirField& field) {
  const Eigen::Matrix3d turn = Eigen::AngleAxisd(angle, Vector::UnitZ()).toRotationMatrix();
  field.a += turn * part.a;
  field.b += turn * part.b;
}

/// Of one turn in its own frame, without μ0 / 4π.
AirField winding_field(const Emitter& coil, const Vector& point) {
  AirField field;
  if (coil.is_round()) {
    const AirField half = arc_field(coil.section, std::hypot(point[0], point[1]), point[2], 0, pi);
    add_turned({{0, 2 * half.a[1], 0}, {2 * half.b[0], 0, 2 * half.b[2]}}, std::atan2(point[1], point[0]),
               field);
    return field;
  }
  // Each side with the corner that follows it, in directions that are turned to face that side.
  Complex facing = 1;
  for (int side = 0; side < 4; ++side, facing *= Complex(0, 1)) {
    const Complex from_corner = Complex(point[0], point[1]) * std::conj(facing) -
                                Complex(coil.half_runs[side % 2], coil.half_runs[1 - side % 2]);
    const double run = 2 * coil.half_runs[1 - side % 2];
    ladder(from_corner.imag(), from_corner.imag() + run,
           from_outline(coil.section, from_corner.real(), point[2]), infinity,
           [&](double off_plane, double weight) {
             add_section(section_field(coil.section, from_corner.real(), point[2], off_plane, false), weight,
                         facing.real(), facing.imag(), field);
           });
    const double middle = std::remainder(pi / 4 - std::arg(from_corner), 2 * pi);
    add_turned(arc_field(coil.section, std::abs(from_corner), point[2], middle - pi / 4, middle + pi / 4),
               side * pi / 2 + std::arg(from_corner), field);
  }
  return field;
}

/// Visits points of a sensor's side, seen from `place` along it and `aside` off it. The weights add up to 1.
template <class Visit>
void along_side(double from, double to, double place, double aside, const Visit& visit) {
  const double length = to - from;
  if (length < 2e-3 * std::hypot(aside, place - from)) return visit((from + to) / 2 - place, 1.0);
  ladder(from - place, to - place, std::max(aside, 1e-3 * length), infinity,
         [&](double offset, double weight) { visit(offset, weight / length); });
}

AirField dipoles_field(const RingSection& section, const Vector& moment, const Vector& point) {
  AirField field;
  const double aside = std::hypot(point[1], section.distance(section.inner, point[2]));
  along_side(section.inner, section.outer, point[0], aside, [&](double along, double weight) {
    along_side(section.low, section.high, point[2], std::hypot(along, point[1]),
               [&](double up, double share) {
                 const Vector arm(-along, point[1], -up);
                 const double inverse_square = 1 / (arm.squaredNorm() + 1e-40);
                 const double strength = weight * share * inverse_square * std::sqrt(inverse_square);
                 field.a += strength * moment.cross(arm);
                 field.b += strength * (3 * inverse_square * arm.dot(moment) * arm - moment);
               });
  });
  return field;
}

}  // namespace

AirField field_of(const Emitter& emitter, const Vector& point) {
  const Vector own = emitter.frame.local(point);
  const AirField field =
      emitter.moment ? dipoles_field(emitter.section, *emitter.moment, own) : winding_field(emitter, own);
  const Eigen::Matrix3d scaled = mu0 / (4 * pi) * emitter.turns * emitter.frame.directions;
  return {scaled * field.a, scaled * field.b};
}

}  // namespace foucault::probes
