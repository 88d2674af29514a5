#include "foucault/fem/solid/system/space.h"

#include <boost/pending/disjoint_sets.hpp>
#include <numeric>

namespace foucault::solid {
namespace {

/// The shortest length over which the field in a prism can vary, as far as the bodies set that.
double distance_to_detail(const Scene& scene, const PlanElements::Cell& cell, const DepthRange& depths,
                          bool scatters) {
  double least = infinity;
  double from_probe = infinity;
  for (const Point support : cell.supports) {
    from_probe = std::min(from_probe, scene.sweep.distance(support));
    for (const Piece& piece : scene.pieces)
      least = std::min(least,
                       std::hypot(piece.footprint.distance_to_border(support), piece.range.gap_to(depths)));
  }
  // The probe's own field must be resolved in a body. Far along an edge, that field is too weak to need
  // detail.
  if (scatters) least = std::min(least, (scene.probe_detail + std::max(depths.top, 0.0) + from_probe) / 4);
  return least + std::max(from_probe - 2 * scene.probe_size, 0.0) / 20;
}

/// Whether the metal screens a prism from the probe's side and from every body.
bool is_dark(const Scene& scene, const PlanElements::Cell& cell, const Stack::Slab& slab, double top,
             double nepers) {
  const auto screens = [&](double one, double other) {
    return std::abs(scene.fading_at(one) - scene.fading_at(other)) > nepers;
  };
  const Specimen& specimen = scene.setup.specimen;
  const double skin =
      specimen.material_at((slab.usual.top + slab.usual.bottom) / 2).skin_depth(scene.frequency.lowest_hz);
  return screens(0, top) && std::ranges::all_of(scene.pieces, [&](const Piece& piece) {
           if (piece.range.bottom < top && screens(piece.range.bottom, top)) return true;
           // Through a far face or another layer, a body's field can travel sideways undamped.
           if (!screens(piece.range.bottom, slab.layer.bottom) || piece.range.bottom > slab.layer.bottom ||
               !screens(slab.layer.top, top))
             return false;
           return std::ranges::all_of(
               cell.supports, [&](Point point) { return piece.footprint.distance(point) > nepers * skin; });
         });
}

}  // namespace

Space::Space(const Stack& stack, const Sizes& sizes)
    : mesh(mesh_plan(stack.scene(), sizes)), plan(mesh, sizes), bases(depth_bases(stack, sizes)) {
  add_prisms(stack, sizes.resolution());
  number_unknowns();
}

void Space::add_prisms(const Stack& stack, const Resolution& resolution) {
  const Scene& scene = stack.scene();
  for (int index = 0; index < std::ssize(plan.cells); ++index) {
    const PlanElements::Cell& cell = plan.cells[index];
    const std::vector<LevelPoint> levels = stack.levels_at(cell.centre);
    for (int slab = 0; slab < std::ssize(bases); ++slab) {
      const DepthRange depths{levels[slab].depth, levels[slab + 1].depth};
      Prism& prism = prisms.emplace_back(Prism{index, slab});
      for (const Stage stage : {Stage::layers, Stage::sound, Stage::flawed})
        prism.materials[static_cast<int>(stage)] =
            scene.material(stage, cell.centre, (depths.top + depths.bottom) / 2, cell.centre);
      double distance = distance_to_detail(scene, cell, depths, prism.scatters());
      // The skin's wave is tuned to the slab's usual thickness; at any other, the ladder must stand in.
      const DepthRange& usual = stack.slabs()[slab].usual;
      if (std::abs((depths.bottom - depths.top) / (usual.bottom - usual.top) - 1) > 0.1)
        distance = std::min(distance, prism.material(Stage::layers).skin_depth(scene.frequency.highest_hz));
      prism.is_dark =
          is_dark(scene, cell, stack.slabs()[slab], std::min(depths.top, usual.top), 1 + resolution.reach);
      prism.bubbles = bases[slab].bubbles_at(distance);
    }
  }
}

std::array<int, 3 * PlanElements::entities_per_cell> Space::groups_of(const Prism& prism) const {
  std::array<int, 3 * PlanElements::entities_per_cell> groups{};
  for (std::size_t i = 0; i < groups.size(); ++i)
    groups[i] = level_group(plan.cells[prism.cell].entities[i / 3], prism.slab) + static_cast<int>(i % 3);
  return groups;
}

/// A slab's group holds each edge function's bubbles, then each node function's discontinuous functions.
void Space::number_unknowns() {
  std::array<int, PlanElements::entities_per_cell> edges{};
  std::array<int, PlanElements::entities_per_cell> nodes{};
  for (const PlanElements::Home& home : plan.edge_homes) ++edges[home.entity];
  for (const PlanElements::Home& home : plan.node_homes) ++nodes[home.entity];

  // Each entity takes the fewest bubbles of its cells, which keeps every gradient in the space.
  const std::size_t groups = plan.is_on_boundary.size() * groups_per_entity();
  std::vector<int> bubbles(groups, std::numeric_limits<int>::max());
  for (const Prism& prism : prisms)
    for (const int entity : plan.cells[prism.cell].entities)
      bubbles[slab_group(entity, prism.slab)] =
          std::min(bubbles[slab_group(entity, prism.slab)], prism.bubbles);
  first_of_group.assign(groups + 1, 0);
  for (const Prism& prism : prisms)
    for (int k = 0; k < PlanElements::entities_per_cell; ++k) {
      const int group = slab_group(plan.cells[prism.cell].entities[k], prism.slab);
      first_of_group[group - 1] = first_of_group[group + 1] = edges[k];
      first_of_group[group] = edges[k] * bubbles[group] + nodes[k] * (bubbles[group] + 1);
    }
  std::exclusive_scan(first_of_group.begin(), first_of_group.end(), first_of_group.begin(), 0);

  for (Prism& prism : prisms) {
    const auto group_of = [&](const PlanElements::Home& home) {
      return slab_group(plan.cells[prism.cell].entities[home.entity], prism.slab);
    };
    prism.unknowns[lateral].setConstant(prism.bubbles + 2, std::ssize(plan.edge_homes), -1);
    prism.unknowns[upright].setConstant(prism.bubbles + 1, std::ssize(plan.node_homes), -1);
    for (Eigen::Index k = 0; k < std::ssize(plan.edge_homes); ++k) {
      const int group = group_of(plan.edge_homes[k]);
      const int rank = plan.edge_homes[k].rank;
      auto column = prism.unknowns[lateral].col(k);
      column[0] = first_of_group[group - 1] + rank;
      column[1] = first_of_group[group + 1] + rank;
      std::iota(column.begin() + 2, column.begin() + 2 + bubbles[group],
                first_of_group[group] + rank * bubbles[group]);
    }
    for (Eigen::Index k = 0; k < std::ssize(plan.node_homes); ++k) {
      const auto [entity, rank] = plan.node_homes[k];
      const int group = group_of(plan.node_homes[k]);
      auto column = prism.unknowns[upright].col(k);
      std::iota(column.begin(), column.begin() + bubbles[group] + 1,
                first_of_group[group] + edges[entity] * bubbles[group] + rank * (bubbles[group] + 1));
    }
  }
}

std::vector<bool> Space::free_unknowns(Stage stage) const {
  // The potentials whose gradients change nothing: one for each entity on each level, and one set for those
  // that a conductor joins or the boundary holds. Only the vertices' functions can add up to a constant.
  const int groups = static_cast<int>(first_of_group.size()) - 1;
  const int ground = groups;
  const int slabs = static_cast<int>(bases.size());
  boost::disjoint_sets_with_storage<> potentials(groups + 1);
  std::vector<bool> conducts(groups);
  std::vector<bool> is_free(size(), true);
  const auto hold = [&](int group) {
    potentials.union_set(group, ground);
    std::fill(is_free.begin() + first_of_group[group], is_free.begin() + first_of_group[group + 1], false);
  };
  for (int entity = 0; entity < std::ssize(plan.is_on_boundary); ++entity)
    for (int group = level_group(entity, 0); group <= level_group(entity, slabs); ++group)
      if (plan.is_on_boundary[entity] || group == level_group(entity, 0) ||
          group == level_group(entity, slabs))
        hold(group);
  for (const Prism& prism : prisms) {
    const auto own = groups_of(prism);
    if (prism.is_dark) std::ranges::for_each(own, hold);
    if (prism.material(stage).conductivity == 0) continue;
    for (std::size_t i = 0; i < own.size(); ++i) {
      constexpr std::size_t of_vertices = 12;
      conducts[own[i]] = true;
      potentials.union_set(own[i], i < of_vertices ? own[0] : ground);
    }
  }

  std::vector<std::optional<bool>> is_on_tree(groups);
  for (const Prism& prism : prisms)
    for (Eigen::Index k = 0; k < std::ssize(plan.node_homes); ++k) {
      const int group = slab_group(plan.cells[prism.cell].entities[plan.node_homes[k].entity], prism.slab);
      if (conducts[group]) continue;
      std::optional<bool>& joins = is_on_tree[group];
      if (!joins.has_value()) joins = potentials.find_set(group - 1) != potentials.find_set(group + 1);
      potentials.union_set(group - 1, group + 1);
      for (const int unknown : prism.unknowns[upright].col(k).tail(prism.bubbles + (*joins ? 1 : 0)))
        if (unknown >= 0) is_free[unknown] = false;
    }
  return is_free;
}

}  // namespace foucault::solid
