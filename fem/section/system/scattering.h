#pragma once

#include <optional>

#include "foucault/fem/section/system/shape_slopes.h"

namespace foucault::section {

/// The defects' effect at one frequency, on the mesh of one plan.
///
/// By reciprocity, the scattered field u of a source changes what a receiver reads by -Δa(A_receiver,
/// A_source + u). The probe is never meshed, and its own reading is never subtracted. Results are changes of
/// flux linkage or of mean B, over (position, channel).
class Scattering {
 public:
  /// Which elements to solve with. Results come in rising order.
  enum class Orders { own, lower_and_own };

  struct Field {
    SymmetricSolution negated;  ///< -u, with a column for each basis field.
    ComplexRows couplings;      ///< The change of flux linkage between each two of them.
  };

  struct Meshing {
    std::vector<Mesh> meshes;  ///< One for each scene.
    FeSpace space;
  };

  /// The scenes after the first are nearby, and get its mesh morphed or, if many reshape one polygon, its
  /// slopes. `known` is the meshing of the same problems and plan, at another s.
  Scattering(std::vector<Scene> scenes, const MergedScan& scan, const MeshPlan& plan,
             std::shared_ptr<const Meshing> known = nullptr);

  [[nodiscard]] const std::shared_ptr<const Meshing>& meshing() const { return meshing_; }

  [[nodiscard]] std::size_t scenes() const { return scenes_.size() + reshapings_.size(); }
  /// The first scene must be asked for before the others.
  [[nodiscard]] std::vector<ComplexRows> readings(std::size_t scene, Orders orders) const;

  /// The scattered field of all the driven bodies, in the first scene.
  [[nodiscard]] std::vector<Field> fields(Orders orders) const {
    return scatter(discretised(), scenes_.front(), orders);
  }
  [[nodiscard]] const FieldBasis& basis() const { return basis_; }
  [[nodiscard]] Discretisation discretised(std::size_t scene = 0) const {
    return {scenes_[scene].problem, frequency_, meshing_->meshes[scene], meshing_->space};
  }

 private:
  [[nodiscard]] std::vector<Field> scatter(const Discretisation& discrete, const Scene& scene,
                                           Orders orders) const;

  Frequency frequency_;
  Reshapings reshapings_;
  std::vector<Scene> scenes_;  // all others
  std::shared_ptr<const Meshing> meshing_;
  FieldBasis basis_;
  // Of the first scene, for the reshapings.
  mutable std::optional<ShapeSlopes> slopes_;
  mutable std::vector<ComplexRows> couplings_;
};

}  // namespace foucault::section
