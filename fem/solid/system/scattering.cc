#include "foucault/fem/solid/system/scattering.h"

#include "foucault/fem/solid/system/eddy_system.h"
#include "foucault/support/dense/products.h"

namespace foucault::solid {
namespace {

/// A scene on the space.
struct Discretised {
  Stack stack;
  LevelSurfaces levels;
  WeakForm form;
  Eigen::MatrixXcd incident;

  Discretised(const Space& space, Stack own, IncidentField& field, const SourceBasis& basis)
      : stack(std::move(own)),
        levels(level_surfaces(space.plan, stack)),
        form(space, stack, levels),
        incident(interpolate(space, stack, levels, &Prism::scatters, field, basis.sources())) {}
};

/// The prism as a nearby scene fills it.
Prism refilled(const Prism& prism, const Space& space, const Stack& stack) {
  const Point centre = space.plan.cells[prism.cell].centre;
  const Point moved = stack.carried(centre);
  const std::vector<LevelPoint> levels = stack.levels_at(centre);
  Prism changed;
  for (const Stage stage : {Stage::layers, Stage::sound, Stage::flawed})
    changed.materials[static_cast<int>(stage)] = stack.scene().material(
        stage, moved, (levels[prism.slab].depth + levels[prism.slab + 1].depth) / 2, moved);
  return changed;
}

struct SolvedStage {
  Stage stage;
  EddySystem system;
  Eigen::MatrixXcd fields;  ///< (K + C)⁻¹ C a
};

/// aᵀ C (a + s) for a nearby scene. With w near (K + C)⁻¹ f and r its residual, fᵀ (K + C)⁻¹ f is
/// wᵀ(f + r) + rᵀ (K + C)⁻¹ r. The last term is of second order, so the first scene's factors serve for it.
Eigen::MatrixXcd nearby_couplings(const Discretised& nearby, const SolvedStage& solved) {
  const Space& space = nearby.form.space();
  const Frequency frequency = nearby.stack.scene().frequency;
  const Coefficients contrast = contrast_of(solved.stage, frequency);
  const Eigen::MatrixXcd loads = nearby.form.times(
      [&](const Prism& prism) {
        return prism.scatters() ? contrast(refilled(prism, space, nearby.stack)) : Factors{};
      },
      nearby.incident);
  const Eigen::MatrixXcd residual =
      loads - nearby.form.times(
                  [&](const Prism& prism) {
                    return factors_of(refilled(prism, space, nearby.stack).material(solved.stage), frequency);
                  },
                  solved.fields);
  return transposed_times(nearby.incident, loads) -
         transposed_times(solved.fields, (loads + residual).eval()) -
         solved.system.solve(residual, [](int, const Eigen::VectorXcd&, double) { return true; })
             .inverse_form;
}

}  // namespace

Coefficients contrast_of(Stage stage, const Frequency& frequency) {
  return [=](const Prism& prism) {
    const Factors with = factors_of(prism.material(stage), frequency);
    const Factors without = factors_of(prism.material(Stage::layers), frequency);
    return Factors{with.curls - without.curls, with.values - without.values};
  };
}

Scattered scatter(std::span<const LitScene> scenes, const SourceBasis& basis, const Resolution& resolution,
                  double accuracy) {
  const Scene& scene = scenes.front().scene;
  const Sizes sizes(scene, resolution);
  const Stack stack(scene, sizes.far());
  const Space space(stack, sizes);
  const Assembler assembler(space);
  const Discretised own(space, stack, *scenes.front().field, basis);

  // A defect beside a feature is the difference of two solves on one mesh. They take the same steps, so that
  // they differ by the defect alone and share all other errors.
  std::vector<Stage> stages{Stage::flawed};
  if (scene.has_features() && scene.pieces.back().is_defect) stages.push_back(Stage::sound);
  std::optional<int> steps;
  const auto rank = std::ssize(basis.sources());
  std::vector<Eigen::MatrixXcd> couplings(scenes.size(), Eigen::MatrixXcd::Zero(rank, rank));
  Scattered scattered;
  for (const Stage stage : stages) {
    SolvedStage solved{stage, {own.form, assembler, stage, scene.frequency}};
    const Eigen::MatrixXcd loads = own.form.times(contrast_of(stage, scene.frequency), own.incident);
    const Eigen::MatrixXcd direct = transposed_times(own.incident, loads);
    const double allowed = accuracy * basis.overlap() / (stages.size() > 1 ? 10 : 1);
    EddySystem::Solution solution =
        solved.system.solve(loads, [&](int done, const Eigen::VectorXcd& diagonal, double error) {
          return steps ? done == *steps
                       : error <= allowed * (direct.diagonal() - diagonal).cwiseAbs().maxCoeff() +
                                      1e-15 * direct.norm();
        });
    steps = solution.steps;
    solved.fields = std::move(solution.fields);
    const double weight = (stage == Stage::flawed ? -1 : 1) * (scene.mirror ? 2 : 1) / mu0;
    couplings.front() += weight * (direct - solution.inverse_form);
    // The same formula at the centre takes the iteration's error out of the differences.
    const Eigen::MatrixXcd offset =
        scenes.size() > 1 ? direct - solution.inverse_form - nearby_couplings(own, solved) : direct;
    for (std::size_t i = 1; i < scenes.size(); ++i)
      couplings[i] +=
          weight *
          (nearby_couplings({space, {stack, scenes[i].scene}, *scenes[i].field, basis}, solved) + offset);
    scattered.unknowns = std::max(scattered.unknowns, solved.system.size());
  }
  for (std::size_t i = 0; i < scenes.size(); ++i)
    scattered.readings.push_back(basis.readings(scenes[i].scene, couplings[i]));
  return scattered;
}

}  // namespace foucault::solid
