#include <algorithm>
#include <cmath>

#include "foucault/inspection/problem/probe_geometry.h"
#include "foucault/inspection/reading/placement.h"
#include "foucault/inspection/reading/probe_placement.h"
#include "foucault/inspection/shapes/site.h"

namespace foucault {
namespace {

Scan make_scan(const ScanSpec& spec, const Specimen& specimen) {
  std::vector<double> across_mm = spec.z.values;
  for (const double angle : spec.around.values)
    across_mm.push_back(angle * degree * specimen.arc_radius() / millimetre);
  if (across_mm.empty()) return {spec.x.values, {}};
  Scan raster{{}, {}};
  for (const double z : across_mm) {
    raster.x_mm.insert(raster.x_mm.end(), spec.x.values.begin(), spec.x.values.end());
    raster.z_mm.resize(raster.x_mm.size(), z);
  }
  return raster;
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

double probe_clearance(const Setup& setup) { return std::ranges::min(gaps_of(setup)); }

Setup make_setup(const SetupSpec& spec, const Values& values) {
  Setup setup{.specimen = {spec.geometry(), values(spec.tube.inner_radius) * millimetre},
              .drive = with_harmonics(
                  {.frequencies_hz = spec.frequencies.values, .pulse = make_pulse(spec.pulse)}, spec)};
  for (const LayerSpec& layer : spec.layers)
    setup.specimen.layers.push_back(
        {values(layer.thickness) * millimetre,
         with_law({values(layer.conductivity), values(layer.permeability)}, layer.law, values)});
  setup.scan = make_scan(spec.scan, setup.specimen);
  add_probe(spec.probe, values, setup);
  for (std::size_t i = 0; i < spec.features.size(); ++i)
    add_features(spec.features[i], fmt::format("feature[{}]", i), values, setup);
  return setup;
}

}  // namespace foucault
