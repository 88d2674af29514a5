#pragma once

#include <optional>

#include "foucault/fem/section/incident/air_core_probe.h"
#include "foucault/fem/section/system/field_basis.h"

namespace foucault::section {

/// The defects' effect at one frequency, on the mesh of one plan.
///
/// By reciprocity, the scattered field u of a source changes what a receiver reads by -Δa(A_receiver,
/// A_source + u). The probe is never meshed, and no two nearly equal readings are subtracted. Results are
/// changes of flux linkage or of mean B, over (position, channel).
class Scattering {
 public:
  Scattering(const Problem& problem, std::span<const Problem> nearby, std::span<const double> positions,
             const MeshPlan& plan, AirCoreFields& fields);

  [[nodiscard]] std::size_t unknowns() const { return space_.unknowns(); }
  [[nodiscard]] ComplexRows readings();
  /// With elements of one order less, to judge the error by. Call it before readings().
  [[nodiscard]] ComplexRows coarser_readings() const;
  /// For each nearby problem, with no further factorisation. Call it after readings().
  [[nodiscard]] std::vector<ComplexRows> nearby_readings() const;

 private:
  [[nodiscard]] Discretisation discretised(const Scene& scene) const {
    return {scene.problem, frequency_hz_, scene.mesh, space_};
  }
  [[nodiscard]] InterpolatedFields incident(const Scene& scene) const;

  double frequency_hz_;
  std::vector<Mesh> meshes_;  // the problem's, then the nearby ones'; likewise the next two
  std::vector<std::shared_ptr<IncidentField>> fields_;
  std::vector<Scene> scenes_;
  FeSpace space_;
  std::vector<std::size_t> scattering_cells_;
  std::optional<FieldBasis> basis_;
  InterpolatedFields incident_;
  SymmetricMatrix system_;
  ComplexRows loads_;  // kept for the nearby problems
  std::optional<SymmetricSolver> solver_;
};

}  // namespace foucault::section
