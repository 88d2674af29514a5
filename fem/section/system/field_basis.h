#pragma once

#include "foucault/fem/core/probe_network.h"
#include "foucault/fem/section/merged_scan.h"
#include "foucault/fem/section/system/contrast_source.h"

namespace foucault::section {

/// A problem with its incident field.
struct Scene {
  Problem problem;
  std::shared_ptr<const ProbeNetwork> network;  ///< Its sources are the channels here.
  Illumination incident;
  /// Where the incident field comes from elements itself: that from one order less.
  Illumination coarser_incident;
};

/// For each cluster of bodies, the few incident fields that span there those of every channel at every
/// position. Only they are solved for.
class FieldBasis {
 public:
  struct Cluster {
    std::vector<std::size_t> cells;
    FieldChoice choice;
    Eigen::Index first_field = 0;  ///< Among those of the whole basis.
    /// From the positions outside this run, the probe does not reach the cluster.
    Eigen::Index first_position = 0;
    Eigen::Index positions = 0;
    ComplexRows mixture;  ///< A row for each chosen field, and a column for each (channel, position).

    [[nodiscard]] Eigen::Index fields() const { return mixture.rows(); }
  };

  /// One basis for a scene and, to the accuracy that a derivative needs, for those after it, which are
  /// nearby. Each has its mesh.
  FieldBasis(std::span<const Scene> scenes, std::span<const Mesh> meshes, const std::vector<bool>& is_driven,
             const MergedScan& scan, const MeshPlan& plan);

  [[nodiscard]] const std::vector<Cluster>& clusters() const { return clusters_; }
  [[nodiscard]] Eigen::Index size() const { return size_; }

  /// From values with a column for each basis field to those for some of the probe's fields.
  [[nodiscard]] ComplexRows mixed(const ComplexRows& values, const FieldChoice& choice) const;

  /// A row for each position, which holds the network's matrix of linkages there, given the change of flux
  /// linkage between each pair of basis fields. The set-up is one of the scenes'.
  [[nodiscard]] ComplexRows readings(const Setup& setup, const ComplexRows& couplings) const;

 private:
  std::vector<std::pair<Setup, std::shared_ptr<const ProbeNetwork>>> networks_;
  Eigen::Index positions_;
  Eigen::Index channels_;
  Eigen::Index size_ = 0;
  std::vector<Cluster> clusters_;
};

}  // namespace foucault::section
