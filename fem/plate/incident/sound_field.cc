#include "foucault/fem/plate/incident/sound_field.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "foucault/fem/core/layer_wave.h"
#include "foucault/fem/plate/incident/radial_weights.h"
#include "foucault/support/dense/products.h"

namespace foucault::plate {
namespace {

/// One coil's field round its axis, at given depths.
class CoilField {
 public:
  struct Column {
    Eigen::VectorXcd a;
    Eigen::VectorXcd b_radial;
    Eigen::VectorXcd b_upward;
  };

  CoilField(const Setup& setup, const Frequency& frequency, const Coil& coil,
            const std::vector<Station>& depths)
      : winding_(winding_of(setup.probe, coil)),
        // Blurs the winding's faces, where B has a kink, by a few thousandths of its size.
        weights_(winding_, coil.outer_radius + winding_.heights.high, winding_.section_size() / 20, true),
        potential_(depths.size(), weights_.wavenumbers().size()),
        slope_(potential_.rows(), potential_.cols()) {
    const Eigen::ArrayXd& k = weights_.wavenumbers();
    const Eigen::ArrayXd arriving = winding_.heights.fade(k);
    for (Eigen::Index i = 0; i < k.size(); ++i) {
      const LayerWave wave(setup, frequency, k[i]);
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
    potential_ *= mu0 / 2 * coil.turns * coil.current;
    slope_ *= mu0 / 2 * coil.turns * coil.current;
  }

  Column at(double radius) {
    const auto weights = [&](Radial part) {
      return Eigen::Map<const Eigen::VectorXd>(weights_.at(part, radius).data(), potential_.cols());
    };
    return {radius * times(potential_, weights(Radial::round)),
            radius * times(slope_, weights(Radial::round)), times(potential_, weights(Radial::upward))};
  }

 private:
  Winding winding_;
  RadialWeights weights_;
  Eigen::MatrixXcd potential_;  ///< Over (depth, wavenumber).
  Eigen::MatrixXcd slope_;
};

void add_coil_field(const Setup& setup, const Frequency& frequency, const Coil& coil, SurfacePoint axis,
                    const std::vector<SurfacePoint>& points, const std::vector<Station>& depths,
                    std::vector<FieldSample>& samples) {
  std::map<double, std::vector<std::size_t>> rings;
  for (std::size_t i = 0; i < points.size(); ++i)
    rings[std::hypot(points[i].x - axis.x, points[i].z - axis.z)].push_back(i);
  CoilField field(setup, frequency, coil, depths);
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

std::vector<FieldSample> sound_field(const Setup& setup, const Frequency& frequency, SurfacePoint probe,
                                     const std::vector<SurfacePoint>& points,
                                     const std::vector<Station>& depths) {
  std::vector<FieldSample> samples;
  samples.reserve(points.size() * depths.size());
  for (const SurfacePoint& point : points)
    for (const Station& depth : depths) samples.push_back({.position = {point.x, -depth.position, point.z}});
  for (const Coil& coil : setup.probe.coils)
    if (coil.current != 0)
      add_coil_field(setup, frequency, coil, {probe.x + coil.place.x, probe.z + coil.place.z}, points, depths,
                     samples);
  return samples;
}

FieldMap sound_section(const Setup& setup, const Frequency& frequency, SurfacePoint probe) {
  const std::vector<Coil>& coils = setup.probe.coils;
  const auto driven = std::find_if(coils.begin(), coils.end(), [](const Coil& c) { return c.current != 0; });
  const double margin = field_margin(setup.probe);
  std::vector<SurfacePoint> points;
  for (const Station& station : stations_through(coil_landmarks(setup.probe, probe.x, 1, 0), margin))
    points.push_back({station.position, probe.z + (driven != coils.end() ? driven->place.z : 0)});
  const std::vector<Station> depths = stations_through(depth_landmarks(setup, frequency), margin);

  FieldMap map{.samples = sound_field(setup, frequency, probe, points, depths)};
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < depths.size(); ++j) {
      const std::size_t here = i * depths.size() + j;
      add_eddy_current(map.samples[here], setup.specimen.material_at(depths[j].inside).conductivity,
                       frequency);
      if (i == 0 || j == 0 || depths[j].position == depths[j - 1].position) continue;
      const std::size_t left = here - depths.size();
      map.cells.insert(map.cells.end(), {left, here, here - 1, left, here - 1, left - 1});
    }
  }
  return map;
}

}  // namespace foucault::plate
