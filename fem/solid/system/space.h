#pragma once

#include <array>
#include <vector>

#include "foucault/fem/solid/system/depth_basis.h"
#include "foucault/fem/solid/system/plan_elements.h"

namespace foucault::solid {

/// A field's two parts: edge functions times continuous ones of depth, and node functions times
/// discontinuous ones. Together they are a Nédélec element on each prism.
enum Part { lateral, upright };

/// A cell of the plan, drawn out through a slab.
struct Prism {
  int cell = 0;
  int slab = 0;
  int bubbles = 0;
  bool is_dark = false;               ///< So far inside or behind the metal that its field is held at 0.
  std::array<Material, 3> materials;  ///< By Stage.
  /// For each Part, over (function of depth, function of the plan). -1 where a neighbour needs fewer bubbles.
  std::array<Eigen::MatrixXi, 2> unknowns;

  [[nodiscard]] const Material& material(Stage stage) const { return materials[static_cast<int>(stage)]; }
  /// Whether a body changes it.
  [[nodiscard]] bool scatters() const { return materials[1] != materials[0] || materials[2] != materials[0]; }
};

/// The finite-element space of a scene.
class Space {
 public:
  Space(const Stack& stack, const Sizes& sizes);

  [[nodiscard]] int size() const { return first_of_group.back(); }
  /// The unknowns that are solved for: not those on the boundary, and in insulators not those that a gradient
  /// can take to 0. That is the axial gauge, with a spanning tree at the lowest order.
  [[nodiscard]] std::vector<bool> free_unknowns(Stage stage) const;

  PlanMesh mesh;
  PlanElements plan;
  std::vector<DepthBasis> bases;  ///< By slab.
  std::vector<Prism> prisms;

  /// Unknowns come in groups that couple alike: those of one entity of the plan, on one level or in one slab.
  std::vector<int> first_of_group;
  [[nodiscard]] int level_group(int entity, int level) const {
    return entity * groups_per_entity() + 2 * level;
  }
  [[nodiscard]] int slab_group(int entity, int slab) const { return level_group(entity, slab) + 1; }
  [[nodiscard]] int groups_per_entity() const { return 2 * static_cast<int>(bases.size()) + 1; }
  /// For each of the cell's entities: the upper level's, the slab's and the lower level's.
  [[nodiscard]] std::array<int, 3 * PlanElements::entities_per_cell> groups_of(const Prism& prism) const;

 private:
  void add_prisms(const Stack& stack, const Resolution& resolution);
  void number_unknowns();
};

}  // namespace foucault::solid
