#pragma once

#include "foucault/fem/core/incident_field.h"
#include "foucault/fem/section/system/contrast_source.h"

namespace foucault::section {

/// A problem with its incident field and its mesh.
struct Scene {
  const Problem& problem;
  IncidentField& field;
  const Mesh& mesh;
};

/// The few incident fields, out of those of every channel at every position, that span all the others
/// within the defects. Only they are solved for.
class FieldBasis {
 public:
  /// One basis for a scene and, to the accuracy that a derivative needs, for those after it, which are
  /// nearby.
  FieldBasis(std::span<const Scene> scenes, const std::vector<bool>& region_scatters,
             std::span<const double> positions, const MeshPlan& plan);

  [[nodiscard]] Eigen::Index size() const { return mixture_.rows(); }
  [[nodiscard]] FieldColumns columns(IncidentField& field) const;

  /// What each channel reads at each position with all coils driven, over (position, channel), given the
  /// change of flux linkage between each pair of basis fields.
  [[nodiscard]] ComplexRows readings(const Setup& setup, const ComplexRows& couplings) const;

 private:
  std::vector<std::vector<double>> chosen_positions_;  // by channel
  ComplexRows mixture_;                                // a column for each (channel, position)
};

}  // namespace foucault::section
