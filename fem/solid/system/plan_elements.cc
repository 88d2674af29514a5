#include "foucault/fem/solid/system/plan_elements.h"

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/fe/fe_nedelec.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_q_hierarchical.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/fe/mapping_q_cache.h>
#include <deal.II/grid/grid_tools.h>
#include <deal.II/grid/tria.h>

#include <Eigen/LU>
#include <mutex>
#include <numeric>
#include <unsupported/Eigen/KroneckerProduct>

#include "foucault/fem/core/gauss.h"
#include "foucault/support/error.h"

namespace foucault::solid {
namespace {

/// Follows an eighth of a circle to 1e-4 of its radius.
constexpr unsigned mapping_degree = 3;

using Grid = dealii::Triangulation<2>;

/// The entry (i, j) is `value(i, j)`.
template <class Value>
Eigen::MatrixXd tabulated(std::size_t rows, std::size_t columns, const Value& value) {
  return Eigen::MatrixXd::NullaryExpr(rows, columns,
                                      [&](Eigen::Index i, Eigen::Index j) { return value(i, j); });
}

/// The degrees along the cell's two directions of a product of polynomials; -1 if it is 0.
template <class Value>
std::array<int, 2> degrees_of(int most, const Value& value) {
  const std::vector<GaussPoint>& line = gauss_rule(most + 1);
  const Eigen::MatrixXd to_legendre = tabulated(line.size(), line.size(), [&](auto power, auto i) {
    return line[i].weight * std::legendre(power, 2 * line[i].position - 1);
  });
  const Eigen::MatrixXd values = tabulated(line.size(), line.size(), [&](auto i, auto j) {
    return value(dealii::Point<2>(line[i].position, line[j].position));
  });
  const Eigen::MatrixXd shares = (to_legendre * values * to_legendre.transpose()).cwiseAbs();
  std::array degrees{-1, -1};
  for (int i = 0; i <= most; ++i)
    for (int j = 0; j <= most; ++j)
      if (shares(i, j) > 1e-9) degrees = {std::max(degrees[0], i), std::max(degrees[1], j)};
  return degrees;
}

/// Both elements are hierarchic, and each component of a function is a product of two polynomials.
std::vector<PlanElements::Mode> modes_of(const dealii::FiniteElement<2>& element) {
  std::vector<PlanElements::Mode> modes;
  for (int entity = 0; entity < PlanElements::entities_per_cell; ++entity) {
    const int count = entity < 4   ? element.n_dofs_per_vertex()
                      : entity < 8 ? element.n_dofs_per_line()
                                   : element.n_dofs_per_quad();
    for (int rank = 0; rank < count; ++rank) modes.push_back({entity, rank});
  }
  using Kind = std::tuple<int, unsigned, std::array<int, 2>>;  // entity, component, orders
  std::map<Kind, int> index_of;
  for (int k = 0; k < std::ssize(modes); ++k)
    for (unsigned part = 0; part < element.n_components(); ++part) {
      std::array orders = degrees_of(
          element.degree, [&](const auto& at) { return element.shape_value_component(k, at, part); });
      if (orders[0] < 0) continue;
      if (element.n_components() > 1) {
        ++orders[part];  // it is like the derivative of a node function
        modes[k].is_rotational = orders[part] == 1 || (modes[k].entity == 8 && part == 0);
      }
      modes[k].order = std::max(orders[0], orders[1]);
      index_of[{modes[k].entity, part, orders}] = k;
    }
  for (const auto& [kind, k] : index_of)
    for (const int direction : {0, 1}) {
      Kind lower = kind;
      if (--std::get<2>(lower)[direction] >= 2) modes[k].parents.push_back(index_of.at(lower));
    }
  return modes;
}

/// What depends on the order alone.
struct Reference {
  dealii::FE_Nedelec<2> edges;
  dealii::FE_Q_Hierarchical<2> nodes;
  dealii::FE_Q<2> shape{mapping_degree};
  std::vector<PlanElements::Mode> edge_modes = modes_of(edges);
  std::vector<PlanElements::Mode> node_modes = modes_of(nodes);
  PlanElements::Interpolation interpolation;

  explicit Reference(int order) : edges(order - 1), nodes(order) {
    // Along a discontinuous direction the functionals are moments; along a continuous one, the ends and
    // moments.
    std::vector<GaussPoint> line = gauss_rule(order + 1);
    line.insert(line.end(), {{0, 0}, {1, 0}});
    const Eigen::MatrixXd moments = tabulated(order, line.size(), [&](auto power, auto i) {
      return line[i].weight * std::pow(2 * line[i].position - 1, power);
    });
    Eigen::MatrixXd with_ends = Eigen::MatrixXd::Zero(order + 1, std::ssize(line));
    with_ends.topRows(order - 1) = moments.topRows(order - 1);
    with_ends.bottomRightCorner(2, 2).setIdentity();

    std::vector<dealii::Point<2>> samples;
    for (const GaussPoint& b : line)
      for (const GaussPoint& a : line) samples.emplace_back(a.position, b.position);
    const auto of = [&](const auto& element, const auto& value) {
      return tabulated(samples.size(), element.n_dofs_per_cell(),
                       [&](auto i, auto k) { return value(k, samples[i]); });
    };
    const auto edge_part = [&](unsigned part) {
      return of(edges, [&](auto k, const auto& at) { return edges.shape_value_component(k, at, part); });
    };
    const auto shape_slope = [&](unsigned part) {
      return of(shape, [&](auto k, const auto& at) { return shape.shape_grad(k, at)[part]; });
    };
    const Eigen::MatrixXd on_a = Eigen::kroneckerProduct(with_ends, moments);
    const Eigen::MatrixXd on_b = Eigen::kroneckerProduct(moments, with_ends);
    const Eigen::MatrixXd on_nodes = Eigen::kroneckerProduct(with_ends, with_ends);
    Eigen::MatrixXd functionals(edges.n_dofs_per_cell(), edges.n_dofs_per_cell());
    functionals << on_a * edge_part(0), on_b * edge_part(1);
    const Eigen::MatrixXd inverse = functionals.inverse();
    const Eigen::MatrixXd node_functionals =
        on_nodes * of(nodes, [&](auto k, const auto& at) { return nodes.shape_value(k, at); });
    interpolation = {of(shape, [&](auto k, const auto& at) { return shape.shape_value(k, at); }),
                     shape_slope(0),
                     shape_slope(1),
                     inverse.leftCols(on_a.rows()) * on_a,
                     inverse.rightCols(on_b.rows()) * on_b,
                     node_functionals.inverse() * on_nodes};
  }
};

const Reference& reference_of(int order) {
  static std::mutex mutex;
  static std::map<int, Reference> known;
  const std::scoped_lock lock(mutex);
  return known.try_emplace(order, order).first->second;
}

void create_grid(const PlanMesh& mesh, Grid& grid) {
  std::vector<dealii::Point<2>> vertices;
  vertices.reserve(mesh.vertices.size());
  for (const Point vertex : mesh.vertices) vertices.emplace_back(vertex.real(), vertex.imag());
  std::vector<dealii::CellData<2>> cells(mesh.cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::array<int, 4>& own = mesh.cells[i].vertices;
    std::ranges::copy(std::array{own[0], own[1], own[3], own[2]}, cells[i].vertices.begin());
  }
  dealii::GridTools::consistently_order_cells(cells);
  try {
    grid.create_triangulation(vertices, cells, {});
  } catch (const dealii::ExceptionBase&) {
    throw Error("two boundaries graze each other too closely to mesh; move one of the bodies slightly");
  }
}

/// deal.II may have turned the cell.
Point place_in(const PlanMesh& mesh, const Grid::cell_iterator& cell, const dealii::Point<2>& unit) {
  const PlanMesh::Cell& own = mesh.cells[cell->index()];
  const auto corner = [&](unsigned vertex) {
    const auto* found = std::ranges::find(own.vertices, static_cast<int>(cell->vertex_index(vertex)));
    return PlanMesh::Cell().corners[found - own.vertices.begin()];
  };
  return mesh.at(own, corner(0) + unit[0] * (corner(1) - corner(0)) + unit[1] * (corner(2) - corner(0)));
}

/// Numbers the vertices, lines and cells together, with those on a tube's seam counted once.
class Entities {
 public:
  Entities(const Grid& grid, const Sizes& sizes, double rounding)
      : is_on_boundary(grid.n_vertices() + grid.n_lines() + grid.n_active_cells()),
        first_line_(grid.n_vertices()),
        first_cell_(first_line_ + grid.n_lines()),
        number_(is_on_boundary.size()),
        is_turned_(is_on_boundary.size()) {
    std::iota(number_.begin(), number_.end(), 0);
    std::array<std::map<double, Grid::face_iterator>, 2> seams;
    for (const auto& line : grid.active_face_iterators()) {
      if (!line->at_boundary()) continue;
      if (sizes.has_seam() && std::abs(line->vertex(0)[1] - line->vertex(1)[1]) < 4 * rounding &&
          std::abs(line->vertex(0)[0] - line->vertex(1)[0]) >
              std::abs(line->vertex(0)[1] - line->vertex(1)[1])) {
        const bool is_upper = 2 * line->center()[1] > (sizes.domain().low + sizes.domain().high).imag();
        seams[is_upper ? 1 : 0][line->center()[0]] = line;
        continue;
      }
      is_on_boundary[line->vertex_index(0)] = is_on_boundary[line->vertex_index(1)] = true;
      is_on_boundary[first_line_ + line->index()] = true;
    }
    if (seams[0].size() != seams[1].size()) throw Error("the mesh does not close round the tube");
    for (auto lower = seams[0].begin(), upper = seams[1].begin(); lower != seams[0].end(); ++lower, ++upper)
      join(lower->second, upper->second);
  }

  /// An entity's number, and whether it runs against the entity that it is counted as.
  [[nodiscard]] std::pair<int, bool> of(const Grid::cell_iterator& cell, int entity) const {
    const std::size_t own = entity < 4   ? cell->vertex_index(entity)
                            : entity < 8 ? first_line_ + cell->line_index(entity - 4)
                                         : first_cell_ + cell->index();
    return {number_[own], is_turned_[own]};
  }

  std::vector<bool> is_on_boundary;

 private:
  void join(const Grid::face_iterator& lower, const Grid::face_iterator& upper) {
    if (std::abs(lower->center()[0] - upper->center()[0]) > 1e-3 * lower->diameter())
      throw Error("the mesh does not close round the tube");
    const bool is_turned =
        (lower->vertex(0)[0] < lower->vertex(1)[0]) != (upper->vertex(0)[0] < upper->vertex(1)[0]);
    number_[first_line_ + upper->index()] = static_cast<int>(first_line_) + lower->index();
    is_turned_[first_line_ + upper->index()] = is_turned;
    for (const unsigned end : {0, 1})
      number_[upper->vertex_index(end)] = static_cast<int>(lower->vertex_index(is_turned ? 1 - end : end));
  }

  std::size_t first_line_;
  std::size_t first_cell_;
  std::vector<int> number_;
  std::vector<bool> is_turned_;
};

dealii::Quadrature<2> points_of(PlanElements::Points kind, int order) {
  if (kind == PlanElements::Points::gauss) return dealii::QGauss<2>(order + 2);
  // Just short of the corners, where a cell's map may be singular.
  std::vector<dealii::Point<1>> line;
  for (int i = 0; i <= 2; ++i) line.emplace_back(std::lerp(1e-4, 1 - 1e-4, i / 2.0));
  return dealii::Quadrature<2>(dealii::Quadrature<1>(line, std::vector(line.size(), 1.0 / 3)));
}

}  // namespace

PlanElements::PlanElements(const PlanMesh& mesh, const Sizes& sizes, Points points) {
  const Reference& reference = reference_of(sizes.resolution().order);
  edge_modes = reference.edge_modes;
  node_modes = reference.node_modes;
  interpolation = reference.interpolation;

  Grid grid;
  create_grid(mesh, grid);
  const Entities entities(grid, sizes, mesh.rounding);
  is_on_boundary = entities.is_on_boundary;
  const std::vector<dealii::Point<2>>& unit_supports = reference.shape.get_unit_support_points();
  dealii::MappingQCache<2> mapping(mapping_degree);
  mapping.initialize(grid, [&](const Grid::cell_iterator& cell) {
    std::vector<dealii::Point<2>> supports;
    for (const dealii::Point<2>& unit : unit_supports) {
      const Point place = place_in(mesh, cell, unit);
      supports.emplace_back(place.real(), place.imag());
    }
    return supports;
  });

  const dealii::Quadrature<2> rule = points_of(points, sizes.resolution().order);
  const dealii::UpdateFlags flags = dealii::update_values | dealii::update_gradients;
  dealii::FEValues<2> edges(mapping, reference.edges, rule, flags | dealii::update_JxW_values);
  dealii::FEValues<2> nodes(mapping, reference.nodes, rule, flags);
  dealii::FEValues<2> shapes(mapping, reference.shape, rule, flags);
  const auto of = [&](const dealii::FEValues<2>& values, const auto& value) {
    return tabulated(rule.size(), values.dofs_per_cell, [&](auto q, auto k) { return value(k, q); });
  };
  shape = of(shapes, [&](auto k, auto q) { return reference.shape.shape_value(k, rule.point(q)); });
  shape_at_centre = tabulated(1, unit_supports.size(), [&](auto, auto k) {
    return reference.shape.shape_value(k, {0.5, 0.5});
  });

  for (const Grid::cell_iterator& cell : grid.active_cell_iterators()) {
    Cell& own = cells.emplace_back();
    for (int entity = 0; entity < entities_per_cell; ++entity)
      own.entities[entity] = entities.of(cell, entity).first;
    // Turned round, a line's edge functions of even rank change sign, and its node functions of odd rank.
    const auto signs = [&](const std::vector<Mode>& modes, int parity) {
      return tabulated(modes.size(), 1, [&](auto k, auto) {
        return entities.of(cell, modes[k].entity).second && modes[k].rank % 2 == parity ? -1.0 : 1.0;
      });
    };
    own.edge_signs = signs(edge_modes, 0);
    own.node_signs = signs(node_modes, 1);
    for (dealii::FEValues<2>* values : {&edges, &nodes, &shapes}) values->reinit(cell);
    const auto& field = edges[dealii::FEValuesExtractors::Vector(0)];
    own.weights = tabulated(rule.size(), 1, [&](auto q, auto) { return std::abs(edges.JxW(q)); });
    for (Eigen::MatrixXd& component : own.components)
      component.resize(rule.size(), edges.dofs_per_cell + nodes.dofs_per_cell);
    const auto set = [&](unsigned q, unsigned k, double sign, dealii::Tensor<1, 2> along, double normal) {
      own.components[0](q, k) = sign * along[0];
      own.components[1](q, k) = sign * along[1];
      own.components[2](q, k) = sign * normal;
    };
    for (const unsigned k : edges.dof_indices())
      for (const unsigned q : edges.quadrature_point_indices())
        set(q, k, own.edge_signs[k], field.value(k, q), field.curl(k, q)[0]);
    for (const unsigned k : nodes.dof_indices())
      for (const unsigned q : nodes.quadrature_point_indices())
        set(q, edges.dofs_per_cell + k, own.node_signs[k], nodes.shape_grad(k, q), nodes.shape_value(k, q));
    own.shape_x = of(shapes, [&](auto k, auto q) { return shapes.shape_grad(k, q)[0]; });
    own.shape_z = of(shapes, [&](auto k, auto q) { return shapes.shape_grad(k, q)[1]; });
    for (const dealii::Point<2>& unit : unit_supports) own.supports.push_back(place_in(mesh, cell, unit));
    own.centre = place_in(mesh, cell, {0.5, 0.5});
  }
}

}  // namespace foucault::solid
