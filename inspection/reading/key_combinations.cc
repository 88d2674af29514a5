#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "foucault/inspection/keys/toml_keys.h"
#include "foucault/inspection/reading/limits.h"
#include "foucault/inspection/reading/scenario_checks.h"
#include "foucault/inspection/shapes/shapes.h"

namespace foucault {
namespace {

bool is_ever_nonzero(const Quantity& quantity) { return quantity.min < 0 || quantity.max > 0; }

void check_probe_keys(const ProbeSpec& probe, Geometry geometry) {
  std::set<std::string> names;
  const auto check_part = [&](const std::string& path, const std::string& name, const OffsetSpec& offset) {
    if (name.empty() || !names.insert(name).second)
      throw KeyError(path + ".name", "is '{}'; each coil and sensor needs a name of its own", name);
    if (geometry != Geometry::plate && is_ever_nonzero(offset.z))
      throw KeyError(path + ".z_mm", "needs geometry = \"plate\": the others have no third direction");
  };
  for (std::size_t i = 0; i < probe.coils.size(); ++i) {
    const CoilSpec& coil = probe.coils[i];
    const std::string path = fmt::format("probe.coil[{}]", i);
    check_part(path, coil.name, coil.offset);
    if (geometry == Geometry::tube && is_ever_nonzero(coil.offset.y))
      throw KeyError(path + ".y_mm", "has no meaning in a tube, where the coil's radii set its gap");
    if (coil.current.is_open() && coil.current.min * coil.current.max <= 0)
      throw KeyError(path + ".current_a",
                     "has a range that holds 0, where a driven coil turns into a pick-up");
  }
  for (std::size_t i = 0; i < probe.sensors.size(); ++i)
    check_part(fmt::format("probe.sensor[{}]", i), probe.sensors[i].name, probe.sensors[i].offset);
  if (std::ranges::none_of(probe.coils, is_ever_nonzero, &CoilSpec::current))
    throw KeyError("probe.coil[0].current_a",
                   "is missing or 0, and no other coil is driven; give one a current");
}

void check_scan_size(const SetupSpec& setup) {
  const std::size_t positions =
      setup.scan.x.values.size() * std::max<std::size_t>(1, setup.scan.z.values.size());
  if (positions > scenario_limit::positions)
    throw KeyError("scan.z_mm", "makes a raster of {} positions; the limit is {}", positions,
                   scenario_limit::positions);
  const std::size_t channels =
      setup.probe.coils.size() + setup.probe.sensors.size() * (setup.geometry() == Geometry::plate ? 3 : 2);
  const std::size_t readings = positions * channels * setup.frequencies.values.size();
  if (readings > scenario_limit::readings_per_case)
    throw KeyError("scan.x_mm",
                   "gives {} readings a case with these frequencies and channels; the limit is {}", readings,
                   scenario_limit::readings_per_case);
}

void check_setup_keys(const SetupSpec& setup) {
  const Geometry geometry = setup.geometry();
  if (geometry == Geometry::tube && !setup.tube.inner_radius.has_value())
    throw KeyError("tube.inner_radius_mm", "is missing; geometry = \"tube\" needs it under [tube]");
  if (geometry != Geometry::tube && setup.tube.inner_radius.has_value())
    throw KeyError("tube.inner_radius_mm", "needs geometry = \"tube\", not \"{}\"", setup.geometry_name);
  if (geometry != Geometry::tube && !setup.layers.empty() && !setup.probe.lift_off.has_value())
    throw KeyError("probe.lift_off_mm", "is missing; give the gap from the surface to the probe's underside");
  if (geometry != Geometry::plate && !setup.scan.z.values.empty())
    throw KeyError("scan.z_mm", "needs geometry = \"plate\": the others have no third direction");
  check_probe_keys(setup.probe, geometry);
  check_scan_size(setup);
}

/// Whether a key has a value that changes anything.
bool is_given(const Key& key) {
  if (auto* const* quantity = std::get_if<Quantity*>(&key.target)) return is_ever_nonzero(**quantity);
  if (auto* const* vertices = std::get_if<Vertices*>(&key.target)) return !(*vertices)->empty();
  const std::string value = toml_value(key);
  return !value.empty() && value != "false";
}

bool lists_key(const std::vector<std::string_view>& keys, std::string_view name) {
  return std::ranges::find(keys, name) != keys.end();
}

/// In a list of shapes, each takes the keys that it has a use for.
void check_shape_keys(DefectSpec& defect, const std::string& path) {
  for (const Key& key : keys_of(defect)) {
    const auto uses_key = [&](const Shape& shape) {
      return lists_key(shape.needs, key.name) || lists_key(shape.takes, key.name);
    };
    if (is_given(key) && std::ranges::any_of(all_shapes(), uses_key) &&
        std::ranges::none_of(defect.shapes, uses_key, shape_named))
      throw KeyError(fmt::format("{}.{}", path, key.name),
                     "does not apply to the shape '{}', which is sized by {}", defect.shapes[0],
                     fmt::join(shape_named(defect.shapes[0]).needs, ", "));
  }
  for (const Key& key : keys_of(defect))
    for (const std::string& name : defect.shapes)
      if (lists_key(shape_named(name).needs, key.name) && !is_given(key))
        throw KeyError(fmt::format("{}.{}", path, key.name), "is missing; the shape '{}' needs it", name);
}

void check_anchor_layer(const DefectSpec& defect, std::size_t layers, const std::string& path) {
  if (!defect.layer) return;
  if (defect.sides.empty())
    throw KeyError(path, "needs a 'side', which says on which of its faces the defect lies");
  if (*defect.layer != std::floor(*defect.layer) || *defect.layer >= static_cast<double>(layers))
    throw KeyError(path, "is {}; there are {} layers, counted from 0", *defect.layer, layers);
}

void check_defect_keys(DefectSpec& defect, const SetupSpec& setup, const std::string& path) {
  const Geometry geometry = setup.geometry();
  check_anchor_layer(defect, setup.layers.size(), path + ".layer");
  if (defect.shapes.empty()) throw KeyError(path + ".shape", "is empty; name at least one shape");
  const bool is_placed = defect.top.has_value() || !defect.sides.empty();
  for (const std::string& name : defect.shapes) {
    const bool is_solid = shape_named(name).outline == nullptr;
    if (is_solid && geometry != Geometry::plate)
      throw KeyError(path + ".shape", "is '{}', which needs geometry = \"plate\"; in 2D use 'rectangle'",
                     name);
    if (!is_solid && geometry == Geometry::plate)
      throw KeyError(path + ".shape", "is '{}', a 2D shape; geometry = \"plate\" takes only 'slot'", name);
    if (!is_placed && !is_solid && name != "polygon")
      throw KeyError(path + ".top_mm", "is missing; give the depth of the defect's top, or a 'side'");
  }
  if (defect.top.has_value() && !defect.sides.empty())
    throw KeyError(path + ".side", "and top_mm both set the depth; give one of them");
  check_shape_keys(defect, path);
}

}  // namespace

void check_key_combinations(ScenarioSpec& spec) {
  check_setup_keys(spec.setup);
  for (std::size_t i = 0; i < spec.cases.size(); ++i) {
    CaseSpec& specimen = spec.cases[i];
    for (std::size_t k = 0; k < specimen.defects.size(); ++k)
      check_defect_keys(specimen.defects[k], spec.setup, fmt::format("case[{}].defects[{}]", i, k));
    const auto is_drawn = [](const Quantity& x) { return x.is_open() && x.grid.empty(); };
    if (specimen.copies > 1 && std::ranges::none_of(specimen.defects, is_drawn, &DefectSpec::x))
      throw KeyError(fmt::format("case[{}].copies", i), "needs a defect whose x_mm is {{min, max}}");
    if (const double count = specimen.count.value_or(1); count != std::floor(count))
      throw KeyError(fmt::format("case[{}].count", i), "is {}; it must be a whole number", count);
  }
}

}  // namespace foucault
