#include "foucault/fem/section/mesh/delaunay.h"

#include <CGAL/Constrained_Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Triangulation_face_base_with_info_2.h>
#include <CGAL/Triangulation_vertex_base_with_info_2.h>

#include <map>

#include "foucault/support/error.h"

namespace foucault::section {

struct Delaunay::State {
  using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
  using Face =
      CGAL::Constrained_triangulation_face_base_2<Kernel,
                                                  CGAL::Triangulation_face_base_with_info_2<int, Kernel>>;
  using Storage =
      CGAL::Triangulation_data_structure_2<CGAL::Triangulation_vertex_base_with_info_2<int, Kernel>, Face>;
  using Triangulation = CGAL::Constrained_Delaunay_triangulation_2<
      Kernel, Storage, CGAL::No_constraint_intersection_requiring_constructions_tag>;

  Triangulation triangulation;
  std::vector<Triangulation::Vertex_handle> vertices;
  std::map<std::pair<int, int>, int> edge_between;
};

Delaunay::Delaunay(const Outline& outline) : state_(std::make_unique<State>()) {
  insert_new_points(outline);
  try {
    for (int index = 0; index < std::ssize(outline.edges); ++index) {
      const Outline::Edge& edge = outline.edges[index];
      state_->triangulation.insert_constraint(state_->vertices[edge.from], state_->vertices[edge.to]);
      state_->edge_between[std::minmax(edge.from, edge.to)] = index;
    }
  } catch (const State::Triangulation::Intersection_of_constraints_exception&) {
    throw Error("two boundaries graze each other too closely to mesh; move one of the bodies slightly");
  }
}

Delaunay::~Delaunay() = default;

void Delaunay::insert_new_points(const Outline& outline) {
  auto& vertices = state_->vertices;
  while (vertices.size() < outline.points.size()) {
    const Point point = outline.points[vertices.size()];
    const auto near = vertices.empty() ? State::Triangulation::Face_handle() : vertices.back()->face();
    vertices.push_back(state_->triangulation.insert({point.real(), point.imag()}, near));
    vertices.back()->info() = static_cast<int>(vertices.size()) - 1;
  }
}

std::vector<CoarseMesh::Triangle> Delaunay::triangles() const {
  const State::Triangulation& triangulation = state_->triangulation;
  int count = 0;
  for (const auto face : triangulation.all_face_handles())
    face->info() = triangulation.is_infinite(face) ? -1 : count++;
  std::vector<CoarseMesh::Triangle> triangles(count);
  for (const auto face : triangulation.finite_face_handles()) {
    CoarseMesh::Triangle& triangle = triangles[face->info()];
    for (int side = 0; side < 3; ++side) {
      const int opposite = (side + 2) % 3;  // CGAL numbers a side by the corner that it faces
      triangle.corners[side] = face->vertex(side)->info();
      triangle.neighbours[side] = face->neighbor(opposite)->info();
      triangle.edges[side] = -1;
      if (!face->is_constrained(opposite)) continue;
      const auto edge = state_->edge_between.find(
          std::minmax(triangle.corners[side], face->vertex((side + 1) % 3)->info()));
      if (edge == state_->edge_between.end()) throw Error("the mesh does not follow a defect's boundary");
      triangle.edges[side] = edge->second;
    }
  }
  return triangles;
}

}  // namespace foucault::section
