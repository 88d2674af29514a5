#include "foucault/inspection/reading/probe_spec.h"

#include <algorithm>

#include "foucault/inspection/keys/materials.h"
#include "foucault/inspection/reading/declaring.h"
#include "foucault/inspection/reading/limits.h"

namespace foucault {
namespace {

Keys offset_keys(OffsetSpec& offset) {
  return {
      {"x_mm", &offset.x, "The offset of its centre along the scan.", place_mm},
      {"y_mm", &offset.y,
       "How far its underside is raised above the probe's. A value below the far side puts it there. Not for "
       "what is coaxial with a tube.",
       place_mm},
      {"z_mm", &offset.z, "The offset of its centre across the scan, over a `plate`.", place_mm},
      {"around_deg",
       &offset.around,
       "Where it faces a `tube`'s wall, from +y towards +z; 0 if left out.",
       {-360, 360}},
  };
}

Keys ring_keys(RingSpec& ring) {
  return joined(
      {
          required({"inner_radius_mm", &ring.inner_radius,
                    "Its inner radius; in a `planar` problem, half the gap between its two bars.",
                    distance_mm}),
          required({"outer_radius_mm", &ring.outer_radius, "Its outer radius.", size_mm}),
          required({"height_mm", &ring.height, "Its length along its axis.", size_mm}),
          {"axis",
           &ring.axis,
           "If left out, `x` in a `tube` and else `y`. In a tube `y` faces the wall, as a pancake coil does.",
           {},
           {"x", "y", "z"}},
      },
      offset_keys(ring.offset));
}

}  // namespace

std::vector<const RingSpec*> ProbeSpec::rings() const {
  std::vector<const RingSpec*> all;
  for (const CoilSpec& coil : coils) all.push_back(&coil);
  for (const CoreSpec& core : cores) all.push_back(&core);
  return all;
}

bool ProbeSpec::is_asymmetric() const {
  const auto faces_wall = [](const RingSpec* ring) { return ring->axis == "y" || ring->axis == "z"; };
  const auto has_runs = [](const CoilSpec& coil) {
    return std::ranges::any_of(coil.straight, [](double run) { return run > 0; });
  };
  return is_ever_nonzero(tilt) || is_ever_nonzero(eccentricity) || std::ranges::any_of(rings(), faces_wall) ||
         std::ranges::any_of(coils, has_runs);
}

Keys keys_of(CoilSpec& coil) {
  return joined(
      joined({{"name", &coil.name, "Its channel is `NAME.Z` if it is driven, else `NAME.V`."}},
             ring_keys(coil)),
      {
          at_most(2, {"straight_mm", &coil.straight,
                      "Makes a rounded rectangle: its two straight runs, along the axes other than `axis` in "
                      "the order x, y, z.",
                      distance_mm}),
          required({"turns", &coil.turns, "The number of turns.", {0, 1e9, true}}),
          {"current_a",
           &coil.current,
           "The peak current; a negative one is in antiphase, and 0 makes a pick-up.",
           {-1e9, 1e9}},
          {"dc_a",
           &coil.bias,
           "A steady current beside that, which [magnetises steel](saturation.md); 0 if left out.",
           {-1e9, 1e9}},
      });
}

Keys keys_of(CoreSpec& core) {
  return with_law_keys(
      core.law, with_material_keys(joined(
                    ring_keys(core),
                    {
                        as(Role::permeability, {"relative_permeability", &core.permeability,
                                                "The permeability over that of free space.", permeabilities}),
                        as(Role::conductivity, {"conductivity_s_per_m", &core.conductivity,
                                                "That of a shield; 0 for ferrite.", conductivities}),
                    })));
}

Keys keys_of(SensorSpec& sensor) {
  return joined(
      {
          {"name", &sensor.name, "Its channels are `NAME.Bx`, `NAME.By` and, over a `plate`, `NAME.Bz`."},
          required({"width_mm", &sensor.width,
                    "The extent along the scan of the rectangle that B is averaged over.", size_mm}),
          required({"height_mm", &sensor.height, "That rectangle's extent away from the surface.", size_mm}),
      },
      offset_keys(sensor.offset));
}

Keys keys_of(ChannelSpec& channel) {
  constexpr Bounds weights{-1e9, 1e9};
  return {
      required(
          {"name", &channel.name,
           "It is stored as `NAME.Z` if the coils that it reads are driven, as `NAME.V` if they are not, "
           "or as `NAME.By` and so on."}),
      {"drive", &channel.drive,
       "The coils that are driven, each with its weight times its `current_a`, or times 1 A if it has none. "
       "If left out, all that have a `current_a`.",
       weights},
      required({"read", &channel.read,
                "The coils whose readings are summed, or sensors' components such as `\"hall.By\"`.",
                weights}),
  };
}

Keys keys_of(ProbeSpec& probe) {
  return {
      as(Role::lift_off,
         {"lift_off_mm", &probe.lift_off,
          "From the surface to the probe's underside. Needed over layers; in a `tube` it places only what "
          "faces the wall, and a probe of bobbins leaves it out.",
          distance_mm}),
      as(Role::tilt,
         {"tilt_deg",
          &probe.tilt,
          "Turns the probe about z, from +x towards +y; the least gap stays as it is. 0 if left out.",
          {-60, 60}}),
      as(Role::eccentricity,
         {"eccentricity_mm", &probe.eccentricity,
          "Moves bobbins and encircling coils off a `tube`'s axis, towards +y; 0 if left out.", place_mm}),
      at_most(scenario_limit::coils, required(of(Owner::coil, {"coil", tables(probe.coils),
                                                               "The coils; at least one must be driven."}))),
      at_most(scenario_limit::cores,
              of(Owner::core, {"core", tables(probe.cores),
                               "Rings of ferrite or metal, or rods at inner radius 0. Several make a cup, a "
                               "shield or a yoke."})),
      at_most(scenario_limit::sensors,
              of(Owner::sensor, {"sensor", tables(probe.sensors), "The field sensors."})),
      at_most(scenario_limit::channels,
              {"channel", tables(probe.channels),
               "The time slots of an array or a bridge. With any, only they are stored."}),
  };
}

}  // namespace foucault
