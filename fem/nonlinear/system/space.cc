#include "foucault/fem/nonlinear/system/space.h"

#include <deal.II/base/quadrature_lib.h>

#include "foucault/fem/nonlinear/system/lanes.h"
#include "foucault/support/vector_clones.h"

namespace foucault::nonlinear {
namespace {

/// In 1/s. An island's steady c means nothing, and this holds it at 0.
constexpr double island_leak = 1e-6;

Pattern pattern_of(const Numbering& numbering) {
  std::vector<std::span<const int>> groups;
  for (std::size_t cell = 0; cell < numbering.grid().mesh.cells.size(); ++cell)
    groups.push_back(numbering.unknowns(cell));
  return {numbering.size(), groups};
}

/// A degree of 2 order - 1 is exact for a linear law; quadratic elements get 4, lest they have too few
/// points. A swing round a bias meets the law's slope, whose kinks need two degrees more. A full swing drives
/// a front through the cells, which needs four more, or its error is noise that no adaptation finds. A loop
/// rounds the front off, and its points are dear.
dealii::QWitherdenVincentSimplex<2> steel_quadrature(const Layout& layout, int order) {
  const bool has_fronts = layout.is_driven() && !layout.has_hysteresis();
  const int more = layout.swings_round_bias() ? 1 : has_fronts ? 2 : 0;
  return dealii::QWitherdenVincentSimplex<2>(order + more, order + more > 2);
}

/// The quadrature for the laws, with the functions at its points for each direction of the edges.
class SteelRule {
 public:
  SteelRule(const Grid& grid, int order) : grid_(grid), rule_(steel_quadrature(grid.layout, order)) {}

  [[nodiscard]] SteelCell sample(const Numbering& numbering, std::size_t cell, std::span<const int> places) {
    const section::ReferenceTriangle& reference = grid_.elements.reference(cell);
    section::ReferenceTriangle::Samples& basis = bases_[reference.reversed];
    if (basis.points.empty()) {
      for (const dealii::Point<2>& point : rule_.get_points()) basis.points.emplace_back(point[0], point[1]);
      reference.sample(basis);
    }
    CellSamples at = grid_.sample(cell, basis, numbering.functions());
    const std::size_t count = numbering.functions().size();
    return {cell,
            numbering.unknowns(cell).first(count),
            {places.begin(), places.begin() + count * (count + 1) / 2},
            std::move(at.bx),
            std::move(at.by),
            at.volumes.cwiseProduct(Eigen::VectorXd::Map(rule_.get_weights().data(), rule_.size()))};
  }

 private:
  const Grid& grid_;
  dealii::QWitherdenVincentSimplex<2> rule_;
  std::array<section::ReferenceTriangle::Samples, 8> bases_;
};

/// `pairs` tells where the grid keeps each pair of the numbering's functions.
void add_linear_cell(const Numbering& numbering, std::size_t cell, Stage stage, const std::vector<int>& pairs,
                     const std::vector<int>& places, Space::Medium& medium) {
  const Grid& grid = numbering.grid();
  const section::Region& region = grid.region(cell, stage);
  const Material material = region.material(grid.layout.problem);
  const auto add = [&](double scale, const double* integrals, std::vector<double>& values) {
    for (std::size_t i = 0; i < pairs.size(); ++i) values[places[i]] += scale * integrals[pairs[i]];
  };
  if (grid.layout.law(region) == nullptr)
    add(1 / (mu0 * material.relative_permeability), grid.stiffness(cell), medium.stiffness.values);
  if (material.conductivity > 0) add(material.conductivity, grid.mass(cell), medium.mass.values);
  if (region.island < 0) return;
  // The three hats add up to 1.
  const int count = static_cast<int>(numbering.functions().size());
  const int* const row = &places[(count + stage) * (count + stage + 1) / 2];
  for (int i = 0; i < count; ++i) {
    for (int hat = 0; hat < 3; ++hat) {
      const auto [low, high] = std::minmax(i, hat);
      const double part = material.conductivity * grid.mass(cell)[pairs[high * (high + 1) / 2 + low]];
      medium.mass.values[row[i]] -= part;
      if (i < 3) medium.mass.values[row[count + stage]] += part;
    }
  }
}

void list_entries(const Pattern& pattern, SparseMatrix& matrix) {
  matrix.column_starts = {0};
  matrix.entries.reserve(matrix.values.size() - std::ranges::count(matrix.values, 0.0));
  for (int column = 0; column < pattern.size(); ++column) {
    for (int entry = pattern.column_starts[column]; entry < pattern.column_starts[column + 1]; ++entry)
      if (const double value = matrix.values[entry]; value != 0)
        matrix.entries.push_back({pattern.rows[entry], pattern.rows[entry] == column ? value / 2 : value});
    matrix.column_starts.push_back(static_cast<int>(matrix.entries.size()));
  }
}

template <class Lanes>
FOUCAULT_VECTOR_CLONES void add_symmetric_product(const SparseMatrix& matrix, const double* __restrict field,
                                                  double* __restrict sum, std::ptrdiff_t stride) {
  const SparseMatrix::Entry* const entries = matrix.entries.data();
  for (int column = 0; column + 1 < std::ssize(matrix.column_starts); ++column) {
    const int begin = matrix.column_starts[column];
    const int end = matrix.column_starts[column + 1];
    for (std::ptrdiff_t first = 0; first < stride && begin < end; first += lanes_in<Lanes>) {
      const auto own = load<Lanes>(field + column * stride + first);
      Lanes total{};
      for (int i = begin; i < end; ++i) {
        const std::ptrdiff_t place = entries[i].row * stride + first;
        total += entries[i].value * load<Lanes>(field + place);
        add_to<Lanes>(sum + place, entries[i].value * own);
      }
      add_to(sum + column * stride + first, total);
    }
  }
}

}  // namespace

Numbering::Numbering(std::shared_ptr<const Grid> grid, int order)
    : grid_(std::move(grid)), order_(order), functions_(grid_->functions_up_to(order)) {
  const section::FeSpace& elements = grid_->elements;
  std::vector<int> kept;
  for (int dof = 0; dof < elements.unknowns() - grid_->islands(flawed); ++dof)
    if (elements.degree(dof) <= order) kept.push_back(dof);
  first_island_ = static_cast<int>(kept.size());
  std::vector<int> numbers(elements.size(), size());
  weights_.setZero(size() + 1, grid_->weights().cols());
  is_highest_.setZero(size() + 1);
  for (int i = 0; i < first_island_; ++i) {
    is_highest_[i] = elements.degree(kept[i]) == order ? 1 : 0;
    numbers[kept[i]] = i;
    weights_.row(i) = grid_->weights().row(kept[i]);
  }
  for (std::size_t cell = 0; cell < grid_->mesh.cells.size(); ++cell) {
    for (const int function : functions_) unknowns_.push_back(numbers[elements.dofs(cell)[function]]);
    for (const Stage stage : {flawed, sound}) {
      const int island = grid_->islands(stage) > 0 ? grid_->region(cell, stage).island : -1;
      unknowns_.push_back(island < 0 ? size() : first_island_ + stage * grid_->islands(flawed) + island);
    }
  }
}

RealRows Numbering::raised(const Numbering& lower, const RealRows& field) const {
  RealRows own = RealRows::Zero(size() + 1, field.cols());
  std::vector<int> shared;  // the lower orders' functions come in the same sequence
  for (int i = 0; i < std::ssize(functions_) + 2; ++i)
    if (i >= std::ssize(functions_) || grid_->elements.reference(0).degrees[functions_[i]] <= lower.order())
      shared.push_back(i);
  for (std::size_t cell = 0; cell < grid_->mesh.cells.size(); ++cell)
    for (std::size_t i = 0; i < shared.size(); ++i)
      own.row(unknowns(cell)[shared[i]]) = field.row(lower.unknowns(cell)[i]);
  return own;
}

void SparseMatrix::add_product(const RealRows& field, RealRows& sum) const {
  if (field.cols() == 1) return add_symmetric_product<double>(*this, field.data(), sum.data(), 1);
  add_symmetric_product<EightLanes>(*this, field.data(), sum.data(), field.cols());
}

Space::Space(std::shared_ptr<const Numbering> unknowns)
    : numbering(std::move(unknowns)),
      pattern(pattern_of(*numbering)),
      media(numbering->grid().layout.problem.has_defects() ? 2 : 1) {
  const Grid& grid = numbering->grid();
  std::vector<int> pairs;
  for (const int i : numbering->functions())
    for (const int j : numbering->functions())
      if (j <= i) pairs.push_back(i * (i + 1) / 2 + j);
  for (Medium& medium : media)
    medium.stiffness.values = medium.mass.values = std::vector<double>(pattern.entries() + 1);

  SteelRule rule(grid, numbering->order());
  steel_cells.reserve(grid.mesh.cells.size());  // the media point into it
  std::vector<int> places;
  for (std::size_t cell = 0; cell < grid.mesh.cells.size(); ++cell) {
    pattern.find_entries(numbering->unknowns(cell), places);
    for (std::size_t stage = 0; stage < media.size(); ++stage) {
      add_linear_cell(*numbering, cell, static_cast<Stage>(stage), pairs, places, media[stage]);
      const Law* const law = grid.layout.law(grid.region(cell, static_cast<Stage>(stage)));
      if (law == nullptr) continue;
      if (steel_cells.empty() || steel_cells.back().cell != cell)
        steel_cells.push_back(rule.sample(*numbering, cell, places));
      media[stage].steel.emplace_back(&steel_cells.back(), law);
    }
  }
  for (Medium& medium : media) {
    for (int island = numbering->first_island(); island < pattern.size(); ++island) {
      const double conductance = medium.mass.values[pattern.column_starts[island]];
      medium.stiffness.values[pattern.column_starts[island]] =
          conductance > 0 ? island_leak * conductance : 1;
    }
    list_entries(pattern, medium.stiffness);
    list_entries(pattern, medium.mass);
  }
}

}  // namespace foucault::nonlinear
