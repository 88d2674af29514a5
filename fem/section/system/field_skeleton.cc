#include "foucault/fem/section/system/field_skeleton.h"

#include <map>
#include <numeric>

#include "foucault/fem/core/skeleton.h"

namespace foucault::section {
namespace {

/// A part of an edge of the outline, between two fractions of it.
struct Stretch {
  int edge = 0;
  double from = 0;
  double to = 1;
};

/// Samples further along a steep edge would miss a thin skin, and all that a pointed defect feels.
void add_within_skin(const Outline& outline, int edge, double skin, const MeshPlan& plan,
                     std::vector<Stretch>& stretches) {
  constexpr double skins_reached = 12;
  const double fall =
      (outline.points[outline.edges[edge].to] - outline.points[outline.edges[edge].from]).imag();
  const double share = skins_reached * skin / std::abs(fall);
  if (share >= (plan.is_lit_from_near && plan.is_lit_from_beyond ? 0.5 : 1))
    return stretches.push_back({edge});
  if (fall < 0 ? plan.is_lit_from_beyond : plan.is_lit_from_near) stretches.push_back({edge, 0, share});
  if (fall < 0 ? plan.is_lit_from_near : plan.is_lit_from_beyond) stretches.push_back({edge, 1 - share, 1});
}

/// The boundary of a body's regions. A field's values there fix it inside.
struct Rim {
  std::vector<Stretch> edges;
  double area = 0;
  double perimeter = 0;

  /// The least share of a field's variation that may carry the whole signal: 1 for a round body, and less
  /// across a crack.
  [[nodiscard]] double finest_share() const { return std::min(20 * area / (perimeter * perimeter), 1.0); }
};

/// By body.
std::map<int, Rim> rims_of(const Problem& problem, const CoarseMesh& mesh, const std::vector<bool>& is_member,
                           const MeshPlan& plan) {
  std::map<int, Rim> rims;
  for (const CoarseMesh::Triangle& triangle : mesh.triangles) {
    if (!is_member[triangle.region]) continue;
    Rim& rim = rims[mesh.regions[triangle.region].body];
    const auto [next, previous] = mesh.sides_at(triangle, 0);
    rim.area += cross(next, previous) / 2;
    const double skin =
        mesh.regions[triangle.region].host(problem).skin_depth(std::abs(plan.frequency.s) / (2 * pi));
    for (int side = 0; side < 3; ++side) {
      if (triangle.edges[side] < 0) continue;
      add_within_skin(mesh.outline, triangle.edges[side], skin, plan, rim.edges);
      rim.perimeter += length(mesh.sides_at(triangle, side)[0]);
    }
  }
  return rims;
}

/// A column for each (channel, position).
Eigen::MatrixXcd sample_rim(const Scene& scene, const Outline& outline, const std::vector<Stretch>& edges,
                            int per_edge, const FieldChoice& all) {
  ComplexRows samples(std::ssize(edges) * per_edge, field_count(all));
  const FieldColumns fields = scene.incident(all);
  for (Eigen::Index row = 0; row < samples.rows(); ++row) {
    // Towards the ends, where a thin skin keeps the field.
    const double fraction = (1 - std::cos(pi * (row % per_edge + 0.5) / per_edge)) / 2;
    const Stretch& stretch = edges[row / per_edge];
    fields(point_on(scene.problem, outline, outline.edges[stretch.edge],
                    std::lerp(stretch.from, stretch.to, fraction)),
           {&samples(row, 0), static_cast<std::size_t>(samples.cols())});
  }
  return samples;
}

using ByChannel = Eigen::Array<double, 1, Eigen::Dynamic>;

/// Lowers the ports' `scales` to what one drive needs. A reading is a product of two fields, the channel's
/// and the drive's, so each needs the fewer digits the weaker the other is.
void serve_drive(const Eigen::Ref<const Eigen::ArrayXXd>& strengths, const ByChannel& shares,
                 const MergedScan& scan, Eigen::Ref<Eigen::ArrayXXd> scales) {
  const Eigen::ArrayXd drive = (strengths.rowwise() * shares).rowwise().sum().max(1e-150);
  for (const std::vector<Eigen::Index>& rows : scan.rows) {
    ByChannel peak = ByChannel::Zero(strengths.cols());
    ByChannel highest = peak;
    for (const Eigen::Index row : rows) {
      peak = peak.max(strengths.row(row) * drive[row]);
      highest = highest.max(strengths.row(row));
    }
    for (const Eigen::Index row : rows) {
      const double of_drive = (peak / strengths.row(row)).minCoeff();
      // Never above `highest`: by way of another cluster, a weak field can meet a strong one.
      scales.row(row) = scales.row(row).min(highest).min(peak / drive[row]).min(of_drive / shares);
    }
  }
}

/// For each sampled field, the error that could change a scan by its whole peak.
Eigen::VectorXd error_scales(const Eigen::Ref<const Eigen::MatrixXcd>& samples, const ProbeNetwork& network,
                             const MergedScan& scan) {
  constexpr double weakest = 1e-6;  // of a channel's strongest field: the tables have no more digits
  // A field's strength is its variation, since a magnetic body feels nothing of its mean.
  Eigen::ArrayXXd strengths(scan.positions.size(), samples.cols() / scan.positions.size());
  for (Eigen::Index j = 0; j < samples.cols(); ++j)
    strengths(j) =
        (samples.col(j).array() - samples.col(j).mean()).matrix().norm() + 1e-5 * samples.col(j).norm();
  const ByChannel strongest = strengths.colwise().maxCoeff().max(1e-130);
  strengths = (strengths.rowwise() / strongest).max(weakest);

  const Eigen::Index ports = network.sources() - network.modes();
  Eigen::ArrayXXd scales = Eigen::ArrayXXd::Constant(strengths.rows(), strengths.cols(), infinity);
  for (Eigen::Index drive = 0; drive < network.drives(); ++drive) {
    ByChannel shares = ByChannel::Zero(ports);
    for (const Term& coil : network.excitations()[drive])
      shares[coil.index] = std::abs(coil.weight) * strongest[coil.index];
    serve_drive(strengths.leftCols(ports), shares, scan, scales.leftCols(ports));
  }
  // A mode's error comes back to the readings only as far as the cores echo it.
  for (Eigen::Index mode = 0; mode < network.modes(); ++mode)
    scales.col(ports + mode) = 1 / std::max(network.echo().row(mode).norm(), weakest);
  return (scales.rowwise() * strongest).reshaped();
}

/// Any body of a cluster may give most of the signal, however small it is and however weak the field there.
/// So the fields must be right over each body's own variation. `scales` are those of the whole cluster.
Eigen::VectorXd finest_scales(const Eigen::MatrixXcd& samples, const Eigen::VectorXd& scales,
                              const std::map<int, Rim>& rims, const ProbeNetwork& network,
                              const MergedScan& scan) {
  if (rims.size() == 1) return rims.begin()->second.finest_share() * scales;
  constexpr double faintest_body =
      1e-4;  // beyond it, its signal is below 1e-8 of a like body's in the full field
  Eigen::Index edges = 0;
  for (const auto& [body, rim] : rims) edges += std::ssize(rim.edges);
  Eigen::VectorXd finest = scales;
  Eigen::Index first = 0;
  for (const auto& [body, rim] : rims) {
    const Eigen::Index rows = samples.rows() / edges * std::ssize(rim.edges);
    const Eigen::VectorXd own = error_scales(samples.middleRows(first, rows), network, scan);
    finest = finest.cwiseMin(rim.finest_share() * own.cwiseMax(faintest_body * scales));
    first += rows;
  }
  return finest;
}

/// The skeleton of the samples, from the run of positions at which they are not negligible.
FieldBasis::Cluster skeleton_within_reach(const Eigen::MatrixXcd& samples, const Eigen::VectorXd& allowed,
                                          Eigen::Index all_positions) {
  const Eigen::Index channels = samples.cols() / all_positions;
  Eigen::Index first = all_positions;
  Eigen::Index end = 0;
  for (Eigen::Index j = 0; j < samples.cols(); ++j) {
    if (samples.col(j).norm() <= allowed[j]) continue;
    first = std::min(first, j % all_positions);
    end = std::max(end, j % all_positions + 1);
  }
  FieldBasis::Cluster cluster{
      .choice = FieldChoice(channels), .first_position = first, .positions = end - first};
  if (end == 0) return {};
  std::vector<Eigen::Index> reached;
  for (Eigen::Index channel = 0; channel < channels; ++channel)
    for (Eigen::Index position = first; position < end; ++position)
      reached.push_back(channel * all_positions + position);
  const Skeleton skeleton = column_skeleton(samples(Eigen::all, reached), allowed(reached));

  std::vector<Eigen::Index> ascending(skeleton.columns.size());
  std::iota(ascending.begin(), ascending.end(), 0);
  std::ranges::sort(ascending, {}, [&](Eigen::Index i) { return skeleton.columns[i]; });
  cluster.mixture = skeleton.mixture(ascending, Eigen::all);
  for (const Eigen::Index i : ascending)
    cluster.choice[skeleton.columns[i] / cluster.positions].push_back(first + skeleton.columns[i] %
                                                                                  cluster.positions);
  return cluster;
}

}  // namespace

FieldBasis::Cluster choose_fields(std::span<const Scene> scenes, std::span<const Mesh> meshes,
                                  const std::vector<bool>& is_member, const MergedScan& scan,
                                  const MeshPlan& plan) {
  const Problem& problem = scenes.front().problem;
  const ProbeNetwork& network = *scenes.front().network;
  const Eigen::Index positions = std::ssize(scan.positions);
  FieldChoice all(network.sources(), std::vector<Eigen::Index>(positions));
  for (std::vector<Eigen::Index>& numbers : all) std::iota(numbers.begin(), numbers.end(), 0);
  const Eigen::Index count = field_count(all);
  constexpr Eigen::Index too_few_to_choose = 12;
  if (count <= too_few_to_choose)
    return {.choice = all, .positions = positions, .mixture = ComplexRows::Identity(count, count)};

  const std::map<int, Rim> rims = rims_of(problem, meshes.front().coarse, is_member, plan);
  std::vector<Stretch> edges;
  for (const auto& [body, rim] : rims) edges.insert(edges.end(), rim.edges.begin(), rim.edges.end());
  for (int per_edge = std::max<int>(3, 1 + 35 / edges.size());; per_edge *= 2) {
    const auto sample = [&](std::size_t i) {
      return sample_rim(scenes[i], meshes[i].coarse.outline, edges, per_edge, all);
    };
    Eigen::MatrixXcd samples = sample(0);
    const Eigen::Index rows = samples.rows();
    const Eigen::VectorXd scales = error_scales(samples, network, scan);
    const Eigen::VectorXd allowed =
        (plan.field_tolerance * finest_scales(samples, scales, rims, network, scan)).cwiseMax(1e-9 * scales);
    samples.conservativeResize(rows * std::ssize(scenes), count);
    for (Eigen::Index i = 1; i < std::ssize(scenes); ++i) {
      const Eigen::MatrixXcd change = sample(i) - samples.topRows(rows);
      const double largest = (change.colwise().norm().transpose().array() / scales.array()).maxCoeff();
      samples.middleRows(i * rows, rows) = change * (0.1 / std::max(largest, 1e-8));
    }
    FieldBasis::Cluster cluster = skeleton_within_reach(samples, allowed, positions);
    // With few samples to spare, the rank may be that of the sampling and not of the fields.
    if (cluster.fields() <= 0.7 * rows) return cluster;
  }
}

}  // namespace foucault::section
