#include "foucault/report/probe_drawing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "foucault/inspection/problem/probe_geometry.h"

namespace foucault::report {
namespace {

/// An array's parts share a few entries of the legend.
constexpr std::size_t most_named_parts = 6;

Region piece_region(const Setup& setup, const ProbePiece& piece, const Polyline& outline) {
  const Probe& probe = setup.probe;
  if (piece.kind == ProbePiece::Kind::core) {
    const Material& material = probe.cores[piece.index].material;
    if (material == Material{}) return region_of("former", Region::Fill::insulator, outline);
    return material.relative_permeability > 1 ? region_of("core", Region::Fill::core, outline)
                                              : region_of("shield", Region::Fill::shield, outline);
  }
  const bool is_named = probe.coils.size() + probe.sensors.size() <= most_named_parts;
  if (piece.kind == ProbePiece::Kind::sensor)
    return region_of(is_named ? probe.sensors[piece.index].name : "sensor", Region::Fill::sensor, outline);
  const Coil& coil = probe.coils[piece.index];
  const auto drives_it = [&](const TimeSlot& slot) {
    return std::ranges::count(slot.drive, piece.index, &Term::index) > 0;
  };
  if (coil.bias != 0 ||
      (probe.slots.empty() ? coil.current != 0 : std::ranges::any_of(probe.slots, drives_it)))
    return region_of(is_named ? coil.name : "driven coil", Region::Fill::driven_coil, outline);
  return region_of(is_named ? coil.name : "pick-up", Region::Fill::pick_up, outline);
}

/// Along its axis. The inner outline runs the other way round, which leaves a hole.
Polyline ring_outline(const ProbePiece& piece) {
  constexpr int steps_per_corner = 12;
  const auto rounded_rectangle = [&](double radius) {
    Polyline outline;
    for (int corner = 0; corner < 4; ++corner) {
      for (int step = 0; step <= steps_per_corner; ++step) {
        const Complex point =
            std::polar(radius, pi / 2 * (corner + static_cast<double>(step) / steps_per_corner));
        outline.push_back({point.real() + piece.straight[0] / (corner % 3 == 0 ? 2 : -2),
                           point.imag() + piece.straight[1] / (corner < 2 ? 2 : -2)});
      }
    }
    outline.push_back(outline.front());
    return outline;
  };
  Polyline ring = rounded_rectangle(piece.outer_radius);
  const Polyline hole = rounded_rectangle(piece.inner_radius);
  if (piece.inner_radius > 0 || piece.straight != std::array{0.0, 0.0})
    ring.insert(ring.end(), hole.rbegin(), hole.rend());
  return ring;
}

/// Its section in its own x and y.
std::vector<Polyline> side_outlines(const ProbePiece& piece) {
  if (piece.axis == foucault::Axis::z) return {ring_outline(piece)};
  const double inner = piece.inner_radius + piece.straight[0] / 2;
  const double outer = piece.outer_radius + piece.straight[0] / 2;
  const auto bar = [&](double from, double to) {
    return box_outline(piece.axis == foucault::Axis::y
                           ? SectionBox{from, to, -piece.height / 2, piece.height / 2}
                           : SectionBox{-piece.height / 2, piece.height / 2, from, to});
  };
  if (piece.is_coaxial) return {bar(inner, outer)};
  if (inner == 0) return {bar(-outer, outer)};
  return {bar(-outer, -inner), bar(inner, outer)};
}

std::string in_millimetres(double length) { return rounded(length / millimetre, 4); }

/// Adds the columns of the rings' places and axes that are not 0 or usual throughout.
template <class Ring>
void add_placements(Table& table, const std::vector<Ring>& rings) {
  const auto add = [&](const char* title, const std::string& usual,
                       const std::function<std::string(const Ring&)>& cell) {
    if (std::ranges::all_of(rings, [&](const Ring& ring) { return cell(ring) == usual; })) return;
    table.header.emplace_back(title);
    for (std::size_t i = 0; i < rings.size(); ++i) table.rows[i].push_back(cell(rings[i]));
  };
  const std::string zero = rounded(0, 4);
  add("x (mm)", zero, [](const Ring& ring) { return in_millimetres(ring.place.x); });
  add("y (mm)", zero, [](const Ring& ring) { return in_millimetres(ring.place.y); });
  add("z (mm)", zero, [](const Ring& ring) { return in_millimetres(ring.place.z); });
  add("Around (°)", zero, [](const Ring& ring) { return rounded(ring.place.around / degree, 4); });
  add("Axis", "",
      [](const Ring& ring) { return ring.axis ? std::string(1, "xyz"[static_cast<int>(*ring.axis)]) : ""; });
  if constexpr (std::is_same_v<Ring, Coil>)
    add("Straight runs (mm)", "", [](const Coil& coil) {
      return coil.straight == std::array{0.0, 0.0}
                 ? ""
                 : in_millimetres(coil.straight[0]) + " by " + in_millimetres(coil.straight[1]);
    });
}

Table coil_table(const Setup& setup) {
  const Probe& probe = setup.probe;
  Table table{"Coils",
              {"Name", "Inner radius (mm)", "Outer radius (mm)", "Height (mm)", "Turns", "Current (A)"}};
  for (const Coil& coil : probe.coils)
    table.rows.push_back({coil.name, in_millimetres(coil.inner_radius), in_millimetres(coil.outer_radius),
                          in_millimetres(coil.height), rounded(coil.turns, 4), rounded(coil.current, 4)});
  if (std::ranges::any_of(probe.coils, [](const Coil& coil) { return coil.bias != 0; })) {
    table.header.emplace_back("Steady current (A)");
    for (std::size_t i = 0; i < probe.coils.size(); ++i)
      table.rows[i].push_back(rounded(probe.coils[i].bias, 4));
  }
  add_placements(table, probe.coils);
  std::vector<std::string> stance;
  if (setup.specimen.geometry != Geometry::tube ||
      std::ranges::any_of(probe.coils, [](const Coil& coil) { return coil.axis.has_value(); }))
    stance.push_back(fmt::format("The lift-off of the case drawn is {} mm.", in_millimetres(probe.lift_off)));
  if (probe.tilt != 0)
    stance.push_back(fmt::format("The probe is tilted by {}°.", rounded(probe.tilt / degree, 4)));
  if (probe.eccentricity != 0)
    stance.push_back(fmt::format("It lies {} mm off the axis.", in_millimetres(probe.eccentricity)));
  table.caption = fmt::format("{}", fmt::join(stance, " "));
  return table;
}

Table core_table(const Probe& probe) {
  Table table{"Cores and shields",
              {"Inner radius (mm)", "Outer radius (mm)", "Height (mm)", "Relative permeability",
               "Conductivity (MS/m)"}};
  for (const Core& core : probe.cores)
    table.rows.push_back({in_millimetres(core.inner_radius), in_millimetres(core.outer_radius),
                          in_millimetres(core.height), rounded(core.material.relative_permeability, 4),
                          rounded(core.material.conductivity / 1e6, 4)});
  add_placements(table, probe.cores);
  return table;
}

Table slot_table(const Setup& setup) {
  const std::vector<Channel> ports = ports_of(setup);
  const auto name_of = [&](const Term& term) {
    return ports[term.index].is_coil() ? setup.probe.coils[term.index].name : ports[term.index].name;
  };
  Table table{"Channels", {"Name", "Driven", "Read"}};
  for (const Channel& channel : channels_of(setup)) {
    const TimeSlot& slot = setup.probe.slots[channel.part];
    std::vector<std::string> driven;
    for (const Term& term : slot.drive)
      driven.push_back(fmt::format("{} at {} A", name_of(term), rounded(term.weight, 4)));
    std::string sum;
    for (const Term& term : slot.read) {
      sum += term.weight < 0 ? " − " : sum.empty() ? "" : " + ";
      sum += (std::abs(term.weight) == 1 ? "" : rounded(std::abs(term.weight), 4) + " × ") + name_of(term);
    }
    table.rows.push_back({channel.name, fmt::format("{}", fmt::join(driven, ", ")), sum});
  }
  return table;
}

}  // namespace

Region region_of(std::string name, Region::Fill fill, const Polyline& outline) {
  Region region{.name = std::move(name), .fill = fill};
  for (const SectionPoint& point : outline) {
    region.x.push_back(point.x / millimetre);
    region.y.push_back(point.depth / millimetre);
  }
  return region;
}

std::vector<Region> probe_from_side(const Setup& setup, double x) {
  const std::vector<Pose> poses = poses_of(setup);
  std::vector<Region> regions;
  for (std::size_t i = 0; const ProbePiece& piece : pieces_of(setup)) {
    const Pose& pose = poses[i++];
    const auto depth_of = [&](const Pose::Vector& vector) {
      const double around = piece.place.around;
      return setup.specimen.geometry == Geometry::tube
                 ? vector[1] * std::cos(around) + vector[2] * std::sin(around)
                 : -vector[1];
    };
    for (Polyline& outline : side_outlines(piece)) {
      for (SectionPoint& point : outline)
        point = {x + pose.centre[0] + point.x * pose.frame[0][0] + point.depth * pose.frame[1][0],
                 depth_of(pose.centre) + point.x * depth_of(pose.frame[0]) +
                     point.depth * depth_of(pose.frame[1]) - setup.specimen.tube_inner_radius};
      regions.push_back(piece_region(setup, piece, outline));
    }
  }
  return regions;
}

std::vector<Region> probe_from_above(const Setup& setup, double x) {
  std::vector<ProbePiece> pieces = pieces_of(setup);
  // The windings come last, as a cup would hide them.
  std::stable_partition(pieces.begin(), pieces.end(),
                        [](const ProbePiece& piece) { return piece.kind == ProbePiece::Kind::core; });
  std::vector<Region> regions;
  for (const ProbePiece& piece : pieces) {
    if (piece.is_coaxial) continue;
    const bool is_sensor = piece.kind == ProbePiece::Kind::sensor;
    const double along = piece.half_sizes()[0];
    const double across = is_sensor ? along : piece.half_sizes()[2];
    Polyline outline = piece.axis == foucault::Axis::y && !is_sensor
                           ? ring_outline(piece)
                           : box_outline({-along, along, -across, across});
    for (SectionPoint& point : outline)
      point = {x + piece.place.x + point.x,
               piece.place.z + piece.place.around * setup.specimen.arc_radius() + point.depth};
    regions.push_back(piece_region(setup, piece, outline));
  }
  return regions;
}

std::vector<Table> probe_tables(const Setup& setup) {
  std::vector<Table> tables{coil_table(setup)};
  if (!setup.probe.cores.empty()) tables.push_back(core_table(setup.probe));
  if (!setup.probe.slots.empty()) tables.push_back(slot_table(setup));
  return tables;
}

}  // namespace foucault::report
