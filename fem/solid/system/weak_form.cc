#include "foucault/fem/solid/system/weak_form.h"

#include <Eigen/LU>

#include "foucault/support/dense/products.h"
#include "foucault/support/error.h"

namespace foucault::solid {
namespace {

enum DepthKind { continuous, slope, discontinuous };

/// Functions of ζ that interpolate a prism's metric between a few nodes, and their integrals with the basis.
struct DepthMoments {
  std::vector<double> nodes;
  std::vector<std::array<std::array<Eigen::MatrixXd, 3>, 3>> products;  ///< By node, and by two DepthKinds.

  /// `spanning(k, ζ)` are as many functions as there are nodes.
  template <class Functions>
  DepthMoments(const DepthBasis& basis, std::vector<double> at, const Functions& spanning)
      : nodes(std::move(at)) {
    const auto count = std::ssize(nodes);
    const auto at_nodes =
        Eigen::MatrixXd::NullaryExpr(count, count, [&](auto i, auto k) { return spanning(k, nodes[i]); });
    const auto at_rule = Eigen::MatrixXd::NullaryExpr(
        basis.nodes.size(), count, [&](auto i, auto k) { return spanning(k, basis.nodes[i]); });
    const Eigen::MatrixXd weights =
        basis.weights.asDiagonal() * Eigen::MatrixXd(at_rule) * Eigen::MatrixXd(at_nodes).inverse();
    const DepthBasis::Values values = basis.at(basis.nodes);
    const std::array kinds{&values.continuous, &values.slopes, &values.discontinuous};
    for (Eigen::Index node = 0; node < count; ++node) {
      auto& own = products.emplace_back();
      for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column)
          own[row][column] = kinds[row]->transpose() * weights.col(node).asDiagonal() * *kinds[column];
    }
  }
};

/// For the prisms of a slab that are straight, and for the others.
std::array<DepthMoments, 2> moments_of(const DepthBasis& basis, const Stack::Slab& slab, double bore) {
  const auto power = [](Eigen::Index k, double zeta) { return std::pow(zeta, k); };
  if (bore == 0) return {DepthMoments(basis, {0.5}, power), DepthMoments(basis, {0, 0.5, 1}, power)};
  // A tube's metric is made of the radius and its inverse.
  const auto radial = [&](Eigen::Index k, double zeta) {
    return std::pow(1 + std::lerp(slab.usual.top, slab.usual.bottom, zeta) / bore, k == 0 ? 1 : -1);
  };
  const bool is_thick = slab.thickest > 0.2 * bore;
  const DepthMoments curved(
      basis, is_thick ? std::vector<double>{0, 0.17, 0.5, 0.83, 1} : std::vector<double>{0, 0.5, 1}, power);
  return {slab.is_outer ? DepthMoments(basis, {0, 1}, radial) : curved, curved};
}

/// Functions of the plan that make some components of a field or of its curl, with one kind of function of
/// depth.
struct Factor {
  Part part;
  DepthKind kind;
  int first_component;
  std::vector<Eigen::MatrixXd> components;
};

/// In the prism's own coordinates, curl(T N + φ D ζ̂) = ζ̂ × (T N′ − ∇φ D) + ζ̂ (curl T) N.
std::vector<Factor> curl_factors(const PlanElements::Cell& cell) {
  return {{lateral, slope, 0, {-cell.edge_z, cell.edge_x}},
          {upright, discontinuous, 0, {cell.node_z, -cell.node_x}},
          {lateral, continuous, 2, {cell.edge_curl}}};
}

std::vector<Factor> value_factors(const PlanElements::Cell& cell) {
  return {{lateral, continuous, 0, {cell.edge_x, cell.edge_z}}, {upright, discontinuous, 2, {cell.node}}};
}

/// Over (point, entry), each times its weight.
using Metric = Eigen::Matrix<double, Eigen::Dynamic, 9>;

void add_terms(const std::vector<Factor>& factors, const Metric& metric,
               const std::array<std::array<Eigen::MatrixXd, 3>, 3>& of_depth, const Prism& prism,
               std::vector<KroneckerTerm>& terms) {
  const auto entry = [&](std::size_t i, std::size_t j) {
    return metric.col(static_cast<Eigen::Index>(3 * i + j));
  };
  const auto is_negligible = [&](std::size_t i, std::size_t j) {
    return (entry(i, j).array().square() <= 1e-24 * (entry(i, i).array() * entry(j, j).array()).abs()).all();
  };
  for (auto row = factors.begin(); row != factors.end(); ++row)
    for (auto column = row; column != factors.end(); ++column) {
      if (row->first_component != column->first_component && is_negligible(0, 2) && is_negligible(1, 2))
        continue;
      Eigen::MatrixXd of_plan =
          Eigen::MatrixXd::Zero(row->components[0].cols(), column->components[0].cols());
      for (std::size_t i = 0; i < row->components.size(); ++i) {
        Eigen::MatrixXd weighted =
            entry(row->first_component + i, column->first_component).asDiagonal() * column->components[0];
        if (column->components.size() > 1)
          weighted += entry(row->first_component + i, 1).asDiagonal() * column->components[1];
        multiply(row->components[i].transpose(), weighted, of_plan, 1);
      }
      const Eigen::MatrixXd in_depth = of_depth[row->kind][column->kind].topLeftCorner(
          prism.unknowns[row->part].rows(), prism.unknowns[column->part].rows());
      if (column != row)
        terms.push_back({column->part, row->part, of_plan.transpose(), in_depth.transpose()});
      terms.push_back({row->part, column->part, std::move(of_plan), in_depth});
    }
}

/// Whether the lower level is the upper one moved down.
bool is_straight(const LevelSurface& upper, const LevelSurface& lower) {
  const LevelSurface span = lower - upper;
  return (span.rowwise() - span.row(0)).cwiseAbs().maxCoeff() <= 1e-12 * span(0, 2);
}

}  // namespace

WeakForm::WeakForm(const Space& space, const Stack& stack, const LevelSurfaces& levels) : space_(space) {
  const double bore = stack.scene().setup.specimen.tube_inner_radius;
  std::vector<std::array<DepthMoments, 2>> moments;
  for (std::size_t slab = 0; slab < space.bases.size(); ++slab)
    moments.push_back(moments_of(space.bases[slab], stack.slabs()[slab], bore));
  std::vector<Factor> curls;
  std::vector<Factor> values;
  for (const Prism& prism : space.prisms) {
    const PlanElements::Cell& cell = space.plan.cells[prism.cell];
    if (prism.slab == 0) std::tie(curls, values) = std::pair(curl_factors(cell), value_factors(cell));
    const LevelSurface& upper = levels[prism.cell][prism.slab];
    const LevelSurface& lower = levels[prism.cell][prism.slab + 1];
    const PrismMap map(upper, lower, space.plan.shape, cell.shape_x, cell.shape_z, bore);
    const DepthMoments& own =
        moments[prism.slab][stack.slabs()[prism.slab].is_outer || is_straight(upper, lower) ? 0 : 1];
    const bool conducts =
        std::ranges::any_of(prism.materials, [](const Material& each) { return each.conductivity > 0; });
    Integrals& integrals = integrals_.emplace_back();
    for (std::size_t node = 0; node < own.nodes.size(); ++node) {
      Metric of_curls(cell.weights.size(), 9);
      Metric of_values(cell.weights.size(), 9);
      for (Eigen::Index point = 0; point < cell.weights.size(); ++point) {
        const Eigen::Matrix3d jacobian = map.jacobian(point, own.nodes[node]);
        const double volume = jacobian.determinant();
        if (!(volume > 0)) throw Error("a leaning wall comes too near another body to be meshed");
        const Eigen::Matrix3d inverse = jacobian.inverse();
        of_curls.row(point) =
            (jacobian.transpose() * jacobian * (cell.weights[point] / volume)).eval().reshaped().transpose();
        of_values.row(point) =
            (inverse * inverse.transpose() * (cell.weights[point] * volume)).eval().reshaped().transpose();
      }
      add_terms(curls, of_curls, own.products[node], prism, integrals.curls);
      if (conducts) add_terms(values, of_values, own.products[node], prism, integrals.values);
    }
  }
}

Eigen::MatrixXcd WeakForm::times(const Coefficients& coefficients, const Eigen::MatrixXcd& fields) const {
  Eigen::MatrixXcd product = Eigen::MatrixXcd::Zero(fields.rows(), fields.cols());
  add_product(coefficients, fields, product);
  return product;
}

void WeakForm::add_product(const Coefficients& coefficients, const Eigen::MatrixXcd& fields,
                           Eigen::MatrixXcd& sum) const {
  // A part is held over (depth, real or imaginary column, plan), so that each factor of a term is one
  // product.
  using View = Eigen::Map<Eigen::MatrixXd>;
  const Eigen::Index columns = fields.cols();
  std::array<Eigen::MatrixXd, 2> given;
  std::array<Eigen::MatrixXd, 2> found;
  Eigen::MatrixXd halfway;
  const auto for_each_entry = [&](const Eigen::MatrixXi& unknowns, Eigen::MatrixXd& part, const auto& visit) {
    const Eigen::Index depths = unknowns.rows();
    for (Eigen::Index column = 0; column < columns; ++column)
      for (Eigen::Index k = 0; k < unknowns.cols(); ++k) {
        double* real = &part(2 * column * depths, k);
        for (Eigen::Index i = 0; i < depths && unknowns(i, k) >= 0; ++i)
          visit(unknowns(i, k), column, real[i], real[depths + i]);
      }
  };
  for (std::size_t index = 0; index < space_.prisms.size(); ++index) {
    const Prism& prism = space_.prisms[index];
    const Factors factors = coefficients(prism);
    if (factors.curls == 0.0 && factors.values == 0.0) continue;
    for (const Part part : {lateral, upright}) {
      given[part].setZero(2 * columns * prism.unknowns[part].rows(), prism.unknowns[part].cols());
      for_each_entry(prism.unknowns[part], given[part],
                     [&](int unknown, Eigen::Index column, double& real, double& imaginary) {
                       real = fields(unknown, column).real();
                       imaginary = fields(unknown, column).imag();
                     });
    }
    for (const auto& integral :
         {std::pair(factors.curls, &integrals_[index].curls), {factors.values, &integrals_[index].values}}) {
      if (integral.first == 0.0) continue;
      for (const Part part : {lateral, upright}) found[part].setZero(given[part].rows(), given[part].cols());
      for (const KroneckerTerm& term : *integral.second) {
        halfway.resize(given[term.column].rows(), term.of_plan.rows());
        multiply(given[term.column], term.of_plan.transpose(), halfway);
        const Eigen::Index lines = 2 * columns * term.of_plan.rows();
        multiply(term.of_depth, View(halfway.data(), term.of_depth.cols(), lines),
                 View(found[term.row].data(), term.of_depth.rows(), lines), 1);
      }
      for (const Part part : {lateral, upright})
        for_each_entry(prism.unknowns[part], found[part],
                       [&](int unknown, Eigen::Index column, double real, double imaginary) {
                         sum(unknown, column) += integral.first * Complex(real, imaginary);
                       });
    }
  }
}

}  // namespace foucault::solid
