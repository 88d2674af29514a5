#include "foucault/fem/plate/sound_field.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "foucault/fem/core/layer_wave.h"
#include "foucault/fem/plate/wavenumber_rule.h"
#include "foucault/fem/plate/winding.h"

namespace foucault {
namespace {

/// One coil's field round its axis, at given depths.
class CoilField {
 public:
  struct Column {
    Eigen::VectorXcd a;
    Eigen::VectorXcd b_radial;
    Eigen::VectorXcd b_upward;
  };

  CoilField(const Setup& setup, double frequency_hz, const Coil& coil, const std::vector<Station>& depths,
            double reach)
      : winding_(winding_of(setup.probe, coil)),
        // Blurs the winding's faces, where B has a kink, by a few thousandths of its size.
        limit_(300 /
               std::min(coil.outer_radius, std::max(coil.outer_radius - coil.inner_radius, coil.height))),
        rule_(1e-4 / (reach + winding_.heights.high), 1.5 * limit_),
        potential_(depths.size(), rule_.nodes().size()),
        slope_(depths.size(), rule_.nodes().size()) {
    const Eigen::ArrayXd& k = rule_.nodes();
    const Eigen::ArrayXd arriving = winding_.heights.fade(k);
    for (Eigen::Index i = 0; i < k.size(); ++i) {
      const LayerWave wave(setup, frequency_hz, k[i]);
      for (std::size_t j = 0; j < depths.size(); ++j) {
        const LayerWave::Value value = wave.at(depths[j].inside);
        potential_(j, i) = arriving[i] * value.potential;
        slope_(j, i) = arriving[i] * value.slope;
      }
    }
    for (std::size_t j = 0; j < depths.size() && depths[j].inside < 0; ++j) {
      const MutualFade direct = mutual_fade(k, {-depths[j].inside, -depths[j].inside}, winding_.heights);
      potential_.row(j) += direct.even.matrix();
      slope_.row(j) += (k * direct.odd).matrix();
    }
    potential_ *= mu0 / 2 * coil.current;
    slope_ *= mu0 / 2 * coil.current;
  }

  [[nodiscard]] Column at(double radius) const {
    const OscillatingRule fine(rule_, radius + winding_.outer_radius,
                               Bandwidth::seen_from(0, winding_.rim_distance(radius), limit_));
    const Eigen::ArrayXd& k = fine.points();
    const Eigen::ArrayXd spectrum = winding_.spectrum(k);
    const Eigen::VectorXd round = fine.weights(spectrum * bessel_j(1, k * radius));
    const Eigen::VectorXd upward = fine.weights(spectrum * k * bessel_j(0, k * radius));
    return {potential_ * round, slope_ * round, potential_ * upward};
  }

 private:
  Winding winding_;
  double limit_;
  WavenumberRule rule_;
  Eigen::MatrixXcd potential_;  ///< Over (depth, wavenumber).
  Eigen::MatrixXcd slope_;
};

void add_coil_field(const Setup& setup, double frequency_hz, const Coil& coil, SurfacePoint axis,
                    const std::vector<SurfacePoint>& points, const std::vector<Station>& depths,
                    std::vector<FieldSample>& samples) {
  std::map<double, std::vector<std::size_t>> rings;
  for (std::size_t i = 0; i < points.size(); ++i)
    rings[std::hypot(points[i].x - axis.x, points[i].z - axis.z)].push_back(i);
  const CoilField field(setup, frequency_hz, coil, depths, rings.rbegin()->first + coil.outer_radius);
  for (const auto& [radius, members] : rings) {
    const CoilField::Column column = field.at(radius);
    for (const std::size_t i : members) {
      const double cosine = radius > 0 ? (points[i].x - axis.x) / radius : 0;
      const double sine = radius > 0 ? (points[i].z - axis.z) / radius : 0;
      for (std::size_t j = 0; j < depths.size(); ++j) {
        FieldSample& sample = samples[i * depths.size() + j];
        sample.a[0] += sine * column.a[j];
        sample.a[2] -= cosine * column.a[j];
        sample.b[0] += cosine * column.b_radial[j];
        sample.b[1] += column.b_upward[j];
        sample.b[2] += sine * column.b_radial[j];
      }
    }
  }
}

}  // namespace

std::vector<FieldSample> sound_field(const Setup& setup, double frequency_hz, SurfacePoint probe,
                                     const std::vector<SurfacePoint>& points,
                                     const std::vector<Station>& depths) {
  std::vector<FieldSample> samples;
  samples.reserve(points.size() * depths.size());
  for (const SurfacePoint& point : points)
    for (const Station& depth : depths) samples.push_back({.position = {point.x, -depth.position, point.z}});
  for (const Coil& coil : setup.probe.coils)
    if (coil.current != 0)
      add_coil_field(setup, frequency_hz, coil, {probe.x + coil.x, probe.z + coil.z}, points, depths,
                     samples);
  return samples;
}

FieldMap sound_section(const Setup& setup, double frequency_hz, SurfacePoint probe) {
  const std::vector<Coil>& coils = setup.probe.coils;
  const auto driven = std::find_if(coils.begin(), coils.end(), [](const Coil& c) { return c.current != 0; });
  const double margin = field_margin(setup.probe);
  std::vector<SurfacePoint> points;
  for (const Station& station : stations_through(coil_landmarks(setup.probe, probe.x, 1, 0), margin))
    points.push_back({station.position, probe.z + (driven != coils.end() ? driven->z : 0)});
  const std::vector<Station> depths = stations_through(depth_landmarks(setup, frequency_hz), margin);

  FieldMap map{.samples = sound_field(setup, frequency_hz, probe, points, depths)};
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < depths.size(); ++j) {
      const std::size_t here = i * depths.size() + j;
      add_eddy_current(map.samples[here], setup.material_at(depths[j].inside).conductivity, frequency_hz);
      if (i == 0 || j == 0 || depths[j].position == depths[j - 1].position) continue;
      const std::size_t left = here - depths.size();
      map.cells.insert(map.cells.end(), {left, here, here - 1, left, here - 1, left - 1});
    }
  }
  return map;
}

}  // namespace foucault
