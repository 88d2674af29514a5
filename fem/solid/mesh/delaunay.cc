#include "foucault/fem/solid/mesh/delaunay.h"

#include <CGAL/Constrained_Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Triangulation_vertex_base_with_info_2.h>

#include "foucault/support/error.h"

namespace foucault {

std::vector<std::array<int, 3>> constrained_delaunay(const std::vector<Complex>& points,
                                                     const std::vector<std::pair<int, int>>& constraints) {
  using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
  using Storage =
      CGAL::Triangulation_data_structure_2<CGAL::Triangulation_vertex_base_with_info_2<int, Kernel>,
                                           CGAL::Constrained_triangulation_face_base_2<Kernel>>;
  using Triangulation = CGAL::Constrained_Delaunay_triangulation_2<
      Kernel, Storage, CGAL::No_constraint_intersection_requiring_constructions_tag>;
  Triangulation triangulation;
  std::vector<Triangulation::Vertex_handle> vertices;
  for (const Complex point : points) {
    vertices.push_back(triangulation.insert({point.real(), point.imag()}));
    vertices.back()->info() = static_cast<int>(vertices.size()) - 1;
  }
  try {
    for (const auto& [from, to] : constraints) triangulation.insert_constraint(vertices[from], vertices[to]);
  } catch (const Triangulation::Intersection_of_constraints_exception&) {
    throw Error("two boundaries graze each other too closely to mesh; move one of the bodies slightly");
  }
  std::vector<std::array<int, 3>> triangles;
  for (const auto face : triangulation.finite_face_handles())
    triangles.push_back({face->vertex(0)->info(), face->vertex(1)->info(), face->vertex(2)->info()});
  return triangles;
}

}  // namespace foucault
