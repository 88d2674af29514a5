#include "foucault/fem/plate/grid/segment.h"

#include <algorithm>
#include <cmath>

#include "foucault/fem/core/gauss.h"
#include "foucault/fem/plate/grid/edge_element.h"
#include "foucault/support/dense/factorisations.h"
#include "foucault/support/numbers.h"

namespace foucault::plate {
namespace {

/// One more than the degree, which makes the mass matrix exact.
constexpr int cell_points = edge_degree + 1;

/// The edge factors at a cell's Gauss points.
struct CellTable {
  Eigen::Matrix<double, cell_points, 1> places, weights;
  Eigen::Matrix<double, cell_points, edge_degree> along, slope, integral;
  CellRow at_start = edge_factors(0).along;
  CellRow at_end = edge_factors(1).along;

  CellTable() {
    for (int i = 0; i < cell_points; ++i) {
      places[i] = gauss_rule(cell_points)[i].position;
      weights[i] = gauss_rule(cell_points)[i].weight;
      const EdgeFactors factors = edge_factors(places[i]);
      along.row(i) = factors.along;
      slope.row(i) = factors.slope;
      integral.row(i) = factors.integral;
    }
  }
};

const CellTable& cell_table() {
  static const CellTable table;
  return table;
}

/// Cells that follow the waves of the polynomials and of the probe's field, then shrink threefold at a time
/// towards the steep ends.
std::vector<double> graded_cells(const SegmentRecipe& recipe, bool mirrored) {
  const int count = 1 + std::max({recipe.polynomials / 2, recipe.size() / 4, recipe.samples / 6});
  std::vector<double> cells;
  for (int i = 0; i <= count; ++i)
    cells.push_back(mirrored ? std::sin(pi / 2 * i / count) : (1 - std::cos(pi * i / count)) / 2);
  for (const Complex rate : recipe.start_rates)
    while (cells[1] * std::abs(rate) > 2) cells.insert(cells.begin() + 1, cells[1] / 3);
  for (const Complex rate : recipe.end_rates)
    while ((1 - cells.end()[-2]) * std::abs(rate) > 2)
      cells.insert(cells.end() - 1, 1 - (1 - cells.end()[-2]) / 3);
  return cells;
}

/// The recipe's functions at one place. `parity` is 1 or -1 about a mirror plane at 0, or 0 without one.
Eigen::RowVectorXd recipe_values(const SegmentRecipe& recipe, int parity, double place) {
  Eigen::RowVectorXd values(recipe.size());
  int next = 0;
  const double angle = std::acos(parity == 0 ? 2 * place - 1 : place);
  for (int i = 0; i < recipe.polynomials; ++i)
    values[next++] = std::cos(angle * (parity == 0 ? i : 2 * i + (parity < 0)));
  const auto fade = [](Complex rate, double distance) {
    const Complex value = std::exp(-rate * distance);
    return value.real() + value.imag();
  };
  for (const Complex rate : recipe.start_rates) values[next++] = fade(rate, place);
  for (const Complex rate : recipe.end_rates)
    values[next++] = fade(rate, 1 - place) + parity * fade(rate, 1 + place);
  return values;
}

}  // namespace

Segment::Segment(const SegmentRecipe& recipe, End start, End end, bool mirrored)
    : start_hats(start == End::shared),
      end_hats(end == End::shared),
      constants(start != End::free && end != End::free),
      cells_(graded_cells(recipe, mirrored)) {
  const CellTable& table = cell_table();
  const int parity = !mirrored ? 0 : start == End::zero ? 1 : -1;
  Eigen::MatrixXd slopes = Eigen::MatrixXd::Zero((cells_.size() - 1) * edge_degree, recipe.size());
  for (std::size_t cell = 0; cell + 1 < cells_.size(); ++cell) {
    const double size = cells_[cell + 1] - cells_[cell];
    for (int i = 0; i < cell_points; ++i)
      slopes.middleRows<edge_degree>(cell * edge_degree).noalias() +=
          (std::sqrt(size) * table.weights[i] * table.along.row(i).transpose()) *
          recipe_values(recipe, parity, cells_[cell] + size * table.places[i]);
  }
  slopes = orthonormalised(std::move(slopes));
  if (slopes(0, 0) < 0) slopes.col(0) *= -1;
  find_modes(std::move(slopes), start, end);
  find_projections();
}

void Segment::find_modes(Eigen::MatrixXd slopes, End start, End end) {
  // The slopes' integrals at the Gauss points, weighted so that dot products are integrals.
  const CellTable& table = cell_table();
  const Eigen::Index cell_count = cells_.size() - 1;
  const Eigen::Index modes = slopes.cols() - constants;
  Eigen::MatrixXd integrals(cell_count * cell_points, slopes.cols());
  Eigen::VectorXd one(integrals.rows());
  Eigen::RowVectorXd running = Eigen::RowVectorXd::Zero(slopes.cols());
  for (Eigen::Index cell = 0; cell < cell_count; ++cell) {
    const double size = cells_[cell + 1] - cells_[cell];
    const Eigen::MatrixXd part = std::sqrt(size) * slopes.middleRows<edge_degree>(cell * edge_degree);
    one.segment<cell_points>(cell * cell_points) = (size * table.weights).cwiseSqrt();
    integrals.middleRows<cell_points>(cell * cell_points) =
        table.integral.lazyProduct(part).rowwise() + running;
    running += part.row(0);
  }
  const Eigen::RowVectorXd offsets = (start == End::free ? -1.0 : 0.0) * running;
  integrals = one.asDiagonal() * (integrals.rowwise() + offsets);

  const SingularValues svd = singular_values(integrals.rightCols(modes));
  rates = svd.values.cwiseInverse();
  slopes.rightCols(modes) = times(slopes.rightCols(modes), svd.right);
  slopes_ = std::move(slopes);

  const Eigen::Index count = start_hats + modes + end_hats;
  derivative = Eigen::MatrixXd::Zero(slopes_.cols(), count);
  derivative.block(constants, start_hats, modes, modes) = rates.asDiagonal();
  start_values_ = Eigen::RowVectorXd::Zero(count);
  start_values_.segment(start_hats, modes) = offsets.tail(modes).lazyProduct(svd.right) * rates.asDiagonal();
  mass = Eigen::MatrixXd::Identity(count, count);

  // A hat is a straight line, less its projection on the modes.
  std::vector<std::pair<Eigen::Index, Eigen::VectorXd>> hats;
  const auto add_hat = [&](Eigen::Index index, double start_value, double slope) {
    const Eigen::VectorXd line = start_value * one + slope * integrals.col(0);
    const Eigen::VectorXd coefficients = svd.left.transpose().lazyProduct(line);
    if (constants == 1) derivative(0, index) = slope;
    derivative.col(index).tail(modes) = -rates.cwiseProduct(coefficients);
    start_values_[index] = start_value - start_values_.segment(start_hats, modes).dot(coefficients);
    hats.emplace_back(index, line - svd.left.lazyProduct(coefficients));
  };
  if (start_hats == 1) add_hat(0, 1, end == End::free ? 0 : -1);
  if (end_hats == 1) add_hat(count - 1, start == End::free ? 1 : 0, start == End::free ? 0 : 1);
  for (const auto& [i, first] : hats)
    for (const auto& [j, second] : hats) mass(i, j) = first.dot(second);
}

void Segment::find_projections() {
  // Each cell has a node at its start, then its Gauss points. The last node ends the segment.
  const CellTable& table = cell_table();
  const Eigen::Index cell_count = cells_.size() - 1;
  nodes = Eigen::VectorXd::Ones(cell_count * (cell_points + 1) + 1);
  Eigen::MatrixXd moments = Eigen::MatrixXd::Zero(slopes_.cols(), nodes.size());
  Eigen::MatrixXd slope_moments = moments;
  for (Eigen::Index cell = 0; cell < cell_count; ++cell) {
    const double size = cells_[cell + 1] - cells_[cell];
    const Eigen::Index first = cell * (cell_points + 1);
    const Eigen::MatrixXd part =
        slopes_.middleRows<edge_degree>(cell * edge_degree).transpose() / std::sqrt(size);
    nodes[first] = cells_[cell];
    nodes.segment<cell_points>(first + 1) = cells_[cell] + size * table.places.array();
    moments.middleCols<cell_points>(first + 1) =
        size * part.lazyProduct(table.along.transpose()) * table.weights.asDiagonal();
    // By parts, so that no derivative of the function is needed.
    slope_moments.col(first) -= part.lazyProduct(table.at_start.transpose());
    slope_moments.middleCols<cell_points>(first + 1) =
        -part.lazyProduct(table.slope.transpose()) * table.weights.asDiagonal();
    slope_moments.col(first + cell_points + 1) += part.lazyProduct(table.at_end.transpose());
  }
  Eigen::MatrixXd coefficients = Eigen::MatrixXd::Zero(mass.rows(), nodes.size());
  if (start_hats == 1) coefficients(0, 0) = 1;
  if (end_hats == 1) coefficients(mass.rows() - 1, nodes.size() - 1) = 1;
  slope_moments -= times(derivative, coefficients);
  coefficients.middleRows(start_hats, rates.size()) =
      rates.cwiseInverse().asDiagonal() * slope_moments.bottomRows(rates.size());
  projection = {std::move(coefficients), std::move(moments)};
}

Eigen::RowVectorXd Segment::values(Space space, double place) const {
  const Eigen::Index cell =
      std::upper_bound(cells_.begin() + 1, cells_.end() - 1, place) - cells_.begin() - 1;
  const double size = cells_[cell + 1] - cells_[cell];
  const EdgeFactors factors = edge_factors((place - cells_[cell]) / size);
  const auto part = slopes_.middleRows<edge_degree>(cell * edge_degree);
  if (space == discontinuous) return factors.along.lazyProduct(part) / std::sqrt(size);
  Eigen::RowVectorXd integrals = std::sqrt(size) * factors.integral.lazyProduct(part);
  for (Eigen::Index before = 0; before < cell; ++before)
    integrals += std::sqrt(cells_[before + 1] - cells_[before]) * slopes_.row(before * edge_degree);
  return start_values_ + integrals.lazyProduct(derivative);
}

}  // namespace foucault::plate
