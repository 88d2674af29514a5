#include <algorithm>
#include <cmath>

#include "foucault/inspection/reading/placement.h"
#include "foucault/inspection/shapes/site.h"

namespace foucault {
namespace {

constexpr double length_rounding = 1e-15;

Placement make_placement(const OffsetSpec& offset, const Values& values) {
  return {values(offset.x) * millimetre, values(offset.y) * millimetre, values(offset.z) * millimetre};
}

Coil make_coil(const CoilSpec& coil, const Values& values) {
  const auto metres = [&](const Quantity& quantity) { return values(quantity) * millimetre; };
  return {
      coil.name,          metres(coil.inner_radius), metres(coil.outer_radius),          metres(coil.height),
      values(coil.turns), values(coil.current),      make_placement(coil.offset, values)};
}

Sensor make_sensor(const SensorSpec& sensor, const Values& values) {
  const auto metres = [&](const Quantity& quantity) { return values(quantity) * millimetre; };
  return {sensor.name, metres(sensor.width), metres(sensor.height), make_placement(sensor.offset, values)};
}

Scan make_scan(const ScanSpec& spec) {
  if (spec.z.values.empty()) return {spec.x.values, {}};
  Scan raster{{}, {}};
  for (const double z : spec.z.values) {
    raster.x_mm.insert(raster.x_mm.end(), spec.x.values.begin(), spec.x.values.end());
    raster.z_mm.resize(raster.x_mm.size(), z);
  }
  return raster;
}

void check_above_surface(const Setup& setup, double y, const char* part, std::size_t index) {
  if (setup.probe.lift_off + y < 0)
    throw KeyError(fmt::format("probe.{}[{}].y_mm", part, index),
                   "is {:g}, which puts the {} {:g} mm inside the specimen; it must be at least -lift_off_mm",
                   y / millimetre, part, -(setup.probe.lift_off + y) / millimetre);
}

void check_coil(const Setup& setup, std::size_t index) {
  const Coil& coil = setup.probe.coils[index];
  const auto outer_radius_error = [&](std::string_view rule, double limit) {
    return KeyError(fmt::format("probe.coil[{}].outer_radius_mm", index), "is {:g}{} ({:g})",
                    coil.outer_radius / millimetre, rule, limit / millimetre);
  };
  if (coil.outer_radius <= coil.inner_radius)
    throw outer_radius_error("; it must be above inner_radius_mm", coil.inner_radius);
  if (setup.specimen.geometry == Geometry::tube && coil.outer_radius > setup.specimen.tube_inner_radius)
    throw outer_radius_error(
        ", which puts the coil inside the wall or beyond; it must be at most tube.inner_radius_mm",
        setup.specimen.tube_inner_radius);
  check_above_surface(setup, coil.place.y, "coil", index);
}

/// In a tube it places sensors only. One that says other than the coils' gap was meant to do something.
void check_idle_lift_off(const Setup& setup) {
  const double gap = probe_clearance(setup);
  if (setup.probe.lift_off != 0 && std::abs(setup.probe.lift_off - gap) > length_rounding)
    throw KeyError("probe.lift_off_mm",
                   "would have no effect: in a tube the radii set the gap, here {:.6g} mm. Leave it out, and "
                   "change or vary tube.inner_radius_mm",
                   gap / millimetre);
}

void check_sensor(const Setup& setup, std::size_t index) {
  const Sensor& sensor = setup.probe.sensors[index];
  check_above_surface(setup, sensor.place.y, "sensor", index);
  const double reach = setup.probe.lift_off + sensor.place.y + sensor.height;
  if (setup.specimen.geometry == Geometry::tube && reach > setup.specimen.tube_inner_radius + length_rounding)
    throw KeyError(fmt::format("probe.sensor[{}].height_mm", index),
                   "takes the sensor {:g} mm from the wall, past the tube's axis at {:g} mm",
                   reach / millimetre, setup.specimen.tube_inner_radius / millimetre);
}

void add_features(const FeatureSpec& spec, const std::string& path, const Values& values, Setup& setup) {
  const BodyChoice choice(spec.body, 0, path);
  Body body = choice.shape.place(choice, Site(setup, values, 0)).body;
  if (spec.count == 1) return setup.specimen.features.push_back({spec.name, std::move(body)});
  auto& hole = std::get<Hole>(body.shape);
  const Complex step = std::polar(values(spec.pitch) * millimetre, values(spec.body.angle) * degree);
  if (std::abs(step) <= bounding_box(body).width())
    throw KeyError(path + ".pitch_mm", "is {:g}, so the holes run into each other", values(spec.pitch));
  for (std::size_t i = 1; i <= spec.count; ++i, hole.x += step.real(), hole.z += step.imag())
    setup.specimen.features.push_back({fmt::format("{}-{}", spec.name, i), body});
}

}  // namespace

double probe_clearance(const Setup& setup) {
  double gap = infinity;
  for (const Coil& coil : setup.probe.coils)
    gap = std::min(gap, setup.specimen.geometry == Geometry::tube
                            ? setup.specimen.tube_inner_radius - coil.outer_radius
                            : setup.probe.lift_off + coil.place.y);
  for (const Sensor& sensor : setup.probe.sensors) gap = std::min(gap, setup.probe.lift_off + sensor.place.y);
  return gap;
}

Setup make_setup(const SetupSpec& spec, const Values& values) {
  Setup setup{.specimen = {spec.geometry(), values(spec.tube.inner_radius) * millimetre},
              .probe = {.lift_off = values(spec.probe.lift_off) * millimetre},
              .drive = {spec.frequencies.values},
              .scan = make_scan(spec.scan)};
  for (const LayerSpec& layer : spec.layers)
    setup.specimen.layers.push_back(
        {values(layer.thickness) * millimetre, {values(layer.conductivity), values(layer.permeability)}});
  for (const CoilSpec& coil : spec.probe.coils) {
    setup.probe.coils.push_back(make_coil(coil, values));
    check_coil(setup, setup.probe.coils.size() - 1);
  }
  if (setup.specimen.geometry == Geometry::tube && spec.probe.sensors.empty()) check_idle_lift_off(setup);
  for (const SensorSpec& sensor : spec.probe.sensors) {
    setup.probe.sensors.push_back(make_sensor(sensor, values));
    check_sensor(setup, setup.probe.sensors.size() - 1);
  }
  for (std::size_t i = 0; i < spec.features.size(); ++i)
    add_features(spec.features[i], fmt::format("feature[{}]", i), values, setup);
  return setup;
}

}  // namespace foucault
