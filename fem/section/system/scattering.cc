#include "foucault/fem/section/system/scattering.h"

#include "foucault/fem/section/mesh/morph.h"
#include "foucault/support/error.h"

namespace foucault::section {
namespace {

std::vector<Mesh> mesh_and_morphs(const Problem& problem, std::span<const Problem> nearby,
                                  const MeshPlan& plan) {
  std::vector<Mesh> meshes;
  meshes.push_back(make_mesh(problem, plan));
  // Some 1.5 GB of matrix and factors.
  constexpr std::size_t most_unknowns = 600000;
  const std::size_t unknowns = meshes.front().cells.size() * plan.order * plan.order / 2;
  if (unknowns > most_unknowns)
    throw Error("the tolerance needs {} unknowns, above the limit of {}; loosen it or simplify the defects",
                unknowns, most_unknowns);
  for (const Problem& other : nearby) meshes.push_back(morph(meshes.front(), problem, other));
  return meshes;
}

}  // namespace

Scattering::Scattering(const Problem& problem, std::span<const Problem> nearby,
                       std::span<const double> positions, const MeshPlan& plan, AirCoreFields& fields)
    : frequency_hz_(plan.frequency_hz),
      meshes_(mesh_and_morphs(problem, nearby, plan)),
      space_(meshes_.front(), plan.order) {
  for (std::size_t i = 0; i < meshes_.size(); ++i) {
    const Problem& each = i == 0 ? problem : nearby[i - 1];
    fields_.push_back(fields.field(each.setup, frequency_hz_, plan.focus.top));
    scenes_.push_back({each, *fields_.back(), meshes_[i]});
  }
  const Mesh& mesh = meshes_.front();
  std::vector<bool> is_driven;
  for (const Region& region : mesh.coarse.regions)
    is_driven.push_back(
        std::ranges::any_of(scenes_, [&](const Scene& scene) { return scatters(region, scene.problem); }));
  for (std::size_t cell = 0; cell < mesh.cells.size(); ++cell)
    if (is_driven[mesh.coarse.triangles[mesh.cells[cell].parent].region]) scattering_cells_.push_back(cell);
  basis_.emplace(scenes_, is_driven, positions, plan);
  incident_ = incident(scenes_.front());
  system_ = assemble_system(discretised(scenes_.front()));
}

ComplexRows Scattering::readings() {
  ContrastSource source = contrast_source(discretised(scenes_.front()), incident_, space_.order());
  solver_.emplace(std::move(system_));
  if (scenes_.size() > 1) loads_ = source.loads;
  return basis_->readings(scenes_.front().problem.setup,
                          solver_->inverse_form(std::move(source.loads)) - source.direct);
}

ComplexRows Scattering::coarser_readings() const {
  ContrastSource source = contrast_source(discretised(scenes_.front()), incident_, space_.order() - 1);
  const SymmetricSolver solver(one_order_less(system_, space_));
  return basis_->readings(scenes_.front().problem.setup,
                          solver.inverse_form(std::move(source.loads)) - source.direct);
}

std::vector<ComplexRows> Scattering::nearby_readings() const {
  std::vector<ComplexRows> all;
  if (scenes_.size() == 1) return all;
  // With w near K⁻¹f and ρ = f - Kw, fᵀK⁻¹f = wᵀf + ρᵀw + ρᵀK⁻¹ρ. The last term is of second order, so the
  // centre's factors serve for it.
  const ComplexRows guess = solver_->solve(loads_);
  for (const Scene& scene : std::span(scenes_).subspan(1)) {
    const ContrastSource source = contrast_source(discretised(scene), incident(scene), space_.order());
    const ComplexRows residual = source.loads - assemble_system(discretised(scene)).times(guess);
    all.push_back(basis_->readings(scene.problem.setup, transposed_product(guess, source.loads) +
                                                            transposed_product(residual, guess) +
                                                            solver_->inverse_form(residual) - source.direct));
  }
  return all;
}

InterpolatedFields Scattering::incident(const Scene& scene) const {
  return interpolate(discretised(scene), scattering_cells_, basis_->columns(scene.field), basis_->size());
}

}  // namespace foucault::section
