#include "foucault/fem/section/system/hierarchic_triangle.h"

#include <deal.II/base/polynomials_barycentric.h>
#include <deal.II/base/quadrature_lib.h>
#include <deal.II/fe/fe_poly.h>

#include <Eigen/LU>
#include <mutex>

namespace foucault::section {
namespace {

using Polynomial = dealii::BarycentricPolynomial<2>;

/// The Jacobi polynomials P(1,1) of `x`, up to a degree. Times (1 - x²) they are integrated Legendre ones.
std::vector<Polynomial> jacobi_polynomials(const Polynomial& x, int degree) {
  std::vector<Polynomial> family{Polynomial(dealii::TableIndices<3>(0, 0, 0), 1.0), 2.0 * x};
  for (int n = 2; n <= degree; ++n)
    family.push_back((x * family[n - 1] * (2.0 * n + 1) - family[n - 2] * static_cast<double>(n)) *
                     ((n + 1.0) / (n * (n + 2))));
  return family;
}

/// In deal.II's order: vertices, each side's functions by rising degree, then the interior.
std::vector<Polynomial> hierarchic_basis(int order) {
  std::vector<Polynomial> basis{Polynomial::monomial(0), Polynomial::monomial(1), Polynomial::monomial(2)};
  for (int side = 0; side < 3; ++side) {
    const Polynomial from = basis[side];
    const Polynomial to = basis[(side + 1) % 3];
    const std::vector<Polynomial> along = jacobi_polynomials(to - from, order - 2);
    for (int n = 0; n <= order - 2; ++n) basis.push_back(from * to * along[n]);
  }
  const std::vector<Polynomial> across = jacobi_polynomials(basis[1] - basis[0], order - 3);
  const std::vector<Polynomial> up = jacobi_polynomials(2.0 * basis[2] - 1.0, order - 3);
  for (int degree = 0; degree <= order - 3; ++degree)
    for (int n = 0; n <= degree; ++n)
      basis.push_back(basis[0] * basis[1] * basis[2] * across[n] * up[degree - n]);
  return basis;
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
            dealii::BarycentricPolynomials<2>(hierarchic_basis(order)),
            dealii::FiniteElementData<2>({1, order - 1, size - 3 * order}, dealii::ReferenceCells::Triangle,
                                         1, order, dealii::FiniteElementData<2>::H1),
            std::vector<bool>(size),
            std::vector<dealii::ComponentMask>(size, dealii::ComponentMask(1, true))) {}
};

ReferenceTriangle::Samples sample_basis(const dealii::FiniteElement<2>& element,
                                        const std::vector<Point>& points) {
  const RealRows zeros = RealRows::Zero(std::ssize(points), element.n_dofs_per_cell());
  ReferenceTriangle::Samples samples{points, zeros, zeros, zeros};
  samples.value.col(0).setOnes();
  for (Eigen::Index row = 0; row < zeros.rows(); ++row) {
    const dealii::Point<2> point(points[row].real(), points[row].imag());
    for (Eigen::Index i = 1; i < zeros.cols(); ++i) {
      const dealii::Tensor<1, 2> gradient = element.shape_grad(i, point);
      samples.value(row, i) = element.shape_value(i, point);
      samples.d_xi(row, i) = gradient[0];
      samples.d_eta(row, i) = gradient[1];
    }
  }
  return samples;
}

/// Nodes on the Lobatto grid of Blyth and Pozrikidis, which interpolates well at high order.
void place_nodes(const dealii::FiniteElement<2>& element, ReferenceTriangle& reference) {
  const int order = static_cast<int>(element.degree);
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
  const dealii::QGaussLobatto<1> line(order + 1);
  std::vector<Point> points;
  for (const auto& [i, j] : reference.lattice) {
    const double u = line.point(i)[0];
    const double v = line.point(j)[0];
    const double w = line.point(order - i - j)[0];
    points.emplace_back((1 + 2 * u - v - w) / 3, (1 + 2 * v - u - w) / 3);
  }
  reference.nodes = sample_basis(element, points);
}

/// Runs a side the other way: its odd functions change sign, and its nodes swap ends.
void reverse_side(int side, int order, ReferenceTriangle& reference) {
  const int first = 3 + side * (order - 1);
  ReferenceTriangle::Samples& nodes = reference.nodes;
  for (ReferenceTriangle::Samples* samples : {&reference.quadrature, &nodes})
    for (RealRows* table : {&samples->value, &samples->d_xi, &samples->d_eta})
      for (int n = 1; n < order - 1; n += 2) table->col(first + n) *= -1;
  for (RealRows* table : {&nodes.value, &nodes.d_xi, &nodes.d_eta})
    table->middleRows(first, order - 1).colwise().reverseInPlace();
  std::reverse(nodes.points.begin() + first, nodes.points.begin() + first + order - 1);
  std::reverse(reference.lattice.begin() + first, reference.lattice.begin() + first + order - 1);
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
  HierarchicTriangle triangle{std::make_shared<FE_HierarchicP>(order)};
  // Exact for straight planar cells, with a degree to spare for arcs and the tube's radius.
  const dealii::QDuffy quadrature(order + 2, 1.0);
  std::vector<Point> points;
  for (const dealii::Point<2>& point : quadrature.get_points()) points.emplace_back(point[0], point[1]);
  ReferenceTriangle forward{sample_basis(*triangle.element, points), quadrature.get_weights()};
  place_nodes(*triangle.element, forward);
  for (int reversed = 0; reversed < 8; ++reversed) {
    ReferenceTriangle& reference = triangle.references[reversed] = forward;
    for (int side = 0; side < 3; ++side)
      if ((reversed >> side & 1) != 0) reverse_side(side, order, reference);
    integrate_products(reference);
    reference.from_nodes = Eigen::MatrixXd(reference.nodes.value).inverse();
  }
  return triangle;
}

}  // namespace

const HierarchicTriangle& HierarchicTriangle::of_order(int order) {
  static std::array<std::once_flag, highest_order + 1> made;
  static std::array<HierarchicTriangle, highest_order + 1> triangles;
  std::call_once(made.at(order), [order] { triangles[order] = make_hierarchic_triangle(order); });
  return triangles[order];
}

}  // namespace foucault::section
