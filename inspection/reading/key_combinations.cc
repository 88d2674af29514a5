#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "foucault/inspection/keys/toml_keys.h"
#include "foucault/inspection/reading/limits.h"
#include "foucault/inspection/reading/probe_placement.h"
#include "foucault/inspection/reading/scenario_checks.h"
#include "foucault/inspection/shapes/shapes.h"

namespace foucault {
namespace {

void check_scan_size(const SetupSpec& setup) {
  const std::size_t positions =
      setup.scan.x.values.size() *
      std::max<std::size_t>(1, setup.scan.z.values.size() + setup.scan.around.values.size());
  if (positions > scenario_limit::positions)
    throw KeyError(setup.scan.z.values.empty() ? "scan.around_deg" : "scan.z_mm",
                   "makes a raster of {} positions; the limit is {}", positions, scenario_limit::positions);
  const std::size_t ports =
      setup.probe.coils.size() + setup.probe.sensors.size() * (setup.geometry() == Geometry::plate ? 3 : 2);
  const std::size_t channels = setup.probe.channels.empty() ? ports : setup.probe.channels.size();
  const std::size_t readings =
      positions * channels *
      (setup.frequencies.values.size() * std::max<std::size_t>(1, setup.harmonics.size()) +
       setup.pulse.times.values.size());
  if (readings > scenario_limit::readings_per_case)
    throw KeyError("scan.x_mm",
                   "gives {} readings a case with these frequencies or times and channels; the limit is {}",
                   readings, scenario_limit::readings_per_case);
}

void check_setup_keys(const SetupSpec& setup) {
  const Geometry geometry = setup.geometry();
  if (geometry == Geometry::tube && !setup.tube.inner_radius.has_value())
    throw KeyError("tube.inner_radius_mm", "is missing; geometry = \"tube\" needs it under [tube]");
  if (geometry != Geometry::tube && setup.tube.inner_radius.has_value())
    throw KeyError("tube.inner_radius_mm", "needs geometry = \"tube\", not \"{}\"", setup.geometry_name);
  if (geometry != Geometry::plate && !setup.scan.z.values.empty())
    throw KeyError(
        "scan.z_mm", "needs geometry = \"plate\"{}",
        geometry == Geometry::tube ? "; in a tube give around_deg" : ", which has a third direction");
  if (geometry != Geometry::tube && !setup.scan.around.values.empty())
    throw KeyError("scan.around_deg", "needs geometry = \"tube\"");
  check_probe_keys(setup);
  check_scan_size(setup);
}

/// Whether a key has a value that changes anything.
bool is_given(const Key& key) {
  if (auto* const* quantity = std::get_if<Quantity*>(&key.target))
    return key.meaning.role == Role::size ? (*quantity)->has_value() : is_ever_nonzero(**quantity);
  if (auto* const* vertices = std::get_if<Vertices*>(&key.target)) return !(*vertices)->empty();
  if (auto* const* count = std::get_if<std::size_t*>(&key.target)) return **count != 1;
  const std::string value = toml_value(key);
  return !value.empty() && value != "false";
}

bool lists_key(const std::vector<std::string_view>& keys, std::string_view name) {
  return std::ranges::find(keys, name) != keys.end();
}

/// In a list of shapes, each takes the keys that it has a use for.
void check_shape_keys(const BodySpec& body, const Keys& keys, const std::string& path) {
  for (const Key& key : keys) {
    const auto uses_key = [&](const Shape& shape) {
      return lists_key(shape.needs, key.name) || lists_key(shape.takes, key.name);
    };
    const Shape& first = shape_named(body.shapes[0]);
    if (is_given(key) && std::ranges::any_of(all_shapes(), uses_key) &&
        std::ranges::none_of(body.shapes, uses_key, shape_named))
      throw KeyError(fmt::format("{}.{}", path, key.name),
                     "does not apply to the shape '{}', which is {} by {}", first.name,
                     first.needs.empty() ? "placed" : "sized",
                     fmt::join(first.needs.empty() ? first.takes : first.needs, ", "));
  }
  for (const Key& key : keys)
    for (const std::string& name : body.shapes) {
      const Shape& shape = shape_named(name);
      const bool is_tabulated = !body.depths.empty() && lists_key(shape.takes, "depths_mm");
      if (lists_key(shape.needs, key.name) && !is_given(key) && !(is_tabulated && key.name == "depth_mm"))
        throw KeyError(fmt::format("{}.{}", path, key.name), "is missing; the shape '{}' needs it", name);
    }
}

void check_profile(const BodySpec& body, const std::string& path) {
  const auto has_profile = [&](const Shape& shape) { return lists_key(shape.profiles, body.profile); };
  if (!body.profile.empty() && std::ranges::none_of(body.shapes, has_profile, shape_named))
    throw KeyError(path + ".profile", "is '{}'; that of a {} is one of {}", body.profile, body.shapes[0],
                   fmt::join(shape_named(body.shapes[0]).profiles, ", "));
  if (body.depths.empty()) return;
  if (body.depths.size() < 2 || std::ranges::max(body.depths) == 0)
    throw KeyError(path + ".depths_mm", "needs two or more depths, one of them above 0");
  if (body.shapes.size() == 1 && (body.depth.has_value() || !body.profile.empty()))
    throw KeyError(path + ".depths_mm", "sets both depth and profile; leave out depth_mm and profile");
}

void check_place(const BodySpec& body, const SetupSpec& setup, const std::string& path) {
  if (body.top.has_value() && !body.sides.empty())
    throw KeyError(path + ".side", "and top_mm both set the depth; give one of them");
  if (body.layer &&
      (*body.layer != std::floor(*body.layer) || *body.layer >= static_cast<double>(setup.layers.size())))
    throw KeyError(path + ".layer", "is {}; there are {} layers, counted from 0", *body.layer,
                   setup.layers.size());
  if (setup.geometry() == Geometry::tube && is_ever_nonzero(body.z))
    throw KeyError(path + ".z_mm", "has no meaning in a tube; give around_deg");
  if (setup.geometry() != Geometry::tube && is_ever_nonzero(body.around))
    throw KeyError(path + ".around_deg", "needs geometry = \"tube\"");
  if (body.feature.empty()) return;
  if (is_ever_nonzero(body.x) || is_ever_nonzero(body.z))
    throw KeyError(path + ".feature", "places the slot, so leave out its x_mm and z_mm");
}

void check_shape_suits(const Shape& shape, const BodySpec& body, const SetupSpec& setup,
                       const std::string& path) {
  const Geometry geometry = setup.geometry();
  const bool is_placed = body.top.has_value() || !body.sides.empty();
  if (shape.extent == Shape::Extent::plate_feature) {
    if (geometry != Geometry::plate)
      throw KeyError(path + ".shape", "is '{}', which needs geometry = \"plate\"; here use 'rectangle'{}",
                     shape.name, geometry == Geometry::tube ? " or 'pit'" : "");
    if (setup.layers.empty())
      throw KeyError(path + ".shape", "is '{}', but there is no [[layer]]", shape.name);
    if (is_placed || (body.layer && !shape.needs.empty()))
      throw KeyError(path, "goes through whole layers; leave out top_mm and side{}",
                     shape.needs.empty() ? "" : " and layer");
    return;
  }
  if (shape.is_3d() && geometry == Geometry::planar)
    throw KeyError(path + ".shape",
                   "is '{}', which needs geometry = \"plate\" or \"tube\"; in 2D use 'rectangle'",
                   shape.name);
  if (!shape.is_3d() && geometry == Geometry::plate)
    throw KeyError(path + ".shape", "is '{}', a 2D shape; geometry = \"plate\" takes 'slot' and 'pit'",
                   shape.name);
  if (!is_placed && !shape.is_3d() && !lists_key(shape.needs, "vertices_mm"))
    throw KeyError(path + ".top_mm", "is missing; give the depth of the defect's top, or a 'side'");
  if (body.layer && body.sides.empty())
    throw KeyError(path + ".layer", "needs a 'side', which says on which of its faces the defect lies");
}

void check_body_keys(const BodySpec& body, const Keys& keys, const SetupSpec& setup,
                     const std::string& path) {
  if (body.shapes.empty()) throw KeyError(path + ".shape", "is empty; name at least one shape");
  for (const std::string& name : body.shapes) check_shape_suits(shape_named(name), body, setup, path);
  check_place(body, setup, path);
  check_shape_keys(body, keys, path);
  check_profile(body, path);
}

void check_feature_keys(SetupSpec& setup) {
  std::set<std::string> names;
  for (std::size_t i = 0; i < setup.features.size(); ++i) {
    FeatureSpec& feature = setup.features[i];
    const std::string path = fmt::format("feature[{}]", i);
    check_body_keys(feature.body, keys_of(feature), setup, path);
    if (!feature.name.empty() && !names.insert(feature.name).second)
      throw KeyError(path + ".name", "is '{}', as another feature is named", feature.name);
    if ((feature.count > 1) != feature.pitch.has_value())
      throw KeyError(path + ".pitch_mm",
                     "and count make a row together; give both, with a count of 2 or more");
  }
}

}  // namespace

void check_key_combinations(ScenarioSpec& spec) {
  check_setup_keys(spec.setup);
  check_feature_keys(spec.setup);
  for (std::size_t i = 0; i < spec.cases.size(); ++i) {
    CaseSpec& specimen = spec.cases[i];
    for (std::size_t k = 0; k < specimen.defects.size(); ++k)
      check_body_keys(specimen.defects[k], keys_of(specimen.defects[k]), spec.setup,
                      fmt::format("case[{}].defects[{}]", i, k));
    const auto is_drawn = [](const Quantity& x) { return x.is_open() && x.grid.empty(); };
    if (specimen.copies > 1 && std::ranges::none_of(specimen.defects, is_drawn, &BodySpec::x))
      throw KeyError(fmt::format("case[{}].copies", i), "needs a defect whose x_mm is {{min, max}}");
    if (const double count = specimen.count.value_or(1); count != std::floor(count))
      throw KeyError(fmt::format("case[{}].count", i), "is {}; it must be a whole number", count);
  }
}

}  // namespace foucault
