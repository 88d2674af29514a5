#include "foucault/fem/section/system/assembly.h"

#include <numeric>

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

/// A cell's unknowns, with its island's voltage last.
void list_unknowns(const Discretisation& discrete, std::size_t cell, std::vector<int>& unknowns) {
  const std::span<const int> dofs = discrete.space.dofs(cell);
  unknowns.assign(dofs.begin(), dofs.end());
  const int island = discrete.mesh.region(discrete.mesh.cells[cell]).island;
  if (island >= 0) unknowns.push_back(discrete.space.island_unknown(island));
}

/// The cell's part of a(·,·) in the order of list_unknowns().
void fill_cell_system(const Discretisation& discrete, std::size_t cell, const CellMatrices& matrices,
                      ComplexRows& system) {
  const Region& region = discrete.mesh.region(discrete.mesh.cells[cell]);
  const Material material = region.material(discrete.problem);
  const double reluctivity = 1 / (mu0 * material.relative_permeability);
  const Complex eddy = discrete.frequency.s * material.conductivity;
  const Eigen::Index size = matrices.mass.rows();
  system.resize(size + (region.island < 0 ? 0 : 1), size + (region.island < 0 ? 0 : 1));
  for (Eigen::Index i = 0; i < size; ++i)
    for (Eigen::Index j = 0; j < size; ++j)
      system(i, j) = reluctivity * matrices.stiffness(i, j) + eddy * matrices.mass(i, j);
  if (region.island >= 0) {
    for (Eigen::Index i = 0; i < size; ++i) system(i, size) = system(size, i) = -eddy * matrices.mass(0, i);
    system(size, size) = eddy * matrices.mass(0, 0);
  }
  // From the constant to the first vertex's hat, which is 1 less the other two.
  system.row(0) -= system.row(1) + system.row(2);
  system.col(0) -= system.col(1) + system.col(2);
}

void sum_duplicates(SymmetricMatrix& matrix) {
  std::vector<int> entry_of_row(matrix.size(), -1);
  int kept = 0;
  for (int column = 0; column < matrix.size(); ++column) {
    const int first = kept;
    for (int entry = matrix.column_starts[column]; entry < matrix.column_starts[column + 1]; ++entry) {
      const int row = matrix.rows[entry];
      if (entry_of_row[row] >= first) {
        matrix.values[entry_of_row[row]] += matrix.values[entry];
      } else {
        matrix.rows[kept] = row;
        matrix.values[kept] = matrix.values[entry];
        entry_of_row[row] = kept++;
      }
    }
    matrix.column_starts[column] = first;
  }
  matrix.column_starts.back() = kept;
  matrix.rows.resize(kept);
  matrix.values.resize(kept);
}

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
  const int size = discrete.space.unknowns();
  SymmetricMatrix matrix{std::vector<int>(size + 1)};
  std::vector<int> unknowns;
  for (std::size_t cell = 0; cell < discrete.mesh.cells.size(); ++cell) {
    list_unknowns(discrete, cell, unknowns);
    std::ranges::sort(unknowns);
    for (int i = 0; i < std::ssize(unknowns) && unknowns[i] < size; ++i)
      matrix.column_starts[unknowns[i] + 1] += i + 1;
  }
  std::partial_sum(matrix.column_starts.begin(), matrix.column_starts.end(), matrix.column_starts.begin());
  matrix.rows.resize(matrix.column_starts.back());
  matrix.values.resize(matrix.column_starts.back());

  std::vector<int> next_entry = matrix.column_starts;
  std::vector<int> ascending;
  CellMatrices matrices;
  ComplexRows system;
  for (std::size_t cell = 0; cell < discrete.mesh.cells.size(); ++cell) {
    matrices.compute(discrete, cell);
    fill_cell_system(discrete, cell, matrices, system);
    list_unknowns(discrete, cell, unknowns);
    ascending.resize(unknowns.size());
    std::iota(ascending.begin(), ascending.end(), 0);
    std::ranges::sort(ascending, {}, [&](int local) { return unknowns[local]; });
    for (std::size_t i = 0; i < ascending.size() && unknowns[ascending[i]] < size; ++i) {
      int entry = next_entry[unknowns[ascending[i]]];
      for (std::size_t j = 0; j <= i; ++j, ++entry) {
        matrix.rows[entry] = unknowns[ascending[j]];
        matrix.values[entry] = system(ascending[i], ascending[j]);
      }
      next_entry[unknowns[ascending[i]]] = entry;
    }
  }
  sum_duplicates(matrix);
  return matrix;
}

SymmetricMatrix one_order_less(const SymmetricMatrix& matrix, const FeSpace& space) {
  SymmetricMatrix lower;
  lower.rows.reserve(matrix.rows.size());
  lower.values.reserve(matrix.rows.size());
  for (int column = 0; column < matrix.size(); ++column) {
    if (space.degree(column) == space.order()) {
      lower.rows.push_back(column);
      lower.values.emplace_back(1);
    } else {
      for (int entry = matrix.column_starts[column]; entry < matrix.column_starts[column + 1]; ++entry) {
        if (space.degree(matrix.rows[entry]) == space.order()) continue;
        lower.rows.push_back(matrix.rows[entry]);
        lower.values.push_back(matrix.values[entry]);
      }
    }
    lower.column_starts.push_back(static_cast<int>(lower.rows.size()));
  }
  return lower;
}

}  // namespace foucault::section
