#include "foucault/fem/section/system/assembly.h"

#include "foucault/fem/section/system/radial_rule.h"
#include "foucault/support/error.h"

namespace foucault::section {
namespace {

double positive_determinant(const CellMap::Frame& frame) {
  if (!(frame.determinant() > 0))
    throw Error("the mesh folds over at x = {:.6g} mm, depth {:.6g} mm", frame.position.real() / millimetre,
                frame.position.imag() / millimetre);
  return frame.determinant();
}

/// From the constant to the first vertex's hat, which is 1 less the other two.
void change_to_hats(RealRows& products) {
  products.row(0) -= products.row(1) + products.row(2);
  products.col(0) -= products.col(1) + products.col(2);
}

/// Adds one cell after another's part of a(·,·) to a matrix.
class BlockMaker {
 public:
  explicit BlockMaker(const Discretisation& discrete) : discrete_(discrete) {}

  void add(std::size_t cell, SymmetricMatrix& matrix) {
    const Region& region = discrete_.mesh.region(discrete_.mesh.cells[cell]);
    const Material material = region.material(discrete_.problem);
    const double reluctivity = 1 / (mu0 * material.relative_permeability);
    const Complex eddy = discrete_.frequency.s * material.conductivity;
    list_free_functions(cell);
    if (region.island >= 0) unknowns_.push_back(discrete_.space.island_unknown(region.island));
    matrices_.compute(discrete_, cell);
    const double area = matrices_.mass(0, 0);
    integrals_ = matrices_.mass.row(0);
    integrals_[0] -= integrals_[1] + integrals_[2];
    change_to_hats(matrices_.stiffness);
    change_to_hats(matrices_.mass);

    auto value = matrix.add_block(unknowns_).begin();
    for (auto column = functions_.begin(); column != functions_.end(); ++column) {
      const double* const stiffness = &matrices_.stiffness(*column, 0);
      const double* const mass = &matrices_.mass(*column, 0);
      for (auto row = column; row != functions_.end(); ++row)
        *value++ = reluctivity * stiffness[*row] + eddy * mass[*row];
      if (region.island >= 0) *value++ = -eddy * integrals_[*column];
    }
    if (region.island >= 0) *value = eddy * area;
  }

 private:
  /// By ascending unknown. Counting the lower ones has no branches to guess, as a sort has.
  void list_free_functions(std::size_t cell) {
    const std::span<const int> dofs = discrete_.space.dofs(cell);
    functions_.resize(dofs.size());
    unknowns_.resize(dofs.size());
    for (int function = 0; function < std::ssize(dofs); ++function) {
      int place = 0;
      for (const int dof : dofs) place += dof < dofs[function] ? 1 : 0;
      functions_[place] = function;
      unknowns_[place] = dofs[function];
    }
    while (!unknowns_.empty() && unknowns_.back() >= discrete_.space.unknowns()) unknowns_.pop_back();
    functions_.resize(unknowns_.size());
  }

  const Discretisation& discrete_;
  CellMatrices matrices_;
  Eigen::RowVectorXd integrals_;
  std::vector<int> functions_;
  std::vector<int> unknowns_;
};

}  // namespace

Metric::Metric(const Setup& setup, double depth, bool is_in_bore) {
  if (setup.specimen.geometry != Geometry::tube) return;
  const double radius = setup.specimen.tube_inner_radius + depth;
  volume = 2 * pi * radius;
  double wall = setup.specimen.tube_inner_radius;
  if (setup.specimen.is_solid_rod()) {  // it takes the bore's place
    for (const Layer& layer : setup.specimen.layers) wall += layer.thickness;
    is_in_bore = is_in_bore || depth < wall * (1 - 1e-12);
  }
  if (is_in_bore)
    hoop = 1 / radius;
  else
    potential = wall / radius;
}

bool is_on_probe_side(const Mesh& mesh, const Mesh::Cell& cell) {
  const CoarseMesh::Triangle& parent = mesh.coarse.triangles[cell.parent];
  return (mesh.coarse.corner(parent, 0) + mesh.coarse.corner(parent, 1) + mesh.coarse.corner(parent, 2))
             .imag() < 0;
}

void CellMatrices::compute(const Discretisation& discrete, std::size_t cell) {
  const CellMap map(discrete.problem, discrete.mesh, discrete.mesh.cells[cell]);
  if (!map.is_affine() || discrete.problem.setup.specimen.geometry == Geometry::tube)
    return integrate(discrete, cell, map);
  const ReferenceTriangle& reference = discrete.space.reference(cell);
  const CellMap::Frame frame = map.at(0);
  const double determinant = positive_determinant(frame);
  stiffness = std::norm(frame.d_eta) / determinant * reference.xi_xi -
              dot(frame.d_xi, frame.d_eta) / determinant * reference.xi_eta +
              std::norm(frame.d_xi) / determinant * reference.eta_eta;
  mass = determinant * reference.mass;
}

void CellMatrices::integrate(const Discretisation& discrete, std::size_t cell, const CellMap& map) {
  const ReferenceTriangle& reference = discrete.space.reference(cell);
  const Specimen& specimen = discrete.problem.setup.specimen;
  TriangleRule graded;
  if (specimen.geometry == Geometry::tube) {
    const auto radius = [&](int corner) {
      return specimen.tube_inner_radius +
             discrete.mesh.position(discrete.mesh.cells[cell].vertices[corner]).imag();
    };
    graded = radial_rule({radius(0), radius(1), radius(2)}, reference.order);
    graded_basis_.points = graded.points;
  }
  const bool is_graded = !graded.points.empty();
  if (is_graded) reference.sample(graded_basis_);
  const ReferenceTriangle::Samples& basis = is_graded ? graded_basis_ : reference.quadrature;
  const std::vector<double>& weights = is_graded ? graded.weights : reference.weights;
  const bool is_in_bore = is_on_probe_side(discrete.mesh, discrete.mesh.cells[cell]);
  values_.resize(basis.value.rows(), basis.value.cols());
  curls_.resize(2 * basis.value.rows(), basis.value.cols());
  for (Eigen::Index q = 0; q < basis.value.rows(); ++q) {
    const CellMap::Frame frame = map.at(basis.points[q]);
    const Metric metric(discrete.problem.setup, frame.position.imag(), is_in_bore);
    const double determinant = positive_determinant(frame);
    const double root_weight = metric.potential * std::sqrt(weights[q] * determinant * metric.volume);
    const Point d_xi = frame.d_xi * (root_weight / determinant);
    const Point d_eta = frame.d_eta * (root_weight / determinant);
    values_.row(q) = root_weight * basis.value.row(q);
    curls_.row(2 * q) = d_eta.imag() * basis.d_xi.row(q) - d_xi.imag() * basis.d_eta.row(q);
    curls_.row(2 * q + 1) =
        d_xi.real() * basis.d_eta.row(q) - d_eta.real() * basis.d_xi.row(q) + metric.hoop * values_.row(q);
  }
  stiffness = transposed_times(curls_, curls_);
  const Region& region = discrete.mesh.region(discrete.mesh.cells[cell]);
  if (region.material(discrete.problem).conductivity > 0 || region.host(discrete.problem).conductivity > 0)
    mass = transposed_times(values_, values_);
  else
    mass.setZero(stiffness.rows(), stiffness.cols());
}

SymmetricMatrix assemble_system(const Discretisation& discrete) {
  SymmetricMatrix matrix{discrete.space.stages()};
  const std::size_t most = discrete.space.per_cell() + 1;
  matrix.values.reserve(discrete.mesh.cells.size() * most * (most + 1) / 2);
  BlockMaker maker(discrete);
  for (std::size_t cell = 0; cell < discrete.mesh.cells.size(); ++cell) maker.add(cell, matrix);
  return matrix;
}

SymmetricMatrix one_order_less(const SymmetricMatrix& matrix, const FeSpace& space) {
  SymmetricMatrix lower{matrix.stages};
  lower.values.reserve(matrix.values.size());
  std::vector<std::size_t> kept;
  std::vector<int> unknowns;
  for (const SymmetricMatrix::Block& block : matrix.blocks) {
    kept.clear();
    unknowns.clear();
    for (std::size_t i = 0; i < block.size; ++i) {
      const int unknown = matrix.unknowns_of(block)[i];
      if (space.degree(unknown) == space.order()) continue;
      kept.push_back(i);
      unknowns.push_back(unknown);
    }
    auto value = lower.add_block(unknowns).begin();
    for (auto column = kept.begin(); column != kept.end(); ++column) {
      // Where the column would start if it had all its rows.
      const Complex* const whole =
          &matrix.values[block.first_value + *column * (2 * block.size - *column - 1) / 2];
      for (auto row = column; row != kept.end(); ++row) *value++ = whole[*row];
    }
  }
  return lower;
}

}  // namespace foucault::section
