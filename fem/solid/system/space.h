#pragma once

#include <array>
#include <vector>

#include "foucault/fem/solid/system/depth_basis.h"
#include "foucault/fem/solid/system/plan_elements.h"

namespace foucault::solid {

/// The potential's parts: edge functions times continuous ones of depth; node functions times discontinuous
/// ones; and the gradients of node functions times continuous ones. The first two are a Nédélec element on
/// each prism. Of those, the space keeps what no gradient can stand in for (Schöberl and Zaglmayr 2005), so
/// any of its functions may be left out, and in an insulator the gradients simply are.
///
/// In the air on either side of the specimen, the scalar part is the potential of H, and the only one.
enum Part { lateral, upright, scalar };
inline constexpr std::array all_parts{lateral, upright, scalar};

/// Some fields on a prism, by Part: over (field, function of depth) and the functions of the plan. A Part may
/// be empty.
using PrismFields = std::array<Eigen::MatrixXcd, 3>;

/// A cell of the plan, drawn out through a slab.
struct Prism {
  int cell = 0;
  int slab = 0;
  int likely_bubbles = 0;
  bool is_outer = false;
  bool is_dark = false;               ///< So far inside or behind the metal that its field is held at 0.
  std::array<Material, 3> materials;  ///< By Stage.
  /// For each Part, over (function of depth, function of the plan). -1 where the space has none.
  std::array<Eigen::MatrixXi, 3> unknowns;

  [[nodiscard]] const Material& material(Stage stage) const { return materials[static_cast<int>(stage)]; }
  /// Whether a body changes it.
  [[nodiscard]] bool scatters() const { return materials[1] != materials[0] || materials[2] != materials[0]; }
};

/// All the finite-element functions that a scene's mesh offers. A solve takes a selection of them.
class Space {
 public:
  Space(const Stack& stack, const Sizes& sizes);

  [[nodiscard]] const std::vector<PlanElements::Mode>& modes(Part part) const {
    return part == lateral ? plan.edge_modes : plan.node_modes;
  }
  /// The column of a cell's components at which the Part's functions start.
  [[nodiscard]] Eigen::Index first_column(Part part) const {
    return part == lateral ? 0 : std::ssize(plan.edge_modes);
  }

  PlanMesh mesh;
  PlanElements plan;
  std::vector<DepthBasis> bases;  ///< By slab.
  std::vector<Prism> prisms;
  int size = 0;

 private:
  void add_prisms(const Stack& stack, const Resolution& resolution);
  void number_unknowns();
};

}  // namespace foucault::solid
