#include "foucault/inspection/reading/scenario_spec.h"

#include <algorithm>

#include "foucault/inspection/reading/limits.h"
#include "foucault/inspection/shapes/shapes.h"

namespace foucault {
namespace {

// Far outside any inspection, and near enough that no product of them overflows.
constexpr Bounds size_mm{0, 1e6, true};
constexpr Bounds distance_mm{0, 1e6};
constexpr Bounds place_mm{-1e6, 1e6};
constexpr Bounds conductivities{0, 1e12};
constexpr Bounds permeabilities{0, 1e7, true};
constexpr Bounds case_counts{1, scenario_limit::cases};

Key required(Key key) {
  key.required = true;
  return key;
}

Key at_most(std::size_t most, Key key) {
  key.most = most;
  return key;
}

Key of(Owner owner, Key key) {
  key.meaning.owner = owner;
  return key;
}

Key as(Role role, Key key) {
  key.meaning.role = role;
  return key;
}

Keys joined(Keys first, const Keys& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Keys offset_keys(OffsetSpec& offset) {
  return {
      {"x_mm", &offset.x, "The offset of its centre along the scan.", place_mm},
      {"y_mm", &offset.y, "How far its underside is raised above the probe's. Not for a coil in a tube.",
       place_mm},
      {"z_mm", &offset.z, "The offset of its centre across the scan, over a `plate`.", place_mm},
  };
}

}  // namespace

Geometry SetupSpec::geometry() const {
  return static_cast<Geometry>(std::ranges::find(geometry_names, geometry_name) - geometry_names.begin());
}

bool ScenarioSpec::is_3d() const { return setup.geometry() == Geometry::plate; }

Keys keys_of(TubeSpec& tube) {
  return {required({"inner_radius_mm", &tube.inner_radius,
                    "The radius of the bore; layers go outwards from it.", size_mm})};
}

Keys keys_of(LayerSpec& layer) {
  return {
      required({"thickness_mm", &layer.thickness, "The layer's thickness.", size_mm}),
      required({"conductivity_s_per_m", &layer.conductivity, "The conductivity; 0 for a gap or a coating.",
                conductivities}),
      {"relative_permeability", &layer.permeability, "The permeability over that of free space.",
       permeabilities},
  };
}

Keys keys_of(CoilSpec& coil) {
  return joined(
      {
          {"name", &coil.name, "Its channel is `NAME.Z` if it is driven, else `NAME.V`."},
          required({"inner_radius_mm", &coil.inner_radius,
                    "The winding's inner radius; in a `planar` problem, half the gap between its two bars.",
                    distance_mm}),
          required({"outer_radius_mm", &coil.outer_radius, "The winding's outer radius.", size_mm}),
          required({"height_mm", &coil.height, "The winding's length along its axis.", size_mm}),
          required({"turns", &coil.turns, "The number of turns.", {0, 1e9, true}}),
          {"current_a",
           &coil.current,
           "The peak current; a negative one is in antiphase, and 0 makes a pick-up.",
           {-1e9, 1e9}},
      },
      offset_keys(coil.offset));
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

Keys keys_of(ProbeSpec& probe) {
  return {
      as(Role::lift_off,
         {"lift_off_mm", &probe.lift_off,
          "From the surface to the probe's underside. Needed over layers; in a `tube` it places only the "
          "sensors, and a probe without any leaves it out.",
          distance_mm}),
      at_most(scenario_limit::coils, required(of(Owner::coil, {"coil", tables(probe.coils),
                                                               "The coils; at least one must be driven."}))),
      at_most(scenario_limit::sensors,
              of(Owner::sensor, {"sensor", tables(probe.sensors), "The field sensors."})),
  };
}

Keys keys_of(ScanSpec& scan) {
  return {
      at_most(scenario_limit::positions,
              {"x_mm", &scan.x, "The probe's positions along the scan.", place_mm}),
      at_most(
          scenario_limit::positions,
          {"z_mm", &scan.z, "Its positions across the scan, which make a raster over a `plate`.", place_mm}),
  };
}

Keys keys_of(SetupSpec& setup) {
  return {
      required({"geometry",
                &setup.geometry_name,
                "`planar`: all is infinitely long across the scan. `tube`: a bobbin inside a tube, "
                "axisymmetric. `plate`: round coils over layers, in 3D.",
                {},
                {geometry_names.begin(), geometry_names.end()}}),
      at_most(scenario_limit::frequencies,
              required({"frequencies_hz", &setup.frequencies, "The test frequencies.", {0, 1e10, true}})),
      of(Owner::tube, {"tube", table(setup.tube), "The bore of a `tube`."}),
      at_most(scenario_limit::layers, of(Owner::layer, {"layer", tables(setup.layers),
                                                        "The specimen, from the inspected surface on, with "
                                                        "air beyond. With none, the probe is in air."})),
      required(
          of(Owner::probe, {"probe", table(setup.probe), "The coils and sensors, which move together."})),
      {"scan", table(setup.scan), "Where the probe stands."},
  };
}

Keys keys_of(DefectSpec& defect) {
  return {
      required({"shape",
                &defect.shapes,
                "The shape, or a list that the cases take in turn.",
                {},
                shape_names(),
                100}),
      as(Role::x,
         {"x_mm", &defect.x,
          "The middle of its bounding box along the scan; for a `polygon`, the origin of its vertices.",
          place_mm}),
      as(Role::z, {"z_mm", &defect.z, "A slot's offset across the scan; 0 if left out.", place_mm}),
      {"top_mm", &defect.top,
       "The depth of its top. A slot with neither this nor `side` is open at the near side.", place_mm},
      {"side",
       &defect.sides,
       "In place of `top_mm`: the wall that it stays on whatever its size, or a list of both.",
       {},
       {"near", "far"},
       100},
      {"layer", &defect.layer,
       "With `side`: the layer, counted from 0, on whose near or far face it stays; the whole wall if left "
       "out.",
       zero_or_more},
      {"width_mm", &defect.width, "Its extent along the scan before it is turned; a slot's opening.",
       size_mm},
      {"height_mm", &defect.height, "A 2D shape's extent in depth before it is turned.", size_mm},
      {"length_mm", &defect.length, "A slot's length.", size_mm},
      {"depth_mm", &defect.depth, "A slot's extent in depth.", size_mm},
      as(Role::angle,
         {"angle_deg",
          &defect.angle,
          "Turns a 2D shape from +x towards greater depth, and a slot from along the scan towards +z.",
          {-360, 360}}),
      {"mirrored", &defect.mirrored, "Swaps a 2D shape's left and right, before it is turned."},
      at_most(scenario_limit::vertices,
              as(Role::vertex, {"vertices_mm", &defect.vertices,
                                "A `polygon`'s corners in order, each `[x, depth]`.", place_mm})),
      {"corners",
       &defect.corners,
       "The number of a `random-polygon`'s corners, or a list to draw from; 4 to 8 if left out.",
       {3, scenario_limit::vertices}},
      {"profile",
       &defect.profile,
       "A slot's outline seen from its side; `rectangular` if left out.",
       {},
       {"rectangular", "semi-elliptical"}},
      {"conductivity_s_per_m", &defect.conductivity,
       "Makes it an inclusion, which may also lie outside the layers; 0 if left out.", conductivities},
      {"relative_permeability", &defect.permeability, "Likewise; 1 if left out.", permeabilities},
  };
}

Keys keys_of(CaseSpec& specimen) {
  return {
      {"name", &specimen.name,
       "Its name, `case-N` if left out. Several cases from one table get `-1`, `-2` and so on."},
      {"label", &specimen.label,
       "Its class. If left out, its first defect's shape, or `sound` with no defect."},
      {"group", &specimen.group,
       "Cases that share it stay on one side of a training split. If left out, the copies and grid points of "
       "each random specimen share one."},
      {"role", &specimen.role, "`test` keeps it out of training and tuning.", {}, {"train", "test"}},
      {"count", &specimen.count,
       "The number of specimens to draw. If left out, one of each listed shape and side.", case_counts},
      {"copies", &specimen.copies,
       "Repeats each specimen with only its defects' `x_mm` drawn anew, which costs little.", case_counts},
      at_most(scenario_limit::defects_per_case,
              of(Owner::defect, {"defects", tables(specimen.defects),
                                 "Its defects. Where two overlap, the later one holds."})),
  };
}

Keys keys_of(ScenarioSpec& scenario) {
  return joined(
      keys_of(scenario.setup),
      {
          {"tolerance", &scenario.tolerance,
           "The error of a scan over its peak: 1e-3 if left out, 1e-2 for a `plate`.", tolerance_bounds},
          {"seed", &scenario.seed, "Decides every random draw."},
          at_most(scenario_limit::case_tables,
                  {"case", tables(scenario.cases),
                   "One specimen, or many drawn ones. With none, the sound specimen."}),
          {"study", table(scenario.study), "What `run` does with the simulated cases."},
      });
}

}  // namespace foucault
