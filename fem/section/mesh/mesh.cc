#include "foucault/fem/section/mesh/mesh.h"

#include "foucault/fem/section/mesh/corner_rings.h"
#include "foucault/fem/section/mesh/skin_layers.h"
#include "foucault/support/error.h"

namespace foucault::section {

Mesh make_mesh(const Problem& problem, const MeshPlan& plan) {
  Mesh mesh{make_coarse_mesh(problem, plan)};
  for (int point = 0; point < std::ssize(mesh.coarse.outline.points); ++point)
    mesh.vertices.push_back({point});
  std::vector<Patch> patches = coarse_patches(mesh.coarse);
  cut_corner_rings(problem, plan, mesh, patches);
  cut_skin_layers(problem, plan, mesh, patches);
  for (const Patch& patch : patches) add_cells(patch, mesh);
  return mesh;
}

void check_unknowns(const Mesh& mesh, const MeshPlan& plan) {
  // Some 1.5 GB of matrix and factors.
  constexpr std::size_t most_unknowns = 600000;
  const std::size_t unknowns = mesh.cells.size() * plan.order * plan.order / 2;
  if (unknowns > most_unknowns)
    throw Error("the tolerance needs {} unknowns, above the limit of {}; loosen it or simplify the defects",
                unknowns, most_unknowns);
}

}  // namespace foucault::section
