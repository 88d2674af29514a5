#include "foucault/inspection/reading/scenario_spec.h"

#include <algorithm>

#include "foucault/inspection/keys/materials.h"
#include "foucault/inspection/reading/declaring.h"
#include "foucault/inspection/reading/limits.h"
#include "foucault/inspection/shapes/shapes.h"

namespace foucault {
namespace {

constexpr Bounds case_counts{1, scenario_limit::cases};

Keys body_keys(BodySpec& body, Shape::Use use) {
  return with_law_keys(
      body.law,
      with_material_keys({
          required(
              {"shape",
               &body.shapes,
               use == Shape::Use::defect ? "The shape, or a list that the cases take in turn." : "The shape.",
               {},
               shape_names(use),
               use == Shape::Use::defect ? 100U : 1U}),
          as(Role::x,
             {"x_mm", &body.x,
              "The middle of its bounding box along the scan; for a `polygon`, the origin of its vertices.",
              place_mm}),
          as(Role::z, {"z_mm", &body.z, "A 3D shape's offset across the scan, over a `plate`; 0 if left out.",
                       place_mm}),
          as(Role::z, {"around_deg",
                       &body.around,
                       "Where a 3D shape lies round a `tube`, from +y towards +z; 0 if left out.",
                       {-360, 360}}),
          as(Role::top,
             {"top_mm", &body.top,
              "The depth of its top. A slot or a pit with neither this nor `side` is open at the near side.",
              place_mm}),
          {"side",
           &body.sides,
           "In place of `top_mm`: the wall that it stays on whatever its size, or a list of both.",
           {},
           {"near", "far"},
           use == Shape::Use::defect ? 100U : 1U},
          {"layer", &body.layer,
           "With `side`: the layer, counted from 0, on whose near or far face it stays. Of an `edge`, the "
           "layer "
           "that ends. "
           "The whole wall if left out.",
           zero_or_more},
          as(Role::size,
             {"width_mm", &body.width,
              "Its extent along the scan before it is turned; a slot's opening, and 0 for a tight crack.",
              distance_mm}),
          as(Role::size,
             {"height_mm", &body.height, "A 2D shape's extent in depth before it is turned.", size_mm}),
          as(Role::size, {"length_mm", &body.length, "A slot's length.", size_mm}),
          as(Role::size,
             {"depth_mm", &body.depth, "How far a slot or a pit reaches from its mouth.", size_mm}),
          at_most(
              scenario_limit::vertices,
              {"depths_mm", &body.depths,
               "In place of `depth_mm`: a slot's depth at evenly spaced points from its -x end to its other.",
               distance_mm}),
          as(Role::size, {"diameter_mm", &body.diameter, "Of a pit's mouth, or of a hole's shank.", size_mm}),
          as(Role::angle,
             {"angle_deg",
              &body.angle,
              "Turns a 2D shape from +x towards greater depth, and a 3D one from along the scan towards +z.",
              {-360, 360}}),
          {"lean_deg",
           &body.lean,
           "Tilts a slot from upright: its floor moves towards `angle_deg` + 90; 0 if left out.",
           {-60, 60}},
          {"mirrored", &body.mirrored, "Swaps a 2D shape's left and right, before it is turned."},
          at_most(scenario_limit::vertices,
                  as(Role::vertex, {"vertices_mm", &body.vertices,
                                    "A `polygon`'s corners in order, each `[x, depth]`.", place_mm})),
          {"corners",
           &body.corners,
           "The number of a `random-polygon`'s corners, or a list to draw from; 4 to 8 if left out.",
           {3, scenario_limit::vertices}},
          {"profile",
           &body.profile,
           "A slot's or a pit's outline seen from its side; `rectangular` or `flat` if left out.",
           {},
           profile_names()},
          as(Role::conductivity,
             {"conductivity_s_per_m", &body.conductivity,
              "Fills it with a material, which may also lie outside the layers; 0 if left out.",
              conductivities}),
          as(Role::permeability,
             {"relative_permeability", &body.permeability, "Likewise; 1 if left out.", permeabilities}),
      }));
}

}  // namespace

Geometry SetupSpec::geometry() const {
  return static_cast<Geometry>(std::ranges::find(geometry_names, geometry_name) - geometry_names.begin());
}

bool ScenarioSpec::is_3d() const {
  const auto is_solid = [](const BodySpec& body) {
    return std::ranges::any_of(body.shapes, &Shape::is_3d, shape_named);
  };
  return setup.geometry() == Geometry::plate ||
         (setup.geometry() == Geometry::tube && setup.probe.is_asymmetric()) ||
         std::ranges::any_of(setup.features, is_solid, &FeatureSpec::body) ||
         std::ranges::any_of(
             cases, [&](const CaseSpec& each) { return std::ranges::any_of(each.defects, is_solid); });
}

Keys keys_of(TubeSpec& tube) {
  return {
      required({"inner_radius_mm", &tube.inner_radius,
                "The radius of the bore; layers go outwards from it. 0 makes a solid rod.", distance_mm})};
}

Keys keys_of(LayerSpec& layer) {
  return with_law_keys(
      layer.law,
      with_material_keys({
          required(as(Role::size, {"thickness_mm", &layer.thickness, "The layer's thickness.", size_mm})),
          required(as(Role::conductivity, {"conductivity_s_per_m", &layer.conductivity,
                                           "The conductivity; 0 for a gap or a coating.", conductivities})),
          as(Role::permeability, {"relative_permeability", &layer.permeability,
                                  "The permeability over that of free space.", permeabilities}),
      }));
}

Keys keys_of(ScanSpec& scan) {
  return {
      at_most(scenario_limit::positions,
              {"x_mm", &scan.x, "The probe's positions along the scan.", place_mm}),
      at_most(
          scenario_limit::positions,
          {"z_mm", &scan.z, "Its positions across the scan, which make a raster over a `plate`.", place_mm}),
      at_most(scenario_limit::positions, {"around_deg",
                                          &scan.around,
                                          "The angles by which it turns about a `tube`'s axis. They are "
                                          "stored as `z_mm`, the arc along the surface.",
                                          {-720, 720}}),
  };
}

Keys keys_of(SetupSpec& setup) {
  return {
      // First, as the other keys may use them.
      {"parameters", &setup.parameters,
       "Named quantities for [expressions](parameters.md), such as `r = [2, 4, 6]`."},
      required({"geometry",
                &setup.geometry_name,
                "`planar`: all is infinitely long across the scan. `tube`: a probe in or round a tube or a "
                "rod. `plate`: "
                "a probe over layers, in 3D.",
                {},
                {geometry_names.begin(), geometry_names.end()}}),
      at_most(
          scenario_limit::frequencies,
          {"frequencies_hz",
           &setup.frequencies,
           "The test frequencies; needed unless there is a `[pulse]`, or only `dc_a`. 0 is a steady field.",
           {0, 1e10}}),
      {"harmonics",
       &setup.harmonics,
       "The [harmonics](saturation.md#harmonics) that are read, each stored at its multiple of the "
       "frequency; 0 is the mean. Only 1 if left out.",
       {0, scenario_limit::highest_harmonic}},
      {"pulse", table(setup.pulse), "A pulsed drive, in place of the frequencies."},
      of(Owner::tube, {"tube", table(setup.tube), "The bore of a `tube`."}),
      at_most(scenario_limit::layers, of(Owner::layer, {"layer", tables(setup.layers),
                                                        "The specimen, from the inspected surface on, with "
                                                        "air beyond. With none, the probe is in air."})),
      at_most(scenario_limit::features,
              of(Owner::feature,
                 {"feature", tables(setup.features),
                  "Holes, edges, supports: what the sound specimen has. Their signal is part of `base`."})),
      required(of(Owner::probe,
                  {"probe", table(setup.probe), "The coils, cores and sensors, which move together."})),
      {"scan", table(setup.scan), "Where the probe stands."},
  };
}

Keys keys_of(BodySpec& defect) {
  Keys keys = body_keys(defect, Shape::Use::defect);
  keys.push_back({"feature", &defect.feature,
                  "The hole or edge at whose wall a slot starts, in place of `x_mm` and `z_mm`."});
  return keys;
}

Keys keys_of(FeatureSpec& feature) {
  return joined(
      joined({{"name", &feature.name, "What a slot calls it by. Those of a row get `-1`, `-2` and so on."}},
             body_keys(feature.body, Shape::Use::feature)),
      {
          as(Role::size, {"countersink_diameter_mm", &feature.body.countersink_diameter,
                          "A countersunk hole's diameter at the surface.", size_mm}),
          {"countersink_deg",
           &feature.body.countersink_angle,
           "The full angle of its cone; 100 if left out.",
           {10, 170}},
          {"count",
           &feature.count,
           "Makes a row of that many holes, in the direction `angle_deg`.",
           {1, scenario_limit::features}},
          as(Role::size, {"pitch_mm", &feature.pitch, "From one hole of a row to the next.", size_mm}),
      });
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

Keys keys_of(FitSpec& fit) {
  return {
      {"noise_of_peak", &fit.noise_of_peak,
       "White noise on the scans that are fitted; by default the study's.", zero_or_more},
      at_most(scenario_limit::case_tables,
              {"case", tables(fit.cases),
               "A candidate, with its unknowns as ranges: a `[[case]]` as `invert` takes it."}),
  };
}

Keys keys_of(ScenarioSpec& scenario) {
  return joined(
      keys_of(scenario.setup),
      {
          {"tolerance", &scenario.tolerance,
           "The error of a scan over its peak: 1e-3 if left out, 1e-2 in 3D and in a non-linear problem.",
           tolerance_bounds},
          {"seed", &scenario.seed, "Decides every random draw."},
          at_most(scenario_limit::case_tables,
                  {"case", tables(scenario.cases),
                   "One specimen, or many drawn ones. With none, the sound specimen."}),
          {"study", table(scenario.study), "What `run` does with the simulated cases."},
          {"fit", table(scenario.fit), "Makes `run` also fit its single test cases, as `invert` would."},
      });
}

}  // namespace foucault
