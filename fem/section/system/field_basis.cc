#include "foucault/fem/section/system/field_basis.h"

#include "foucault/fem/section/system/field_skeleton.h"
#include "foucault/support/error.h"

namespace foucault::section {
namespace {

/// The driven regions in clusters along x, each as a mark for every region. Any split is exact, as the
/// clusters share the mesh. One costs least where they see different stretches of the scan.
std::vector<std::vector<bool>> cluster_regions(const CoarseMesh& mesh, const std::vector<bool>& is_driven,
                                               double probe_reach) {
  struct Extent {
    double left = infinity;
    double right = -infinity;
    std::size_t region = 0;
  };
  std::vector<Extent> extents(mesh.regions.size());
  for (const CoarseMesh::Triangle& triangle : mesh.triangles) {
    Extent& extent = extents[triangle.region];
    for (int i = 0; i < 3; ++i) {
      const double x = mesh.corner(triangle, i).real();
      extent = {std::min(extent.left, x), std::max(extent.right, x),
                static_cast<std::size_t>(triangle.region)};
    }
  }
  std::erase_if(extents, [&](const Extent& extent) { return !is_driven[extent.region]; });
  std::ranges::sort(extents, {}, &Extent::left);

  constexpr double longest_cluster =
      4;  // reaches; a row of close bodies is split too, as its rank grows with it
  std::vector<std::vector<bool>> clusters;
  Extent last;
  for (const Extent& extent : extents) {
    const bool is_long = last.right - last.left > longest_cluster * probe_reach;
    if (extent.left - last.right > (is_long ? 0 : probe_reach)) {
      clusters.emplace_back(mesh.regions.size());
      last = extent;
    }
    last.right = std::max(last.right, extent.right);
    clusters.back()[extent.region] = true;
  }
  return clusters;
}

/// The mixture of a cluster's fields that each excitation is, with a row for each (position, excitation).
ComplexRows excited(const FieldBasis::Cluster& cluster, const ProbeNetwork& network) {
  ComplexRows drives =
      ComplexRows::Zero(cluster.positions * std::ssize(network.excitations()), cluster.fields());
  for (Eigen::Index position = 0, row = 0; position < cluster.positions; ++position) {
    for (const std::vector<Term>& excitation : network.excitations()) {
      for (const Term& source : excitation)
        drives.row(row) +=
            source.weight * cluster.mixture.col(source.index * cluster.positions + position).transpose();
      ++row;
    }
  }
  return drives;
}

}  // namespace

FieldBasis::FieldBasis(std::span<const Scene> scenes, std::span<const Mesh> meshes,
                       const std::vector<bool>& is_driven, const MergedScan& scan, const MeshPlan& plan)
    : positions_(std::ssize(scan.positions)), channels_(scenes.front().network->sources()) {
  for (const Scene& scene : scenes)
    if (networks_.empty() || scene.problem.setup != networks_.back().first)
      networks_.emplace_back(scene.problem.setup, scene.network);
  const Mesh& mesh = meshes.front();
  SectionBox probe_path = no_box;
  for (const MeshPlan::Lamp& lamp : plan.lamps) probe_path = joined(probe_path, lamp.path);
  const double probe_width = probe_path.width() - (scan.positions.back() - scan.positions.front());
  const double probe_reach =
      probe_width + std::max(plan.source.bottom - probe_path.top, probe_path.bottom - plan.source.top);
  for (const std::vector<bool>& is_member : cluster_regions(mesh.coarse, is_driven, probe_reach)) {
    Cluster cluster = choose_fields(scenes, meshes, is_member, scan, plan);
    if (cluster.fields() == 0) continue;
    for (std::size_t cell = 0; cell < mesh.cells.size(); ++cell)
      if (is_member[mesh.coarse.triangles[mesh.cells[cell].parent].region]) cluster.cells.push_back(cell);
    cluster.first_field = size_;
    size_ += cluster.fields();
    clusters_.push_back(std::move(cluster));
  }
}

ComplexRows FieldBasis::mixed(const ComplexRows& values, const FieldChoice& choice) const {
  ComplexRows sum = ComplexRows::Zero(values.rows(), field_count(choice));
  for (const Cluster& cluster : clusters_) {
    Eigen::Index first_column = 0;
    for (Eigen::Index channel = 0; channel < channels_; first_column += std::ssize(choice[channel++])) {
      const std::vector<Eigen::Index>& chosen = choice[channel];
      const auto first = std::ranges::lower_bound(chosen, cluster.first_position);
      std::vector<Eigen::Index> columns(
          first, std::ranges::lower_bound(chosen, cluster.first_position + cluster.positions));
      for (Eigen::Index& column : columns) column += channel * cluster.positions - cluster.first_position;
      if (columns.empty()) continue;
      multiply(values.middleCols(cluster.first_field, cluster.fields()),
               ComplexRows(cluster.mixture(Eigen::all, columns)),
               sum.middleCols(first_column + (first - chosen.begin()), std::ssize(columns)), 1);
    }
  }
  return sum;
}

ComplexRows FieldBasis::readings(const Setup& setup, const ComplexRows& couplings) const {
  const ProbeNetwork& network =
      *std::ranges::find_if(networks_, [&](const auto& known) { return known.first == setup; })->second;
  constexpr Eigen::Index most_linkages = 40'000'000;  // 640 MB, and a refinement holds three such
  if (positions_ * network.linkages() > most_linkages)
    throw Error(
        "this probe's {} fields allow {} positions a scan, not {}; split the scan or use fewer copies",
        network.sources(), most_linkages / network.linkages(), positions_);
  ComplexRows readings = ComplexRows::Zero(positions_, network.linkages());
  const Eigen::Index excitations = std::ssize(network.excitations());
  std::vector<ComplexRows> drives;
  for (const Cluster& cluster : clusters_) drives.push_back(excited(cluster, network));
  for (const Cluster& read : clusters_) {
    ComplexRows scattered = ComplexRows::Zero(read.positions * excitations, read.fields());
    for (std::size_t i = 0; i < clusters_.size(); ++i) {
      const Cluster& driven = clusters_[i];
      const Eigen::Index first = std::max(read.first_position, driven.first_position);
      const Eigen::Index count =
          std::min(read.first_position + read.positions, driven.first_position + driven.positions) - first;
      if (count > 0)
        multiply(
            drives[i].middleRows((first - driven.first_position) * excitations, count * excitations),
            couplings.block(read.first_field, driven.first_field, read.fields(), driven.fields()).transpose(),
            scattered.middleRows((first - read.first_position) * excitations, count * excitations), 1);
    }
    ComplexRows mixture(read.fields(), channels_);
    for (Eigen::Index position = 0; position < read.positions; ++position) {
      mixture = read.mixture(Eigen::all, Eigen::seqN(position, channels_, read.positions));
      auto linkages = ComplexRows::Map(&readings(read.first_position + position, 0), excitations, channels_);
      if (excitations == 1)  // too small for the BLAS
        linkages += scattered.row(position).lazyProduct(mixture);
      else
        multiply(scattered.middleRows(position * excitations, excitations), mixture, linkages, 1);
    }
  }
  return readings;
}

}  // namespace foucault::section
