#pragma once

#include <memory>
#include <vector>

#include "foucault/fem/section/mesh/coarse_mesh.h"

namespace foucault::section {

/// The constrained Delaunay triangulation of an outline, by CGAL, which this keeps out of other files.
class Delaunay {
 public:
  explicit Delaunay(const Outline& outline);
  ~Delaunay();

  /// Inserts the points that the outline has gained since.
  void insert_new_points(const Outline& outline);
  /// Without their regions.
  [[nodiscard]] std::vector<CoarseMesh::Triangle> triangles() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace foucault::section
