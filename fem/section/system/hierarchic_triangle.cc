#include "foucault/fem/section/system/hierarchic_triangle.h"

#include <deal.II/base/polynomials_barycentric.h>
#include <deal.II/base/quadrature_lib.h>
#include <deal.II/fe/fe_poly.h>
#include <deal.II/hp/fe_collection.h>

#include <Eigen/LU>
#include <boost/container/static_vector.hpp>
#include <mutex>
#include <unsupported/Eigen/AutoDiff>

namespace foucault::section {
namespace {

using Polynomial = dealii::BarycentricPolynomial<2>;

/// A number with its derivatives by ξ and η.
using Sloped = Eigen::AutoDiffScalar<Eigen::Vector2d>;

template <class Value>
using Functions = boost::container::static_vector<Value, (highest_order + 1) * (highest_order + 2) / 2>;

/// The Jacobi polynomials P(1,1) of `x`, up to a degree. Times (1 - x²) they are integrated Legendre ones.
template <class Value>
Functions<Value> jacobi_polynomials(const Value& one, const Value& x, int degree) {
  Functions<Value> family{one, Value(2.0 * x)};
  for (int n = 2; n <= degree; ++n)
    family.emplace_back((x * family[n - 1] * (2.0 * n + 1) - family[n - 2] * static_cast<double>(n)) *
                        ((n + 1.0) / (n * (n + 2))));
  return family;
}

/// In deal.II's order: vertices, each side's functions by rising degree, then the interior. It takes
/// polynomials, or their values at a point.
template <class Value>
Functions<Value> hierarchic_basis(const Value& one, const std::array<Value, 3>& hats, int order) {
  Functions<Value> basis(hats.begin(), hats.end());
  for (int side = 0; side < 3; ++side) {
    const Value& from = hats[side];
    const Value& to = hats[(side + 1) % 3];
    const Value bubble = from * to;
    for (const Value& along : jacobi_polynomials<Value>(one, to - from, order - 2))
      basis.emplace_back(bubble * along);
  }
  const Functions<Value> across = jacobi_polynomials<Value>(one, hats[1] - hats[0], order - 3);
  const Functions<Value> up = jacobi_polynomials<Value>(one, 2.0 * hats[2] - 1.0, order - 3);
  const Value bubble = hats[0] * hats[1] * hats[2];
  for (int degree = 0; degree <= order - 3; ++degree)
    for (int n = 0; n <= degree; ++n) basis.emplace_back(bubble * across[n] * up[degree - n]);
  return basis;
}

std::vector<Polynomial> basis_polynomials(int order) {
  const Functions<Polynomial> basis =
      hierarchic_basis(Polynomial(dealii::TableIndices<3>(0, 0, 0), 1.0),
                       {Polynomial::monomial(0), Polynomial::monomial(1), Polynomial::monomial(2)}, order);
  return {basis.begin(), basis.end()};
}

class FE_HierarchicP : public dealii::FE_Poly<2> {
 public:
  explicit FE_HierarchicP(unsigned order) : FE_HierarchicP(order, (order + 1) * (order + 2) / 2) {}

  [[nodiscard]] std::string get_name() const override {
    return "FE_HierarchicP<2>(" + std::to_string(degree) + ")";
  }
  [[nodiscard]] std::unique_ptr<dealii::FiniteElement<2>> clone() const override {
    return std::make_unique<FE_HierarchicP>(*this);
  }

 private:
  FE_HierarchicP(unsigned order, unsigned size)
      : FE_Poly(
            dealii::BarycentricPolynomials<2>(basis_polynomials(order)),
            dealii::FiniteElementData<2>({1, order - 1, size - 3 * order}, dealii::ReferenceCells::Triangle,
                                         1, order, dealii::FiniteElementData<2>::H1),
            std::vector<bool>(size),
            std::vector<dealii::ComponentMask>(size, dealii::ComponentMask(1, true))) {}
};

bool is_reversed(const ReferenceTriangle& reference, int side) {
  return (reference.reversed >> side & 1) != 0;
}

/// Nodes on the Lobatto grid of Blyth and Pozrikidis, which interpolates well at high order.
void place_nodes(ReferenceTriangle& reference) {
  const int order = reference.order;
  const auto add = [&](int i, int j, int degree) {
    reference.lattice.push_back({i, j});
    reference.degrees.push_back(degree);
  };
  add(0, 0, 1);
  add(order, 0, 1);
  add(0, order, 1);
  for (int n = 1; n < order; ++n) add(n, 0, n + 1);
  for (int n = 1; n < order; ++n) add(order - n, n, n + 1);
  for (int n = 1; n < order; ++n) add(0, order - n, n + 1);
  for (int degree = 3; degree <= order; ++degree)
    for (int i = 1; i < degree - 1; ++i) add(i, degree - 1 - i, degree);
  for (int side = 0; side < 3; ++side) {
    const auto first = reference.lattice.begin() + 3 + side * (order - 1);
    if (is_reversed(reference, side)) std::reverse(first, first + order - 1);
  }
  const dealii::QGaussLobatto<1> line(order + 1);
  for (const auto& [i, j] : reference.lattice) {
    const double u = line.point(i)[0];
    const double v = line.point(j)[0];
    const double w = line.point(order - i - j)[0];
    reference.nodes.points.emplace_back((1 + 2 * u - v - w) / 3, (1 + 2 * v - u - w) / 3);
  }
}

void integrate_products(ReferenceTriangle& reference) {
  const auto integral = [&](const RealRows& left, const RealRows& right) -> RealRows {
    const RealRows weighted =
        Eigen::VectorXd::Map(reference.weights.data(), left.rows()).asDiagonal() * right;
    return left.transpose().lazyProduct(weighted);
  };
  const ReferenceTriangle::Samples& at = reference.quadrature;
  reference.mass = integral(at.value, at.value);
  reference.xi_xi = integral(at.d_xi, at.d_xi);
  reference.xi_eta = integral(at.d_xi, at.d_eta) + integral(at.d_eta, at.d_xi);
  reference.eta_eta = integral(at.d_eta, at.d_eta);
}

HierarchicTriangle make_hierarchic_triangle(int order) {
  HierarchicTriangle triangle{std::make_shared<dealii::hp::FECollection<2>>(FE_HierarchicP(order))};
  // Exact for straight planar cells, with a degree to spare for arcs and the tube's radius.
  const dealii::QDuffy quadrature(order + 2, 1.0);
  for (int reversed = 0; reversed < 8; ++reversed) {
    ReferenceTriangle& reference = triangle.references[reversed] = {order, reversed};
    for (const dealii::Point<2>& point : quadrature.get_points())
      reference.quadrature.points.emplace_back(point[0], point[1]);
    reference.weights = quadrature.get_weights();
    place_nodes(reference);
    reference.sample(reference.quadrature);
    reference.sample(reference.nodes);
    integrate_products(reference);
    reference.from_nodes = Eigen::MatrixXd(reference.nodes.value).inverse();
  }
  return triangle;
}

}  // namespace

void ReferenceTriangle::sample(Samples& samples) const {
  for (RealRows* table : {&samples.value, &samples.d_xi, &samples.d_eta})
    table->resize(std::ssize(samples.points), std::ssize(degrees));
  const Sloped one(1, Eigen::Vector2d::Zero());
  for (Eigen::Index row = 0; row < samples.value.rows(); ++row) {
    const Sloped xi(samples.points[row].real(), Eigen::Vector2d::UnitX());
    const Sloped eta(samples.points[row].imag(), Eigen::Vector2d::UnitY());
    Functions<Sloped> basis = hierarchic_basis(one, {Sloped(one - xi - eta), xi, eta}, order);
    basis[0] = one;
    // Where a side runs the other way, its odd functions change sign.
    for (int side = 0; side < 3; ++side)
      for (int n = 1; n < order - 1 && is_reversed(*this, side); n += 2)
        basis[3 + side * (order - 1) + n] *= -1.0;
    for (Eigen::Index i = 0; i < samples.value.cols(); ++i) {
      samples.value(row, i) = basis[i].value();
      samples.d_xi(row, i) = basis[i].derivatives()[0];
      samples.d_eta(row, i) = basis[i].derivatives()[1];
    }
  }
}

const HierarchicTriangle& HierarchicTriangle::of_order(int order) {
  static std::array<std::once_flag, highest_order + 1> made;
  static std::array<HierarchicTriangle, highest_order + 1> triangles;
  std::call_once(made.at(order), [order] { triangles[order] = make_hierarchic_triangle(order); });
  return triangles[order];
}

}  // namespace foucault::section
