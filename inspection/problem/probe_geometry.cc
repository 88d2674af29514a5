#include "foucault/inspection/problem/probe_geometry.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault {
namespace {

bool faces_near_side(const ProbePiece& piece) { return !piece.is_coaxial && !piece.is_beyond; }

/// The height of a piece's lowest point above the probe's underside, turned about that at x = 0.
double lowest_point(const ProbePiece& piece, double tilt) {
  const auto [along, up, across] = piece.half_sizes();
  const double corner = piece.axis == Axis::z ? piece.outer_radius : 0;  // its radius, seen along z
  return piece.place.x * std::sin(tilt) + (piece.place.y + up) * std::cos(tilt) -
         (along - corner) * std::abs(std::sin(tilt)) - (up - corner) * std::cos(tilt) - corner;
}

/// The gap under a piece on the near side, if the probe's underside stands at a height above the surface.
double gap_under(const Setup& setup, const ProbePiece& piece, double underside) {
  const double height = underside + lowest_point(piece, setup.probe.tilt);
  if (setup.specimen.geometry != Geometry::tube) return height;
  const double bore = setup.specimen.tube_inner_radius;
  return bore - std::hypot(bore - height, piece.half_sizes()[2]);
}

/// The height of the probe's underside at x = 0 that leaves the least gap as the lift-off says.
double underside_height(const Setup& setup, const std::vector<ProbePiece>& pieces) {
  double least_gap = infinity;
  for (const ProbePiece& piece : pieces)
    if (faces_near_side(piece)) least_gap = std::min(least_gap, setup.probe.lift_off + piece.place.y);
  const double free_radius = setup.specimen.tube_inner_radius - least_gap;
  double height = -infinity;
  for (const ProbePiece& piece : pieces) {
    if (!faces_near_side(piece)) continue;
    const double across = piece.half_sizes()[2];
    const double sagitta =
        setup.specimen.geometry == Geometry::tube && across > 0
            ? free_radius - std::sqrt(std::max(0.0, free_radius * free_radius - across * across))
            : 0;
    height = std::max(height, least_gap + sagitta - lowest_point(piece, setup.probe.tilt));
  }
  return height;
}

/// The largest and the least distance from the tube's axis of a coaxial piece's outer and inner faces.
std::pair<double, double> radial_reach(const Probe& probe, const ProbePiece& piece) {
  const double off_axis = std::abs(probe.eccentricity + piece.place.x * std::sin(probe.tilt)) +
                          piece.height / 2 * std::abs(std::sin(probe.tilt));
  const double runs = std::hypot(piece.straight[0], piece.straight[1]) / 2;
  const double shorter_run = std::min(piece.straight[0], piece.straight[1]) / 2;
  return {piece.outer_radius + runs + off_axis,
          (piece.inner_radius + shorter_run) * std::cos(probe.tilt) - off_axis};
}

}  // namespace

std::array<double, 3> ProbePiece::half_sizes() const {
  if (kind == Kind::sensor) return {outer_radius, height / 2, 0};
  const double first = outer_radius + straight[0] / 2;
  const double second = outer_radius + straight[1] / 2;
  if (axis == Axis::x) return {height / 2, first, second};
  return axis == Axis::y ? std::array{first, height / 2, second} : std::array{first, second, height / 2};
}

std::vector<ProbePiece> pieces_of(const Setup& setup) {
  using enum ProbePiece::Kind;
  const Probe& probe = setup.probe;
  const bool is_tube = setup.specimen.geometry == Geometry::tube;
  const Axis usual = is_tube ? Axis::x : Axis::y;
  std::vector<ProbePiece> pieces;
  for (std::size_t i = 0; const Coil& each : probe.coils)
    pieces.push_back({coil, i++, each.inner_radius, each.outer_radius, each.height, each.place,
                      each.axis.value_or(usual), each.straight});
  for (std::size_t i = 0; const Core& each : probe.cores)
    pieces.push_back({core, i++, each.inner_radius, each.outer_radius, each.height, each.place,
                      each.axis.value_or(usual)});
  for (std::size_t i = 0; const Sensor& each : probe.sensors)
    pieces.push_back({sensor, i++, 0, each.width / 2, each.height, each.place, Axis::y});
  const double middle = setup.specimen.wall_thickness() / 2;
  for (ProbePiece& piece : pieces) {
    piece.is_coaxial = is_tube && piece.axis == Axis::x;
    const double depth =
        piece.is_coaxial ? (piece.inner_radius + piece.outer_radius) / 2 - setup.specimen.tube_inner_radius
                         : -(probe.lift_off + piece.place.y + piece.half_sizes()[1]);
    piece.is_beyond = depth > middle || setup.specimen.is_solid_rod();
  }
  return pieces;
}

std::vector<Pose> poses_of(const Setup& setup) {
  const std::vector<ProbePiece> pieces = pieces_of(setup);
  const double near_underside = underside_height(setup, pieces);
  std::vector<Pose> poses;
  for (const ProbePiece& piece : pieces) {
    const bool is_tilted = piece.is_coaxial || !piece.is_beyond;
    const double cosine = is_tilted ? std::cos(setup.probe.tilt) : 1;
    const double sine = is_tilted ? std::sin(setup.probe.tilt) : 0;
    const double x = piece.place.x;
    const double y = piece.is_coaxial ? 0 : piece.place.y + piece.half_sizes()[1];
    const double underside = piece.is_beyond ? setup.probe.lift_off : near_underside;
    const double pivot = piece.is_coaxial ? setup.probe.eccentricity : underside;
    Pose pose{{x * cosine - y * sine, pivot + x * sine + y * cosine, piece.place.z},
              {{{cosine, sine, 0}, {-sine, cosine, 0}, {0, 0, 1}}}};
    if (setup.specimen.geometry == Geometry::tube && !piece.is_coaxial) {
      const auto turn = [&](Pose::Vector& vector, double surface) {
        const Complex turned = Complex(surface - vector[1], vector[2]) * std::polar(1.0, piece.place.around);
        vector = {vector[0], turned.real(), turned.imag()};
      };
      turn(pose.centre, setup.specimen.tube_inner_radius);
      for (Pose::Vector& direction : pose.frame) turn(direction, 0);
    }
    poses.push_back(pose);
  }
  return poses;
}

std::vector<double> gaps_of(const Setup& setup) {
  const std::vector<ProbePiece> pieces = pieces_of(setup);
  const double underside = underside_height(setup, pieces);
  const double bore = setup.specimen.tube_inner_radius;
  const double wall = setup.specimen.wall_thickness();
  std::vector<double> gaps;
  for (const ProbePiece& piece : pieces) {
    const double lowest = setup.probe.lift_off + piece.place.y;
    if (piece.is_coaxial) {
      const auto [farthest, nearest] = radial_reach(setup.probe, piece);
      gaps.push_back(piece.is_beyond ? nearest - bore - wall : bore - farthest);
    } else if (piece.is_beyond) {
      gaps.push_back(-(lowest + 2 * piece.half_sizes()[1]) - wall);
    } else {
      gaps.push_back(std::min(lowest, 0.0) + std::max(0.0, gap_under(setup, piece, underside)));
    }
  }
  return gaps;
}

std::array<double, 2> clearances_of(const Setup& setup) {
  const std::vector<double> gaps = gaps_of(setup);
  std::array least{infinity, infinity};
  for (std::size_t i = 0; const ProbePiece& piece : pieces_of(setup)) {
    double& own = piece.is_beyond ? least[1] : least[0];
    own = std::min(own, gaps[i++]);
  }
  return least;
}

bool has_2d_probe(const Setup& setup) {
  if (setup.specimen.geometry != Geometry::tube) return setup.specimen.is_endless();
  const auto is_symmetric = [](const ProbePiece& piece) {
    return piece.kind == ProbePiece::Kind::sensor ||
           (piece.is_coaxial && piece.straight == std::array{0.0, 0.0});
  };
  return setup.probe.tilt == 0 && setup.probe.eccentricity == 0 &&
         std::ranges::all_of(pieces_of(setup), is_symmetric);
}

bool has_plain_probe(const Setup& setup) {
  const bool is_tube = setup.specimen.geometry == Geometry::tube;
  const auto is_plain = [&](const ProbePiece& piece) {
    return !piece.is_beyond && piece.place.around == 0 && piece.straight == std::array{0.0, 0.0} &&
           (piece.kind == ProbePiece::Kind::sensor || piece.axis == (is_tube ? Axis::x : Axis::y));
  };
  return setup.probe.cores.empty() && setup.probe.tilt == 0 && setup.probe.eccentricity == 0 &&
         (!is_tube || setup.scan.z_mm.empty()) && std::ranges::all_of(pieces_of(setup), is_plain);
}

}  // namespace foucault
