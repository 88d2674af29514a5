#pragma once

#include <map>

#include "foucault/fem/section/system/field_basis.h"

namespace foucault::section {

/// Those nearby scenes that only move the corners of one polygonal defect, where there are many of them.
class Reshapings {
 public:
  /// Takes them out of the scenes.
  explicit Reshapings(std::vector<Scene>& scenes);

  [[nodiscard]] bool is_empty() const { return polygons_.empty(); }
  [[nodiscard]] std::size_t size() const { return polygons_.size(); }
  [[nodiscard]] int body() const { return body_; }
  /// Null for a scene that was left.
  [[nodiscard]] const std::vector<SectionPoint>* polygon_of(std::size_t scene) const;
  /// The place of a scene among those that were left.
  [[nodiscard]] std::size_t place_of(std::size_t scene) const;

 private:
  int body_ = -1;
  std::map<std::size_t, std::vector<SectionPoint>> polygons_;
};

/// How the couplings change as a polygon's corners move, from the fields of one solve.
///
/// Where the boundary moves outwards by V, the inner material takes the outer one's place. By reciprocity the
/// coupling of two total fields then changes by
///
///   -∫ V [ (1/μi - 1/μo) Bn Bn' - (μi - μo) Ht Ht' + s (σi - σo) A A' ] dS,
///
/// in quantities that are continuous across it (Hadamard's formula). They are taken from the inside. The
/// slopes are good to about 1 %, and to 10 % at a sharp corner in iron, where the integrand is singular.
class ShapeSlopes {
 public:
  /// `negated` is minus the scattered field of each basis field.
  ShapeSlopes(const Discretisation& discrete, const Scene& scene, const FieldBasis& basis,
              SymmetricSolution& negated, int body);

  [[nodiscard]] ComplexRows change(const std::vector<SectionPoint>& moved) const;

 private:
  std::vector<SectionPoint> corners_;
  std::vector<Point> normals_;  ///< Of each edge, outwards.
  /// For each edge, the change per unit of outward motion of its first and of its last end.
  std::vector<std::array<ComplexRows, 2>> slopes_;
};

}  // namespace foucault::section
