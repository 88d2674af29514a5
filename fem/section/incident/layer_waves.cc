#include "foucault/fem/section/incident/layer_waves.h"

#include <algorithm>
#include <cmath>

#include "foucault/fem/section/incident/probe_part.h"

namespace foucault::section {

LayerWaves::LayerWaves(Setup setup, FilonRule rule, bool is_fine)
    : setup_(std::move(setup)),
      wall_(setup_.specimen.wall_thickness()),
      rule_(std::move(rule)),
      is_fine_(is_fine) {}

std::size_t LayerWaves::add(Emitter emitter) {
  if (std::vector<LayerWave>& waves = waves_[emitter.is_beyond]; waves.empty()) {
    const Frequency frequency = setup_.drive.frequencies().front();
    for (const double k : wavenumbers()) {
      waves.emplace_back(setup_, frequency, k, emitter.is_beyond);
      own_sheets_[emitter.is_beyond].push_back(AirWave(setup_, k).at_own_sheet(face(emitter.is_beyond)));
    }
  }
  emitters_.push_back({std::move(emitter)});
  return emitters_.size() - 1;
}

const std::vector<Complex>& LayerWaves::waves_at(bool from_beyond, bool is_reflection, double depth) {
  // The face itself belongs to both of an emitter's tables, and each takes the limit from its own side.
  const double own_face = face(from_beyond);
  if (is_on_side(from_beyond, depth) != is_reflection)
    depth = is_reflection ? std::nextafter(own_face, from_beyond ? infinity : -infinity) : own_face;
  std::vector<Complex>& known = known_waves_[from_beyond][depth];
  if (known.empty())
    for (const LayerWave& wave : waves_[from_beyond]) known.push_back(wave.at(depth).potential);
  return known;
}

SpectralTable LayerWaves::make_table(std::size_t emitter, bool is_reflection) {
  const Emitter& own = emitters_[emitter];
  const double clearance = own.clearance * (is_fine_ ? 0.6 : 1);
  const double innermost =
      setup_.specimen.geometry == Geometry::tube ? -setup_.specimen.tube_inner_radius : -table_reach;
  // The field is singular at the emitter, and its reflection at the emitter's image.
  const bool looks_outwards = own.is_beyond == is_reflection;
  const double singularity = face(own.is_beyond) + (looks_outwards ? -clearance : clearance);
  const auto weights = [this, pattern = own.pattern, is_odd = own.is_odd](double lateral) {
    if (!pattern.lengths.empty()) return rule_.weights(pattern, lateral);
    std::vector<double>& known = plain_weights_[is_odd][lateral];
    if (known.empty()) known = rule_.weights(pattern, lateral);
    return known;
  };
  const auto profile = [this, emitter, is_reflection](double depth) {
    std::vector<Complex> spectrum = waves_at(emitters_[emitter].is_beyond, is_reflection, depth);
    std::ranges::transform(spectrum, emitters_[emitter].arriving, spectrum.begin(), std::multiplies());
    return spectrum;
  };
  return {lateral_breaks(own.edges, clearance),
          depth_breaks(setup_, setup_.drive.frequencies().front(),
                       looks_outwards ? face(own.is_beyond) : innermost, {singularity}, clearance),
          weights, profile};
}

void LayerWaves::add_field(std::size_t emitter, std::span<const SurfacePoint> points, double depth,
                           std::span<Complex> values, std::size_t stride) {
  Tabulated& own = emitters_[emitter];
  const bool is_reflection = is_on_side(own.is_beyond, depth);
  if (is_reflection && setup_.specimen.layers.empty()) return;
  std::optional<SpectralTable>& table = own.tables[is_reflection];
  if (!table) table = make_table(emitter, is_reflection);
  laterals_.resize(points.size());
  at_one_depth_.resize(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) laterals_[i] = std::abs(points[i].x - own.x);
  table->evaluate(depth, laterals_, at_one_depth_);
  for (std::size_t i = 0; i < points.size(); ++i)
    values[i * stride] += own.is_odd && points[i].x < own.x ? -at_one_depth_[i] : at_one_depth_[i];
}

Complex LayerWaves::linkage(std::size_t source, std::size_t receiver) {
  const Emitter& from = emitters_[source];
  const Emitter& to = emitters_[receiver];
  const std::vector<Complex>& waves =
      waves_at(from.is_beyond, from.is_beyond == to.is_beyond, face(to.is_beyond));
  const std::vector<double> weights = rule_.weights(from.pattern.read_by(to.pattern), to.x - from.x);
  Complex sum = 0;
  for (std::size_t n = 0; n < weights.size(); ++n)
    sum += weights[n] / own_sheets_[to.is_beyond][n] * from.arriving[n] * waves[n] * to.arriving[n];
  return sum;
}

}  // namespace foucault::section
