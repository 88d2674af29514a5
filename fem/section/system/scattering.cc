#include "foucault/fem/section/system/scattering.h"

#include "foucault/fem/section/mesh/morph.h"
#include "foucault/fem/section/mesh/regions.h"

namespace foucault::section {
namespace {

std::shared_ptr<const Scattering::Meshing> mesh_and_morphs(std::span<const Scene> scenes,
                                                           const MeshPlan& plan) {
  const Problem& centre = scenes.front().problem;
  std::vector<Mesh> meshes;
  meshes.push_back(make_mesh(centre, plan));
  check_unknowns(meshes.front(), plan);
  for (const Scene& other : scenes.subspan(1)) meshes.push_back(morph(meshes.front(), centre, other.problem));
  FeSpace space(meshes.front(), plan.order);
  return std::make_shared<const Scattering::Meshing>(
      Scattering::Meshing{std::move(meshes), std::move(space)});
}

/// The regions that scatter in any scene, with its defects or without.
std::vector<bool> driven_regions(std::span<const Scene> scenes, const Mesh& mesh) {
  std::vector<bool> is_driven(mesh.coarse.regions.size());
  const auto mark = [&](const std::vector<Region>& regions) {
    for (std::size_t i = 0; i < regions.size(); ++i)
      for (const Scene& scene : scenes) is_driven[i] = is_driven[i] || scatters(regions[i], scene.problem);
  };
  mark(mesh.coarse.regions);
  if (const Problem& centre = scenes.front().problem; centre.drives_features())
    mark(without_defects(mesh, centre).coarse.regions);
  return is_driven;
}

/// One for each order from `lowest_order` on.
std::vector<ContrastSource> sources_in(const FieldBasis::Cluster& cluster, const Discretisation& discrete,
                                       const Scene& scene, int lowest_order) {
  std::vector<std::size_t> cells = cluster.cells;
  std::erase_if(cells, [&](std::size_t cell) {
    return !scatters(discrete.mesh.region(discrete.mesh.cells[cell]), discrete.problem);
  });
  const auto sources_of = [&](const Illumination& incident, int from_order) {
    return contrast_sources(
        discrete, interpolate(discrete, cells, incident(cluster.choice), cluster.fields()), from_order);
  };
  if (!scene.coarser_incident || lowest_order == discrete.space.order())
    return sources_of(scene.incident, lowest_order);
  std::vector<ContrastSource> sources = sources_of(scene.coarser_incident, lowest_order);
  sources.back() = std::move(sources_of(scene.incident, discrete.space.order()).back());
  return sources;
}

}  // namespace

Scattering::Scattering(std::vector<Scene> scenes, const MergedScan& scan, const MeshPlan& plan,
                       std::shared_ptr<const Meshing> known)
    : frequency_(plan.frequency),
      reshapings_(scenes),
      scenes_(std::move(scenes)),
      meshing_(known ? std::move(known) : mesh_and_morphs(scenes_, plan)),
      basis_(scenes_, meshing_->meshes, driven_regions(scenes_, meshing_->meshes.front()), scan, plan) {}

std::vector<ComplexRows> Scattering::readings(std::size_t scene, Orders orders) const {
  std::vector<ComplexRows> couplings;
  if (const std::vector<SectionPoint>* polygon = reshapings_.polygon_of(scene)) {
    const ComplexRows change = slopes_.value().change(*polygon);
    for (const ComplexRows& each : std::span(couplings_).last(orders == Orders::own ? 1 : 2))
      couplings.push_back(basis_.readings(scenes_.front().problem.setup, each + change));
    return couplings;
  }
  scene = reshapings_.place_of(scene);
  const Problem& problem = scenes_[scene].problem;
  const bool keeps_slopes = scene == 0 && !reshapings_.is_empty();
  std::vector<Field> flawed = scatter(discretised(scene), scenes_[scene], orders);
  if (keeps_slopes)
    slopes_.emplace(discretised(), scenes_.front(), basis_, flawed.back().negated, reshapings_.body());
  for (Field& field : flawed) couplings.push_back(std::move(field.couplings));
  flawed.clear();
  if (problem.drives_features()) {
    // On one mesh and in one basis, the features' errors cancel with their signal, to the rounding.
    const Mesh sound = without_defects(meshing_->meshes[scene], problem);
    const FeSpace space(sound, meshing_->space.order());  // its islands may be others
    const std::vector<Field> fields = scatter({problem, frequency_, sound, space}, scenes_[scene], orders);
    for (std::size_t i = 0; i < fields.size(); ++i) couplings[i] -= fields[i].couplings;
  }
  if (keeps_slopes) couplings_ = couplings;
  for (ComplexRows& each : couplings) each = basis_.readings(problem.setup, each);
  return couplings;
}

std::vector<Scattering::Field> Scattering::scatter(const Discretisation& discrete, const Scene& scene,
                                                   Orders orders) const {
  const int count = orders == Orders::own ? 1 : 2;
  std::vector<std::vector<SparseRows>> loads(count);
  std::vector<ComplexRows> direct(count, ComplexRows::Zero(basis_.size(), basis_.size()));
  for (const FieldBasis::Cluster& cluster : basis_.clusters()) {
    std::vector<ContrastSource> sources =
        sources_in(cluster, discrete, scene, meshing_->space.order() + 1 - count);
    for (int i = 0; i < count; ++i) {
      loads[i].push_back(std::move(sources[i].loads));
      direct[i].block(cluster.first_field, cluster.first_field, cluster.fields(), cluster.fields()) =
          sources[i].direct;
    }
  }
  const SymmetricMatrix system = assemble_system(discrete);
  std::vector<Field> fields;
  for (int i = 0; i < count; ++i) {
    SymmetricSolution solution = i + 1 == count
                                     ? SymmetricSolution(system, loads[i])
                                     : SymmetricSolution(one_order_less(system, discrete.space), loads[i]);
    ComplexRows couplings = solution.inverse_form() - direct[i];
    fields.push_back({std::move(solution), std::move(couplings)});
  }
  return fields;
}

}  // namespace foucault::section
