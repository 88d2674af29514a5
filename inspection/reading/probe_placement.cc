#include "foucault/inspection/reading/probe_placement.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "foucault/inspection/problem/probe_geometry.h"
#include "foucault/inspection/problem/probe_overlap.h"

namespace foucault {
namespace {

constexpr double length_rounding = 1e-15;

bool is_coaxial(const RingSpec& ring, Geometry geometry) {
  return geometry == Geometry::tube && (ring.axis.empty() || ring.axis == "x");
}

void check_offset_keys(const OffsetSpec& offset, Geometry geometry, const std::string& path) {
  if (geometry != Geometry::plate && is_ever_nonzero(offset.z))
    throw KeyError(
        path + ".z_mm", "needs geometry = \"plate\"{}",
        geometry == Geometry::tube ? "; in a tube give around_deg" : ", which has a third direction");
  if (geometry != Geometry::tube && is_ever_nonzero(offset.around))
    throw KeyError(path + ".around_deg", "needs geometry = \"tube\"");
}

void check_ring_keys(const RingSpec& ring, Geometry geometry, const std::string& path) {
  check_offset_keys(ring.offset, geometry, path);
  if (is_coaxial(ring, geometry) && (is_ever_nonzero(ring.offset.y) || is_ever_nonzero(ring.offset.around)))
    throw KeyError(
        path + (is_ever_nonzero(ring.offset.y) ? ".y_mm" : ".around_deg"),
        "has no meaning in a tube, where a bobbin's radii set its gap; axis = \"y\" makes it face the "
        "wall");
  if (geometry == Geometry::planar && ring.axis == "z")
    throw KeyError(path + ".axis",
                   "is 'z', which needs geometry = \"plate\": planar currents all run along z");
}

void check_coil_keys(const CoilSpec& coil, Geometry geometry, const std::string& path) {
  check_ring_keys(coil, geometry, path);
  if (coil.current.is_open() && coil.current.min * coil.current.max <= 0)
    throw KeyError(path + ".current_a", "has a range that holds 0, where a driven coil turns into a pick-up");
  if (coil.straight.size() == 1) throw KeyError(path + ".straight_mm", "needs two lengths, such as [4, 0]");
  if (geometry == Geometry::planar && !coil.straight.empty())
    throw KeyError(path + ".straight_mm", "needs geometry = \"plate\" or \"tube\": planar bars are endless");
}

Placement make_placement(const OffsetSpec& offset, const Values& values) {
  return {values(offset.x) * millimetre, values(offset.y) * millimetre, values(offset.z) * millimetre,
          values(offset.around) * degree};
}

template <class Ring>
Ring make_ring(const RingSpec& spec, const Values& values, Geometry geometry) {
  Ring ring{.inner_radius = values(spec.inner_radius) * millimetre,
            .outer_radius = values(spec.outer_radius) * millimetre,
            .height = values(spec.height) * millimetre,
            .place = make_placement(spec.offset, values)};
  if (!spec.axis.empty() && spec.axis != (geometry == Geometry::tube ? "x" : "y"))
    ring.axis = static_cast<Axis>(spec.axis.front() - 'x');
  return ring;
}

std::string_view kind_of(const ProbePiece& piece) {
  constexpr std::array<std::string_view, 3> names{"coil", "core", "sensor"};
  return names.at(static_cast<std::size_t>(piece.kind));
}

std::string path_of(const ProbePiece& piece) {
  return fmt::format("probe.{}[{}]", kind_of(piece), piece.index);
}

[[noreturn]] void refuse_coaxial(const Setup& setup, const ProbePiece& piece, double gap) {
  const double bore = setup.specimen.tube_inner_radius;
  const double outside = bore + setup.specimen.wall_thickness();
  const bool has_runs = piece.straight != std::array{0.0, 0.0};
  if (piece.outer_radius <= bore || piece.inner_radius >= outside)
    throw KeyError(has_runs                        ? path_of(piece) + ".straight_mm"
                   : setup.probe.eccentricity != 0 ? "probe.eccentricity_mm"
                                                   : "probe.tilt_deg",
                   "takes {} {:.3g} mm into the wall", path_of(piece), -gap / millimetre);
  if (piece.is_beyond)
    throw KeyError(path_of(piece) + ".inner_radius_mm",
                   "is {:g}, which puts the {} inside the wall; to encircle it must be at least {:g}",
                   piece.inner_radius / millimetre, kind_of(piece), outside / millimetre);
  throw KeyError(path_of(piece) + ".outer_radius_mm",
                 "is {:g}, which puts the {} inside the wall; it must be at most tube.inner_radius_mm ({:g})",
                 piece.outer_radius / millimetre, kind_of(piece), bore / millimetre);
}

void check_piece(const Setup& setup, const ProbePiece& piece, double gap) {
  if (piece.outer_radius <= piece.inner_radius)
    throw KeyError(path_of(piece) + ".outer_radius_mm", "is {:g}; it must be above inner_radius_mm ({:g})",
                   piece.outer_radius / millimetre, piece.inner_radius / millimetre);
  if (gap < -length_rounding && piece.is_coaxial) refuse_coaxial(setup, piece, gap);
  const double rise = 2 * piece.half_sizes()[1];
  if (gap < -length_rounding)
    throw KeyError(
        path_of(piece) + ".y_mm",
        "is {:g}, which puts the {} {:g} mm inside the specimen; it must be {}at most {:g} for the far "
        "side",
        piece.place.y / millimetre, kind_of(piece), -gap / millimetre,
        setup.specimen.is_solid_rod() ? "" : "at least -lift_off_mm, or ",
        -(setup.probe.lift_off + setup.specimen.wall_thickness() + rise) / millimetre);
  if (setup.specimen.geometry != Geometry::tube || piece.is_coaxial || piece.is_beyond) return;
  const double bore = setup.specimen.tube_inner_radius;
  const double reach = setup.probe.lift_off + piece.place.y + rise;
  if (reach > bore + length_rounding)
    throw KeyError(path_of(piece) + ".height_mm",
                   "takes the {} {:g} mm from the wall, past the tube's axis at {:g} mm", kind_of(piece),
                   reach / millimetre, bore / millimetre);
  if (piece.half_sizes()[2] >= bore - setup.probe.lift_off - piece.place.y)
    throw KeyError(path_of(piece) + ".outer_radius_mm",
                   "is {:g}, so the {} is too wide to face the wall of this bore",
                   piece.outer_radius / millimetre, kind_of(piece));
}

/// In a tube it places only what faces the wall. One that says other than the bobbins' gap was meant to do
/// something.
void check_idle_lift_off(const Setup& setup, double gap) {
  if (setup.probe.lift_off != 0 && std::abs(setup.probe.lift_off - gap) > length_rounding)
    throw KeyError("probe.lift_off_mm",
                   "would have no effect: in a tube the radii set the gap, here {:.6g} mm. Leave it out, and "
                   "change or vary tube.inner_radius_mm",
                   gap / millimetre);
}

void check_placement(const Setup& setup) {
  const std::vector<ProbePiece> pieces = pieces_of(setup);
  const std::vector<double> gaps = gaps_of(setup);
  for (std::size_t i = 0; i < pieces.size(); ++i) check_piece(setup, pieces[i], gaps[i]);
  if (std::ranges::all_of(pieces, &ProbePiece::is_coaxial))
    check_idle_lift_off(setup, std::ranges::min(gaps));
  if (const auto clash = first_overlap(setup))
    throw KeyError(path_of(clash->first),
                   "overlaps {}; a core may touch other parts, but not share their room",
                   path_of(clash->second));
}

}  // namespace

void check_probe_keys(const SetupSpec& setup) {
  const ProbeSpec& probe = setup.probe;
  const Geometry geometry = setup.geometry();
  std::set<std::string> names;
  const auto check_name = [&](const std::string& path, const std::string& name) {
    if (name.empty() || !names.insert(name).second)
      throw KeyError(path + ".name", "is '{}'; each coil and sensor needs a name of its own", name);
    return path;
  };
  for (std::size_t i = 0; const CoilSpec& coil : probe.coils)
    check_coil_keys(coil, geometry, check_name(fmt::format("probe.coil[{}]", i++), coil.name));
  for (std::size_t i = 0; const CoreSpec& core : probe.cores)
    check_ring_keys(core, geometry, fmt::format("probe.core[{}]", i++));
  for (std::size_t i = 0; const SensorSpec& sensor : probe.sensors)
    check_offset_keys(sensor.offset, geometry, check_name(fmt::format("probe.sensor[{}]", i++), sensor.name));
  if (probe.coils.empty() ||
      (probe.channels.empty() && std::ranges::none_of(probe.coils, is_ever_nonzero, &CoilSpec::current) &&
       std::ranges::none_of(probe.coils, is_ever_nonzero, &CoilSpec::bias)))
    throw KeyError("probe.coil[0].current_a",
                   "is missing or 0, and no other coil is driven; give one a current");
  const std::vector<const RingSpec*> rings = probe.rings();
  const auto coaxial =
      std::ranges::count_if(rings, [&](const RingSpec* ring) { return is_coaxial(*ring, geometry); });
  if (is_ever_nonzero(probe.eccentricity) && coaxial == 0)
    throw KeyError("probe.eccentricity_mm",
                   "moves only bobbins and encircling coils, and this probe has none");
  if (coaxial < std::ssize(rings) && !setup.layers.empty() && !probe.lift_off.has_value())
    throw KeyError("probe.lift_off_mm", "is missing; give the gap from the surface to the probe's underside");
}

void add_probe(const ProbeSpec& spec, const Values& values, Setup& setup) {
  const Geometry geometry = setup.specimen.geometry;
  Probe& probe = setup.probe;
  probe.lift_off = values(spec.lift_off) * millimetre;
  probe.tilt = values(spec.tilt) * degree;
  probe.eccentricity = values(spec.eccentricity) * millimetre;
  for (const CoilSpec& given : spec.coils) {
    Coil& coil = probe.coils.emplace_back(make_ring<Coil>(given, values, geometry));
    coil.name = given.name;
    coil.turns = values(given.turns);
    coil.current = values(given.current);
    coil.bias = values(given.bias);
    for (std::size_t i = 0; i < given.straight.size(); ++i)
      coil.straight.at(i) = given.straight[i] * millimetre;
  }
  for (const CoreSpec& given : spec.cores)
    probe.cores.emplace_back(make_ring<Core>(given, values, geometry)).material =
        with_law({values(given.conductivity), values(given.permeability)}, given.law, values);
  for (const SensorSpec& given : spec.sensors)
    probe.sensors.push_back({given.name, values(given.width) * millimetre, values(given.height) * millimetre,
                             make_placement(given.offset, values)});
  check_placement(setup);
  probe.slots = make_slots(spec, setup);
}

}  // namespace foucault
