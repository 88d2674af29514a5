#pragma once

#include "foucault/fem/section/system/field_basis.h"

namespace foucault::section {

/// Chooses the fields of the cluster that is made of the marked regions. Its cells are left to the caller.
FieldBasis::Cluster choose_fields(std::span<const Scene> scenes, std::span<const Mesh> meshes,
                                  const std::vector<bool>& is_member, const MergedScan& scan,
                                  const MeshPlan& plan);

}  // namespace foucault::section
