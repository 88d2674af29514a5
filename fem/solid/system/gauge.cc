#include "foucault/fem/solid/system/gauge.h"

#include <boost/pending/disjoint_sets.hpp>

namespace foucault::solid {
namespace {

using Sets = boost::disjoint_sets_with_storage<>;

constexpr int cell_vertices = 4;

/// A prism's corners go by their scalar unknowns.
int corner_of(const Prism& prism, int level, int vertex) { return prism.unknowns[scalar](level, vertex); }

/// One of the mesh's edges, with its unknown of the lowest order.
struct Link {
  double length;
  int unknown;
  int from;
  int to;
};

std::vector<Link> links_of(const Space& space, const LevelSurfaces& levels) {
  std::vector<Link> links;
  for (const Prism& prism : space.prisms) {
    if (prism.is_outer) continue;
    const auto link = [&](int unknown, int level, int vertex, int other_level, int other_vertex) {
      const auto& own = levels[prism.cell];
      links.push_back({(own[prism.slab + level].row(vertex) - own[prism.slab + other_level].row(other_vertex))
                           .head<3>()
                           .norm(),
                       unknown, corner_of(prism, level, vertex),
                       corner_of(prism, other_level, other_vertex)});
    };
    for (int vertex = 0; vertex < cell_vertices; ++vertex)
      link(prism.unknowns[upright](0, vertex), 0, vertex, 1, vertex);
    for (int side = 0; side < cell_vertices; ++side) {
      const auto [from, to] = PlanElements::ends_of_side[side];
      for (const int level : {0, 1})
        link(prism.unknowns[lateral](level, space.plan.lowest_on(side)), level, from, level, to);
    }
  }
  return links;
}

/// Those on which the tangential field is held at 0: the boundary's and the dark prisms'.
std::vector<bool> held_unknowns(const Space& space, const Scene& scene) {
  std::vector<bool> is_held(space.size);
  for (const Prism& prism : space.prisms)
    for (const Part part : all_parts)
      for (Eigen::Index k = 0; k < prism.unknowns[part].cols(); ++k) {
        const int entity = space.plan.cells[prism.cell].entities[space.modes(part)[k].entity];
        const auto column = prism.unknowns[part].col(k);
        if (prism.is_outer && part == scalar) {
          // No flux passes a tube's axis, and its bore's potential needs only a zero.
          const bool is_bore = prism.slab == 0 && scene.girth() > 0;
          if (!is_bore || (prism.cell == 0 && k == 0)) is_held[column[prism.slab == 0 ? 0 : 1]] = true;
        } else if (prism.is_dark || space.plan.is_on_boundary[entity]) {
          for (const int unknown : column)
            if (unknown >= 0) is_held[unknown] = true;
        }
      }
  return is_held;
}

std::vector<int> earthed_unknowns(const Space& space, Stage stage, const std::vector<bool>& is_held) {
  const int earth = space.size;
  Sets conductors(space.size + 1);
  const auto conducts = [&](const Prism& prism) {
    return !prism.is_dark && prism.material(stage).conductivity > 0;
  };
  for (const Prism& prism : space.prisms)
    for (int i = 0; i < 2 * cell_vertices && conducts(prism); ++i) {
      const int corner = corner_of(prism, i / cell_vertices, i % cell_vertices);
      conductors.union_set(corner_of(prism, 0, 0), is_held[corner] ? earth : corner);
      conductors.union_set(corner_of(prism, 0, 0), corner);
    }
  std::vector<int> earthed;
  for (const Prism& prism : space.prisms) {
    const int corner = corner_of(prism, 0, 0);
    const bool floats = conducts(prism) && conductors.find_set(corner) != conductors.find_set(earth);
    earthed.push_back(floats ? corner : -1);
    if (floats) conductors.union_set(corner, earth);
  }
  return earthed;
}

}  // namespace

Gauge::Gauge(const Space& space, const LevelSurfaces& levels, const Scene& scene,
             std::span<const Stage> stages)
    : is_free(space.size) {
  std::vector<bool> is_held = held_unknowns(space, scene);
  std::vector<Link> links = links_of(space, levels);
  Sets joined(space.size);
  for (const Link& link : links)
    if (is_held[link.unknown]) joined.union_set(link.from, link.to);
  // Held parts that lie apart, as a tube's two ends do, are not at one potential.
  const auto first_held =
      std::ranges::find_if(links, [&](const Link& link) { return is_held[link.unknown]; });
  for (const Link& link : links)
    for (const int corner : {link.from, link.to})
      is_held[corner] = is_held[corner] && joined.find_set(corner) == joined.find_set(first_held->from);
  // Short edges first: a small cell's curl is then no difference of large numbers.
  std::ranges::stable_sort(links, {}, &Link::length);
  for (const Link& link : links)
    if (joined.find_set(link.from) != joined.find_set(link.to)) {
      joined.union_set(link.from, link.to);
      is_held[link.unknown] = true;
    }

  for (const Prism& prism : space.prisms) {
    const bool has_gradients =
        std::ranges::any_of(stages, [&](Stage stage) { return prism.material(stage).conductivity > 0; });
    for (const Part part : all_parts)
      if (!prism.is_dark && (part != scalar || prism.is_outer || has_gradients))
        for (const int unknown : prism.unknowns[part].reshaped())
          if (unknown >= 0) is_free[unknown] = !is_held[unknown];
  }
  for (const Stage stage : stages) earthed.push_back(earthed_unknowns(space, stage, is_held));
}

}  // namespace foucault::solid
