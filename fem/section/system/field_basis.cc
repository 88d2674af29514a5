#include "foucault/fem/section/system/field_basis.h"

#include <map>
#include <numeric>

#include "foucault/fem/core/skeleton.h"

namespace foucault::section {
namespace {

using PositionsByChannel = std::vector<std::vector<double>>;

FieldColumns columns_at(IncidentField& field, const PositionsByChannel& positions) {
  return [&field, &positions, offsets = std::vector<SurfacePoint>()](Point place,
                                                                     std::span<Complex> values) mutable {
    for (std::size_t channel = 0; channel < positions.size(); ++channel) {
      offsets.resize(positions[channel].size());
      for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i].x = place.real() - positions[channel][i];
      if (!offsets.empty())
        field.evaluate(channel, offsets, std::array{place.imag()}, {.z = values.first(offsets.size())});
      values = values.subspan(offsets.size());
    }
  };
}

/// A part of an edge of the outline, between two fractions of it.
struct Stretch {
  int edge = 0;
  double from = 0;
  double to = 1;
};

/// Samples further down a steep edge would miss a thin skin, and all that a pointed defect feels.
Stretch within_skin(const Outline& outline, int edge, double skin) {
  constexpr double skins_reached = 12;
  const double fall =
      (outline.points[outline.edges[edge].to] - outline.points[outline.edges[edge].from]).imag();
  const double share = std::min(skins_reached * skin / std::abs(fall), 1.0);
  return fall < 0 ? Stretch{edge, 1 - share, 1} : Stretch{edge, 0, share};
}

/// The boundaries of the scattering regions. A field's values there fix it inside.
struct Rim {
  std::vector<Stretch> edges;
  /// The least share of the samples' variation that may carry the whole signal: 1 for one round defect, and
  /// less across a crack or for a small defect beside a large one.
  double finest_share = 1;

  Rim(const Scene& scene, const std::vector<bool>& region_scatters, double frequency_hz) {
    const CoarseMesh& mesh = scene.mesh.coarse;
    struct Extent {
      double area = 0;
      double perimeter = 0;
    };
    std::map<int, Extent> by_flaw;
    double whole_length = 0;
    for (const CoarseMesh::Triangle& triangle : mesh.triangles) {
      if (!region_scatters[triangle.region]) continue;
      Extent& extent = by_flaw[mesh.regions[triangle.region].flaw];
      const auto [next, previous] = mesh.sides_at(triangle, 0);
      extent.area += cross(next, previous) / 2;
      const double skin = mesh.regions[triangle.region].host(scene.problem).skin_depth(frequency_hz);
      for (int side = 0; side < 3; ++side) {
        if (triangle.edges[side] < 0) continue;
        edges.push_back(within_skin(mesh.outline, triangle.edges[side], skin));
        extent.perimeter += length(mesh.sides_at(triangle, side)[0]);
        whole_length += length(mesh.sides_at(triangle, side)[0]);
      }
    }
    for (const auto& [flaw, extent] : by_flaw)
      finest_share = std::min(finest_share, 20 * extent.area / (extent.perimeter * whole_length));
    if (by_flaw.size() > 1) finest_share /= 10;
  }
};

Eigen::MatrixXcd sample_rim(const Scene& scene, const Rim& rim, int per_edge,
                            const PositionsByChannel& positions) {
  const Outline& outline = scene.mesh.coarse.outline;
  ComplexRows samples(std::ssize(rim.edges) * per_edge, positions.size() * positions.front().size());
  const FieldColumns fields = columns_at(scene.field, positions);
  for (Eigen::Index row = 0; row < samples.rows(); ++row) {
    // Towards the ends, where a thin skin keeps the field.
    const double fraction = (1 - std::cos(pi * (row % per_edge + 0.5) / per_edge)) / 2;
    const Stretch& stretch = rim.edges[row / per_edge];
    fields(point_on(scene.problem, outline, outline.edges[stretch.edge],
                    std::lerp(stretch.from, stretch.to, fraction)),
           {&samples(row, 0), static_cast<std::size_t>(samples.cols())});
  }
  return samples;
}

/// Measured against each field's variation, since a magnetic defect feels nothing of its mean. Fields far
/// below their channel's strongest need no digits of their own.
Eigen::VectorXd column_scales(const Eigen::MatrixXcd& samples, Eigen::Index per_channel) {
  Eigen::VectorXd scales(samples.cols());
  for (Eigen::Index j = 0; j < samples.cols(); ++j)
    scales[j] =
        (samples.col(j).array() - samples.col(j).mean()).matrix().norm() + 1e-5 * samples.col(j).norm();
  for (Eigen::Index first = 0; first < scales.size(); first += per_channel) {
    auto channel = scales.segment(first, per_channel);
    channel = channel.cwiseMax(1e-3 * channel.maxCoeff()).cwiseMax(1e-140);
  }
  return scales;
}

Skeleton choose_fields(std::span<const Scene> scenes, const Rim& rim, const PositionsByChannel& positions,
                       double tolerance) {
  const Eigen::Index per_channel = std::ssize(positions.front());
  const Eigen::Index count = std::ssize(positions) * per_channel;
  Skeleton nothing{{0}, Eigen::MatrixXcd::Zero(1, count)};  // the BLAS takes no empty matrices
  if (rim.edges.empty()) return nothing;
  if (count <= 12) {
    Skeleton all{std::vector<Eigen::Index>(count), Eigen::MatrixXcd::Identity(count, count)};
    std::iota(all.columns.begin(), all.columns.end(), 0);
    return all;
  }
  for (int per_edge = std::max<int>(3, 1 + 35 / rim.edges.size());; per_edge *= 2) {
    Eigen::MatrixXcd samples = sample_rim(scenes.front(), rim, per_edge, positions);
    const Eigen::Index rows = samples.rows();
    const Eigen::VectorXd scales = column_scales(samples, per_channel);
    samples.conservativeResize(rows * std::ssize(scenes), count);
    for (Eigen::Index i = 1; i < std::ssize(scenes); ++i) {
      const Eigen::MatrixXcd change = sample_rim(scenes[i], rim, per_edge, positions) - samples.topRows(rows);
      const double largest = (change.colwise().norm().transpose().array() / scales.array()).maxCoeff();
      samples.middleRows(i * rows, rows) = change * (0.1 / std::max(largest, 1e-8));
    }
    Skeleton skeleton =
        column_skeleton(std::move(samples), scales * std::max(0.05 * tolerance * rim.finest_share, 1e-9));
    if (skeleton.columns.empty()) return nothing;
    // With few samples to spare, the rank may be that of the sampling and not of the fields.
    if (std::ssize(skeleton.columns) <= 0.7 * rows) return skeleton;
  }
}

}  // namespace

FieldBasis::FieldBasis(std::span<const Scene> scenes, const std::vector<bool>& region_scatters,
                       std::span<const double> positions, const MeshPlan& plan)
    : chosen_positions_(channels_of(scenes.front().problem.setup).size()) {
  const PositionsByChannel all(chosen_positions_.size(), {positions.begin(), positions.end()});
  const Skeleton skeleton =
      choose_fields(scenes, Rim(scenes.front(), region_scatters, plan.frequency_hz), all, plan.tolerance);
  std::vector<Eigen::Index> ascending(skeleton.columns.size());
  std::iota(ascending.begin(), ascending.end(), 0);
  std::ranges::sort(ascending, {}, [&](Eigen::Index i) { return skeleton.columns[i]; });
  mixture_ = skeleton.mixture(ascending, Eigen::all);
  for (const Eigen::Index i : ascending)
    chosen_positions_[skeleton.columns[i] / positions.size()].push_back(
        positions[skeleton.columns[i] % positions.size()]);
}

FieldColumns FieldBasis::columns(IncidentField& field) const { return columns_at(field, chosen_positions_); }

ComplexRows FieldBasis::readings(const Setup& setup, const ComplexRows& couplings) const {
  const Eigen::Index channels = std::ssize(chosen_positions_);
  const Eigen::Index positions = mixture_.cols() / channels;
  ComplexRows sources = ComplexRows::Zero(size(), positions);
  for (Eigen::Index coil = 0; coil < std::ssize(setup.probe.coils); ++coil)
    sources += setup.probe.coils[coil].current * mixture_.middleCols(coil * positions, positions);
  const ComplexRows scattered = transposed_product(couplings, sources);
  ComplexRows readings(positions, channels);
  for (Eigen::Index channel = 0; channel < channels; ++channel)
    readings.col(channel) = mixture_.middleCols(channel * positions, positions)
                                .cwiseProduct(scattered)
                                .colwise()
                                .sum()
                                .transpose();
  return readings;
}

}  // namespace foucault::section
