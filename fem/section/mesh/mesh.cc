#include "foucault/fem/section/mesh/mesh.h"

#include "foucault/fem/section/mesh/corner_rings.h"
#include "foucault/fem/section/mesh/skin_layers.h"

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

}  // namespace foucault::section
