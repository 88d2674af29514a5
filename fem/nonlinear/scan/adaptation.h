#pragma once

#include "foucault/fem/nonlinear/system/space.h"

namespace foucault::nonlinear {

struct AdaptedMesh {
  section::Mesh mesh;
  std::vector<std::size_t> origins;  ///< The cell that each was cut from.
};

/// The numbering's mesh with those edges cut that hold most of the error. `blame` has each unknown's share of
/// it, and only those of the highest order count. Cutting edges rather than cells keeps a skin's cells thin.
/// `wanted_share` of the error may be left.
AdaptedMesh adapted_mesh(const Numbering& numbering, const Eigen::VectorXd& blame, double wanted_share);

/// The same field on the adapted mesh. Both numberings are quadratic.
RealRows carried_over(const RealRows& field, const Numbering& coarse, const Numbering& fine,
                      std::span<const std::size_t> origins);

}  // namespace foucault::nonlinear
