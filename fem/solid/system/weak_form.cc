#include "foucault/fem/solid/system/weak_form.h"

#include <Eigen/Geometry>

#include "foucault/support/dense/products.h"
#include "foucault/support/error.h"
#include "foucault/support/vector_clones.h"

namespace foucault::solid {
namespace {

// A function, or its curl, has two legs: one along the plan with two components, and one across it. Each is a
// function of the plan times one of depth. In the prism's own coordinates,
// curl(T N + φ D ζ̂) = ζ̂ × (T N′ − ∇φ D) + ζ̂ (curl T) N, and the metric of the curls takes in that turn.
enum Leg { along, across };

/// The components from the first to before the second.
constexpr std::array<std::array<int, 2>, 2> components_of{{{0, 2}, {2, 3}}};

/// Where a Part's functions of depth start in a slab's list of N, N′ and -D; -1 if the leg is 0.
int first_in_depth(WeakForm::Integral integral, Part part, Leg leg, int bubbles) {
  constexpr int none = -1, continuous = 0;
  const int slope = bubbles + 2, discontinuous = slope + 1, negated = 2 * slope;
  using Table = std::array<std::array<int, 2>, 3>;
  return (integral == WeakForm::curls
              ? Table{{{slope, continuous}, {negated, none}, {none, none}}}
              : Table{{{continuous, none}, {none, discontinuous}, {continuous, slope}}})[part][leg];
}

/// Whether the lower level is the upper one moved down.
bool is_straight(const LevelSurface& upper, const LevelSurface& lower) {
  const LevelSurface span = lower - upper;
  return (span.rowwise() - span.row(0)).cwiseAbs().maxCoeff() <= 1e-12 * span(0, 2);
}

/// Where a crack's front turns upright or a slab runs out, the polynomial through a level swings within the
/// smallest cells, and a leaning column may graze it. The least turn of that column keeps the volume
/// positive.
Eigen::Matrix3d unfolded(Eigen::Matrix3d jacobian) {
  constexpr double least_volume = 0.1;   // of an upright column's
  constexpr double steepest_front = 50;  // steeper levels lie in slivers, whose field the turn would spoil
  const Eigen::Vector3d normal = jacobian.col(0).cross(jacobian.col(1));
  const double lacking = least_volume * jacobian(2, 2) - normal.dot(jacobian.col(2));
  const double slope = normal.head<2>().norm();
  const bool columns_overtake = normal[2] < least_volume && slope < 1;
  if (lacking > 0 && !columns_overtake && slope < steepest_front)
    jacobian.col(2) += normal * lacking / normal.squaredNorm();
  if (!(jacobian.determinant() > 0)) throw Error("a leaning wall comes too near another body to be meshed");
  return jacobian;
}

/// One leg of some functions.
struct Legs {
  std::vector<int> columns;  ///< Of the cell's components, each once.
  std::vector<int> plans;    ///< For each function, among those.
  std::vector<int> depths;   ///< For each function, in the slab's list; -1 if it has no such leg.
  Eigen::MatrixXd values;    ///< Over (point, component) and the columns.
};

/// Over (point, component) and those columns.
template <class Columns>
Eigen::MatrixXd leg_values(const PlanElements::Cell& cell, Leg leg, const Columns& columns) {
  if (leg == across) return cell.components[2](Eigen::all, columns);
  Eigen::MatrixXd values(2 * cell.weights.size(), columns.size());
  values << cell.components[0](Eigen::all, columns), cell.components[1](Eigen::all, columns);
  return values;
}

/// What the values of one leg are to those of another, under a metric over (point, entry).
Eigen::MatrixXd weighted(const Eigen::Ref<const Eigen::MatrixXd>& metric, Leg row, Leg column,
                         const Eigen::MatrixXd& values) {
  const Eigen::Index points = metric.rows();
  Eigen::MatrixXd found((row == along ? 2 : 1) * points, values.cols());
  for (int i = components_of[row][0]; i < components_of[row][1]; ++i) {
    auto own = found.middleRows(i % 2 * points, points);
    if (column == across)
      own = metric.col(3 * i + 2).asDiagonal() * values;
    else
      own = metric.col(3 * i).asDiagonal() * values.topRows(points) +
            metric.col(3 * i + 1).asDiagonal() * values.bottomRows(points);
  }
  return found;
}

/// Adds of_plan(i, j) · of_depth(i, j) to the lower triangle, for the functions i and j.
FOUCAULT_VECTOR_CLONES void add_products(const Eigen::MatrixXd& of_plan, const Eigen::MatrixXd& of_depth,
                                         const Legs& rows, const Legs& columns, Eigen::MatrixXd& sum) {
  const Eigen::Index count = sum.rows();
  // Spread over the rows once, so that each column is one product of two vectors.
  const Eigen::MatrixXd plan = of_plan(rows.plans, Eigen::all);
  Eigen::MatrixXd depth(count, of_depth.cols());
  std::vector<bool> is_spread(of_depth.cols());
  for (Eigen::Index j = 0; j < count; ++j) {
    const int own = columns.depths[j];
    if (own < 0) continue;
    for (Eigen::Index i = j; i < count && !is_spread[own]; ++i)
      depth(i, own) = rows.depths[i] < 0 ? 0 : of_depth(rows.depths[i], own);
    is_spread[own] = true;
    const double* __restrict one = &plan(0, columns.plans[j]);
    const double* __restrict other = &depth(0, own);
    double* __restrict to = &sum(0, j);
    for (Eigen::Index i = j; i < count; ++i) to[i] += one[i] * other[i];
  }
}

}  // namespace

WeakForm::DepthMoments WeakForm::moments_of(const DepthBasis& basis, const Stack::Slab& slab, double bore,
                                            bool is_straight) {
  // A tube's metric is made of the radius and its inverse.
  const bool is_radial = bore > 0 && slab.is_outer;
  const auto spanning = [&](Eigen::Index k, double zeta) {
    return is_radial
               ? std::pow(1 + std::lerp(slab.usual.top, slab.usual.bottom, zeta) / bore, k == 0 ? 1 : -1)
               : std::pow(zeta, k);
  };
  using Nodes = std::vector<double>;
  DepthMoments moments{is_radial                                ? Nodes{0, 1}
                       : bore == 0 && is_straight               ? Nodes{0.5}
                       : bore > 0 && slab.thickest > 0.2 * bore ? Nodes{0, 0.17, 0.5, 0.83, 1}
                                                                : Nodes{0, 0.5, 1}};
  const auto count = std::ssize(moments.nodes);
  const Eigen::MatrixXd at_nodes = Eigen::MatrixXd::NullaryExpr(
      count, count, [&](auto i, auto k) { return spanning(k, moments.nodes[i]); });
  const Eigen::MatrixXd at_rule = Eigen::MatrixXd::NullaryExpr(
      basis.nodes.size(), count, [&](auto i, auto k) { return spanning(k, basis.nodes[i]); });
  const Eigen::MatrixXd weights = basis.weights.asDiagonal() * foucault::times(at_rule, at_nodes.inverse());
  const DepthBasis::Values own = basis.at(basis.nodes);
  Eigen::MatrixXd list(basis.nodes.size(), 3 * own.continuous.cols() - 1);
  list << own.continuous, own.slopes, -own.discontinuous;
  for (Eigen::Index node = 0; node < count; ++node) {
    moments.weights.push_back(weights.col(node).sum());
    moments.products.push_back(transposed_times(list, weights.col(node).asDiagonal() * list));
  }
  return moments;
}

WeakForm::WeakForm(const Space& space, const Stack& stack, const LevelSurfaces& levels) : space_(space) {
  const double bore = stack.scene().setup.specimen.tube_inner_radius;
  for (std::size_t slab = 0; slab < space.bases.size(); ++slab)
    moments_.push_back({moments_of(space.bases[slab], stack.slabs()[slab], bore, false),
                        moments_of(space.bases[slab], stack.slabs()[slab], bore, true)});
  for (const Prism& prism : space.prisms) {
    const PlanElements::Cell& cell = space.plan.cells[prism.cell];
    const LevelSurface& upper = levels[prism.cell][prism.slab];
    const LevelSurface& lower = levels[prism.cell][prism.slab + 1];
    Geometry& own = geometries_.emplace_back(
        Geometry{&moments_[prism.slab][prism.is_outer || is_straight(upper, lower) ? 1 : 0], false});
    if (prism.is_dark) continue;
    const PrismMap map(upper, lower, space.plan.shape, cell.shape_x, cell.shape_z, bore);
    for (const double zeta : own.moments->nodes) {
      auto& [of_curls, of_values] = own.metrics.emplace_back(
          std::array{Metric(cell.weights.size(), 9), Metric(cell.weights.size(), 9)});
      for (Eigen::Index point = 0; point < cell.weights.size(); ++point) {
        const Eigen::Matrix3d jacobian = unfolded(map.jacobian(point, zeta));
        const double volume = jacobian.determinant();
        const Eigen::Matrix3d inverse = jacobian.inverse();
        Eigen::Matrix3d turned;
        turned << jacobian.col(1), -jacobian.col(0), jacobian.col(2);
        const Eigen::Matrix3d squared = turned.transpose() * turned;
        own.is_sheared = own.is_sheared || squared.col(2).head<2>().squaredNorm() > 1e-24 * squared(2, 2);
        of_curls.row(point) = squared.reshaped().transpose() * (cell.weights[point] / volume);
        of_values.row(point) =
            (inverse * inverse.transpose()).eval().reshaped().transpose() * (cell.weights[point] * volume);
      }
    }
  }
}

Eigen::MatrixXd WeakForm::in_volume(std::size_t index, Integral integral,
                                    std::span<const ShapeFunction> functions) const {
  const Prism& prism = space_.prisms[index];
  const PlanElements::Cell& cell = space_.plan.cells[prism.cell];
  std::array<Legs, 2> legs;
  for (const Leg leg : {along, across}) {
    Legs& own = legs[leg];
    std::vector<int> place_of(cell.components[0].cols(), -1);
    for (const auto [part, depth, plan] : functions) {
      const int first = prism.is_outer && part != scalar
                            ? -1
                            : first_in_depth(integral, part, leg, space_.bases[prism.slab].bubbles());
      const auto column = static_cast<int>(space_.first_column(part)) + plan;
      if (first >= 0 && place_of[column] < 0) {
        place_of[column] = static_cast<int>(own.columns.size());
        own.columns.push_back(column);
      }
      own.plans.push_back(first < 0 ? 0 : place_of[column]);
      own.depths.push_back(first < 0 ? -1 : first + depth);
    }
    own.values = leg_values(cell, leg, own.columns);
  }

  const Geometry& geometry = geometries_[index];
  Eigen::MatrixXd sum = Eigen::MatrixXd::Zero(std::ssize(functions), std::ssize(functions));
  for (std::size_t node = 0; node < geometry.metrics.size(); ++node)
    for (const auto& [row, column] : {std::pair(along, along), {across, across}, {across, along}}) {
      if ((row != column && !geometry.is_sheared) || legs[row].columns.empty() ||
          legs[column].columns.empty())
        continue;
      const Eigen::MatrixXd of_plan = transposed_times(
          legs[row].values, weighted(geometry.metrics[node][integral], row, column, legs[column].values));
      add_products(of_plan, geometry.moments->products[node], legs[row], legs[column], sum);
      if (row != column)
        add_products(of_plan.transpose(), geometry.moments->products[node], legs[column], legs[row], sum);
    }
  return sum;
}

Eigen::MatrixXd WeakForm::matrix(std::size_t index, Integral integral,
                                 std::span<const ShapeFunction> functions) const {
  const Prism& prism = space_.prisms[index];
  if (!prism.is_outer) return in_volume(index, integral, functions);
  Eigen::MatrixXd sum = -in_volume(index, values, functions);
  const PlanElements::Cell& cell = space_.plan.cells[prism.cell];
  const auto normal = [&](const ShapeFunction& own) {
    return cell.components[2].col(space_.first_column(own.part) + own.plan);
  };
  for (Eigen::Index i = 0; i < sum.rows(); ++i)
    for (Eigen::Index j = 0; j < sum.rows() && functions[i].part == lateral; ++j)
      if (functions[j].part == scalar && functions[j].depth == functions[i].depth)
        sum(std::max(i, j), std::min(i, j)) =
            normal(functions[i]).cwiseProduct(normal(functions[j])).dot(cell.weights);
  return sum;
}

PrismFields WeakForm::times(std::size_t index, Factors factors, const PrismFields& fields,
                            Eigen::Index count) const {
  const Prism& prism = space_.prisms[index];
  const PlanElements::Cell& cell = space_.plan.cells[prism.cell];
  const Geometry& geometry = geometries_[index];
  const int bubbles = space_.bases[prism.slab].bubbles();
  const auto depths_of = [&](Part part) -> Eigen::Index { return bubbles + (part == upright ? 1 : 2); };
  struct Side {
    Part part;
    Leg leg;
    int first;
    Eigen::MatrixXd values;
  };
  PrismFields found;
  for (const Part part : all_parts)
    found[part].setZero(count * depths_of(part), std::ssize(space_.modes(part)));
  for (const auto& [integral, factor] : {std::pair(curls, factors.curls), {values, factors.values}}) {
    if (factor == 0.0) continue;
    std::vector<Side> sides;
    for (const Part part : all_parts)
      for (const Leg leg : {along, across})
        if (const int first = first_in_depth(integral, part, leg, bubbles); first >= 0)
          sides.push_back(
              {part, leg, first,
               leg_values(cell, leg, Eigen::seqN(space_.first_column(part), found[part].cols()))});
    for (const Side& column : sides) {
      if (fields[column.part].size() == 0) continue;
      const Eigen::MatrixXcd given = factor * fields[column.part];
      for (std::size_t node = 0; node < geometry.metrics.size(); ++node)
        for (const Side& row : sides) {
          if (row.leg != column.leg && !geometry.is_sheared) continue;
          const auto of_depth = geometry.moments->products[node].block(
              column.first, row.first, depths_of(column.part), depths_of(row.part));
          Eigen::MatrixXcd halfway(found[row.part].rows(), given.cols());
          for (Eigen::Index k = 0; k < given.cols(); ++k)
            multiply(Eigen::Map<const Eigen::MatrixXcd>(&given(0, k), count, of_depth.rows()), of_depth,
                     Eigen::Map<Eigen::MatrixXcd>(&halfway(0, k), count, of_depth.cols()));
          multiply(
              halfway,
              transposed_times(weighted(geometry.metrics[node][integral], row.leg, column.leg, column.values),
                               row.values),
              found[row.part], 1);
        }
    }
  }
  return found;
}

double WeakForm::shear(std::size_t prism) const {
  double most = 0;
  for (const auto& metrics : geometries_[prism].metrics) {
    const Metric& own = metrics[curls];
    Eigen::ArrayXd slopes = Eigen::ArrayXd::Zero(own.rows());
    for (const int way : {0, 1}) {
      const Eigen::ArrayXd mixed = own.col(3 * way + 2).array().square();
      slopes += mixed / (own.col(4 * way).array() * own.col(8).array() - mixed);
    }
    most = std::max(most, slopes.mean());
  }
  return most;
}

Eigen::MatrixX2d WeakForm::energies(std::size_t index, Part part, Factors factors) const {
  const Prism& prism = space_.prisms[index];
  const Geometry& geometry = geometries_[index];
  const auto& components = space_.plan.cells[prism.cell].components;
  const Eigen::Index count = std::ssize(space_.modes(part));
  Eigen::MatrixX2d sum = Eigen::MatrixX2d::Zero(count, 2);
  if (prism.is_outer) factors = {0, part == scalar ? 1 : 0};
  for (const auto& [integral, factor] : {std::pair(curls, factors.curls), {values, factors.values}})
    for (const Leg leg : {along, across}) {
      const int first = first_in_depth(integral, part, leg, 0);
      if (first < 0 || factor == 0.0) continue;
      for (int i = components_of[leg][0]; i < components_of[leg][1]; ++i) {
        Eigen::VectorXd metric = Eigen::VectorXd::Zero(components[i].rows());
        for (std::size_t node = 0; node < geometry.metrics.size(); ++node)
          metric += geometry.moments->weights[node] * geometry.metrics[node][integral].col(4 * i);
        sum.col(first == 0 || part == upright ? 1 : 0) +=
            std::abs(factor) * components[i]
                                   .middleCols(space_.first_column(part), count)
                                   .cwiseAbs2()
                                   .transpose()
                                   .lazyProduct(metric);
      }
    }
  return sum;
}

}  // namespace foucault::solid
