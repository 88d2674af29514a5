#include "foucault/fem/solid/system/scattering.h"

#include "foucault/fem/core/memory_limit.h"
#include "foucault/fem/core/solve_steps.h"
#include "foucault/support/dense/products.h"

namespace foucault::solid {
namespace {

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

bool is_varied(const Discretisation& on, std::size_t prism) {
  const Prism& own = on.space.prisms[prism];
  return own.material(on.stages.front()) != own.material(on.stages.back()) ||
         on.gauge.earthed.front()[prism] != on.gauge.earthed.back()[prism];
}

/// Over (field, function).
auto by_function(const Eigen::MatrixXcd& part, Eigen::Index count) {
  return Eigen::Map<const Eigen::MatrixXcd>(part.data(), count, part.size() / count);
}

}  // namespace

Discretisation::Discretisation(Scene own, const Resolution& resolution, bool takes_away_features)
    : scene(std::move(own)),
      sizes(scene, resolution),
      stack(scene, sizes.far()),
      space(stack, sizes),
      levels(level_surfaces(space.plan, stack)),
      form(space, stack, levels),
      stages(takes_away_features && scene.has_features() && scene.pieces.back().is_defect
                 ? std::vector{Stage::flawed, Stage::sound}
                 : std::vector{Stage::flawed}),
      gauge(space, levels, scene, stages) {}

Scattering::Scattering(const Discretisation& discretisation, const LitScene& lit,
                       std::span<const Source> sources)
    : on_(discretisation),
      sources_(sources),
      frequency_(lit.scene.frequency),
      weight_((lit.scene.mirror ? 2 : 1) / mu0),
      loads_(loads_of(on_.stack, on_.levels, on_.form, lit)) {}

Scattering::Loads Scattering::loads_of(const Stack& stack, const LevelSurfaces& levels, const WeakForm& form,
                                       const LitScene& lit) const {
  const Eigen::Index count = std::ssize(sources_);
  const std::vector<Prism>& prisms = on_.space.prisms;
  Loads loads{
      .contrasts = std::vector<std::vector<PrismFields>>(prisms.size()),
      .direct = std::vector<Eigen::MatrixXcd>(on_.stages.size(), Eigen::MatrixXcd::Zero(count, count))};
  std::vector<Factors> of_layers;
  for (const Prism& prism : prisms) {
    const auto materials =
        &stack == &on_.stack ? prism.materials : refilled(prism, on_.space, stack).materials;
    const auto factors = [&](Stage stage) {
      return Factors::of(materials[static_cast<int>(stage)], lit.scene.frequency);
    };
    of_layers.push_back(factors(Stage::layers));
    std::ranges::transform(on_.stages, std::back_inserter(loads.factors.emplace_back()), factors);
  }
  interpolate(
      on_.space, stack, levels, [](const Prism& prism) { return prism.scatters() && !prism.is_dark; },
      *lit.field, sources_,
      [&](std::size_t prism, const PrismFields& incident) {
        Eigen::MatrixXcd direct;
        for (std::size_t stage = 0; stage < on_.stages.size(); ++stage) {
          if (stage == 0 || is_varied(on_, prism)) {
            const PrismFields& own = loads.contrasts[prism].emplace_back(
                form.times(prism, loads.factors[prism][stage] - of_layers[prism], incident, count));
            direct.setZero(count, count);
            for (const Part part : {lateral, upright})
              if (incident[part].size() > 0)
                multiply(by_function(incident[part], count), by_function(own[part], count).transpose(),
                         direct, 1);
          }
          loads.direct[stage] += direct;
        }
      });
  return loads;
}

std::vector<Eigen::MatrixXcd> Scattering::element_matrices(const WeakForm& form, const Loads& loads,
                                                           std::size_t prism,
                                                           std::span<const ShapeFunction> functions) const {
  const Eigen::Index size = std::ssize(functions);
  const Eigen::Index count = loads.contrasts[prism].empty() ? 0 : std::ssize(sources_);
  const std::vector<Factors>& factors = loads.factors[prism];
  const bool conducts = std::ranges::any_of(factors, [](const Factors& own) { return own.values != 0.0; });
  const Eigen::MatrixXd curls = form.matrix(prism, WeakForm::curls, functions);
  const Eigen::MatrixXd values =
      conducts ? form.matrix(prism, WeakForm::values, functions) : Eigen::MatrixXd();
  std::vector<Eigen::MatrixXcd> matrices;
  for (std::size_t stage = 0; stage < (is_varied(on_, prism) ? on_.stages.size() : 1); ++stage) {
    Eigen::MatrixXcd& matrix = matrices.emplace_back(size + count, size + count);
    matrix.bottomRightCorner(count, count).setZero();
    for (Eigen::Index j = 0; j < size; ++j) {
      auto lower = matrix.col(j).segment(j, size - j);
      lower = (factors[stage].curls.real() * curls.col(j).tail(size - j)).cast<Complex>();
      if (conducts) lower += factors[stage].values * values.col(j).tail(size - j);
      const auto [part, depth, plan] = functions[j];
      if (on_.space.prisms[prism].unknowns[part](depth, plan) == on_.gauge.earthed[stage][prism])
        lower[0] *= 2;
      if (count > 0)
        matrix.col(j).tail(count) =
            loads.contrasts[prism][stage][part].col(plan).segment(depth * count, count);
    }
  }
  return matrices;
}

Couplings Scattering::couplings(const Selection& selection) {
  functions_.clear();
  patterns_.clear();
  fields_.clear();
  system_.reset();
  for (std::size_t index = 0; index < on_.space.prisms.size(); ++index) {
    const Prism& prism = on_.space.prisms[index];
    std::vector<ShapeFunction>& functions = functions_.emplace_back();
    ElementPattern& pattern = patterns_.emplace_back(
        ElementPattern{.is_loaded = !loads_.contrasts[index].empty(), .varies = is_varied(on_, index)});
    const bool has_scalars =
        prism.is_outer || pattern.is_loaded || prism.material(Stage::flawed).conductivity > 0;
    for (const Part part : all_parts)
      for (int k = 0; k < prism.unknowns[part].cols() && !prism.is_dark && (part != scalar || has_scalars);
           ++k)
        for (int i = 0; i < prism.unknowns[part].rows(); ++i)
          if (const int unknown = prism.unknowns[part](i, k);
              unknown >= 0 && selection.numbers()[unknown] >= 0) {
            functions.push_back({part, i, k});
            pattern.unknowns.push_back(selection.numbers()[unknown]);
          }
  }
  system_.emplace(
      patterns_, Condensation::Shape{selection.size(), std::ssize(sources_), on_.stages.size()},
      [&](int prism, std::span<const int> order) {
        std::vector<ShapeFunction> ordered;
        for (const int i : order) ordered.push_back(functions_[prism][i]);
        return element_matrices(on_.form, loads_, prism, ordered);
      },
      storage_, memory_for_one_solve());
  SolveSteps::take();
  Couplings found;
  for (std::size_t stage = 0; stage < on_.stages.size(); ++stage)
    found.emplace_back(weight_ * (system_->inverse_form(stage) - loads_.direct[stage]));
  signal_ = found.size() > 1 ? found[0] - found[1] : found[0];
  return found;
}

const std::vector<Eigen::MatrixXcd>& Scattering::fields() {
  while (fields_.size() < on_.stages.size()) fields_.push_back(system_->solution(fields_.size()));
  return fields_;
}

/// With w near (K + C)⁻¹ f and r its residual, fᵀ (K + C)⁻¹ f is wᵀ(f + r) + rᵀ (K + C)⁻¹ r. The last term is
/// of second order, so this scene's factors serve for it.
Couplings Scattering::nearby_couplings(const LitScene& nearby) {
  const Stack stack(on_.stack, nearby.scene);
  const LevelSurfaces levels = level_surfaces(on_.space.plan, stack);
  const WeakForm form(on_.space, stack, levels);
  const Loads loads = loads_of(stack, levels, form, nearby);
  const Eigen::Index count = std::ssize(sources_);
  std::vector<Eigen::MatrixXcd> given(on_.stages.size(),
                                      Eigen::MatrixXcd::Zero(count, fields().front().cols()));
  std::vector<Eigen::MatrixXcd> residuals = given;
  for (std::size_t prism = 0; prism < patterns_.size(); ++prism) {
    const std::vector<int>& unknowns = patterns_[prism].unknowns;
    const Eigen::Index size = std::ssize(unknowns);
    const std::vector<Eigen::MatrixXcd> matrices = element_matrices(form, loads, prism, functions_[prism]);
    for (std::size_t stage = 0; stage < on_.stages.size(); ++stage) {
      const Eigen::MatrixXcd& own = matrices[std::min(stage, matrices.size() - 1)];
      Eigen::MatrixXcd whole = own.topLeftCorner(size, size);
      whole.triangularView<Eigen::StrictlyUpper>() = own.topLeftCorner(size, size).transpose();
      residuals[stage](Eigen::all, unknowns) -= times(fields_[stage](Eigen::all, unknowns).eval(), whole);
      if (own.rows() > size) given[stage](Eigen::all, unknowns) += own.bottomLeftCorner(count, size);
    }
  }
  Couplings found;
  for (std::size_t stage = 0; stage < on_.stages.size(); ++stage) {
    residuals[stage] += given[stage];
    found.emplace_back(weight_ * (times_transposed(fields_[stage], given[stage]) +
                                  times_transposed(residuals[stage], fields_[stage]) +
                                  system_->inverse_form(stage, residuals[stage]) - loads.direct[stage]));
  }
  return found;
}

void Scattering::teach(Selection& selection, const Goals& goals) {
  const Eigen::MatrixXcd sums = goals.normalised(signal_ / weight_);
  std::vector<Eigen::MatrixXcd> summed;
  for (const Eigen::MatrixXcd& of_stage : fields()) summed.push_back(times(sums, of_stage));
  selection.learn(frequency_, std::move(summed), goals.size());
}

}  // namespace foucault::solid
