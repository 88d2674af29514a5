#include "foucault/fem/section/features/feature_field.h"

#include <map>

#include "foucault/fem/section/features/cell_finder.h"

namespace foucault::section {
namespace {

Scattering features_in_layers(const Problem& features, const MergedScan& scan, const Task& task, int level) {
  MeshPlan plan = task.plan(features, scan, level);
  plan.field_tolerance *=
      0.1;  // a feature may shield a defect, by cancelling nearly all of the probe's field
  return {{task.scene(features, scan, plan)}, scan, plan};
}

}  // namespace

FeatureField::FeatureField(const Problem& features, const MergedScan& scan, const Task& task, int level)
    : scattering_(features_in_layers(features, scan, task, level)),
      fields_(scattering_.fields(Scattering::Orders::lower_and_own)) {}

ComplexRows FeatureField::readings(Order order) const {
  return scattering_.basis().readings(discretised().problem.setup, fields_[order].couplings);
}

Illumination FeatureField::added_to(Illumination layered, Order order, std::span<const SectionBox> boxes) {
  return [this, layered = std::move(layered), order,
          fresh_finder = CellFinder(discretised(), boxes)](const FieldChoice& choice) -> FieldColumns {
    return [this, order, choice, bare = layered(choice), finder = fresh_finder,
            basis = ReferenceTriangle::Samples(),
            by_cell = std::map<std::size_t, ComplexRows>()](Point point, std::span<Complex> values) mutable {
      bare(point, values);
      const std::optional<CellFinder::Place> place = finder.find(point);
      if (!place) return;
      const auto [known, is_new] = by_cell.try_emplace(place->cell);
      if (is_new) known->second = coefficients(place->cell, order, choice);
      basis.points = {place->reference};
      discretised().space.reference(place->cell).sample(basis);
      basis.value *= Metric(discretised().problem.setup, point.imag(), point.imag() < 0).potential;
      Eigen::Map<Eigen::RowVectorXcd> sum(values.data(), std::ssize(values));
      for (Eigen::Index i = 0; i < basis.value.cols(); ++i) sum += basis.value(0, i) * known->second.row(i);
    };
  };
}

ComplexRows FeatureField::coefficients(std::size_t cell, Order order, const FieldChoice& choice) {
  const FeSpace& space = discretised().space;
  ComplexRows rows = ComplexRows::Zero(space.per_cell(), scattering_.basis().size());
  for (int i = 0; i < space.per_cell(); ++i)
    if (const int dof = space.dofs(cell)[i]; dof < space.unknowns())
      rows.row(i) = -fields_[order].negated.row(dof);
  // The first vertex's hat is the constant less the other two.
  for (const int vertex : {1, 2}) rows.row(vertex) -= rows.row(0);
  return scattering_.basis().mixed(rows, choice);
}

}  // namespace foucault::section
