// The plate solver never assembles a three-dimensional matrix. Here deal.II does, on the same cells.

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/dofs/dof_handler.h>
#include <deal.II/dofs/dof_tools.h>
#include <deal.II/fe/fe_nedelec.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/tria.h>

#include <algorithm>

#include "foucault/fem/plate/system/medium.h"
#include "foucault/fem/plate/system/plate_inverse.h"
#include "foucault/fem/plate/system/slot_system.h"
#include "harness.h"
#include "plates.h"

using namespace foucault;
using namespace foucault::plate;
using namespace foucault::testing;

namespace {

constexpr double nedelec_hz = 2000;

/// Beside such a material the outside air is an ideal magnet, which is the natural boundary of the elements.
Material walled_in(double conductivity, double permeability) {
  return {conductivity * 1e9, permeability * 1e-9};
}

/// The line integral of A along the edge of the cell (1, 1, 1) at its lowest depth and across, which also
/// carries the current that drives A.
Complex by_deal_ii(const SlotLayout& layout) {
  std::vector<std::vector<double>> steps(3);
  dealii::Point<3> far_corner;
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 1; i < layout.breaks[axis].size(); ++i)
      steps[axis].push_back(layout.breaks[axis][i].position - layout.breaks[axis][i - 1].position);
    far_corner[axis] = layout.breaks[axis].back().position;
  }
  dealii::Triangulation<3> grid;
  dealii::GridGenerator::subdivided_hyper_rectangle(grid, steps, {}, far_corner, true);
  static const dealii::FE_Nedelec<3> element(1);
  dealii::DoFHandler<3> dofs(grid);
  dofs.distribute_dofs(element);
  dealii::FEValues<3> values(element, dealii::QGauss<3>(3),
                             dealii::update_values | dealii::update_gradients | dealii::update_JxW_values);
  dealii::FEValues<3> edge(element, dealii::Quadrature<3>(dealii::Point<3>(0.5, 0, 0)),
                           dealii::update_values);
  const dealii::FEValuesExtractors::Vector field(0);

  Eigen::MatrixXcd matrix = Eigen::MatrixXcd::Zero(dofs.n_dofs(), dofs.n_dofs());
  Eigen::VectorXcd load = Eigen::VectorXcd::Zero(dofs.n_dofs());
  std::vector<dealii::types::global_dof_index> numbers(element.n_dofs_per_cell());
  for (const auto& cell : dofs.active_cell_iterators()) {
    Triple segments{};
    for (int axis = 0; axis < 3; ++axis)
      while (layout.breaks[axis][segments[axis] + 1].position < cell->center()[axis]) ++segments[axis];
    Material material = layout.hosts[segments[down]];
    for (const SlotLayout::Box& box : layout.boxes)
      if (box.segments == segments)
        material = {std::max(box.fill.conductivity, 1e-7 * material.conductivity),
                    box.fill.relative_permeability};
    const Medium medium(material, nedelec_hz);
    values.reinit(cell);
    edge.reinit(cell);
    cell->get_dof_indices(numbers);
    for (const unsigned i : values.dof_indices()) {
      if (segments == Triple{1, 1, 1}) load[numbers[i]] = steps[along][1] * edge[field].value(i, 0)[along];
      for (const unsigned j : values.dof_indices())
        for (const unsigned q : values.quadrature_point_indices())
          matrix(numbers[i], numbers[j]) +=
              values.JxW(q) * (medium.reluctivity * (values[field].curl(i, q) * values[field].curl(j, q)) +
                               medium.eddy * (values[field].value(i, q) * values[field].value(j, q)));
    }
  }
  for (const auto wall : dealii::DoFTools::extract_boundary_dofs(dofs, {}, {0, 4}))
    matrix(wall, wall) *= 1e30;
  return load.dot(Lu<Complex>(std::move(matrix)).solve(load).col(0));
}

Complex by_plate_solver(const SlotLayout& layout) {
  GridRecipe recipe;
  for (int axis = 0; axis < 3; ++axis)
    recipe[axis].assign(layout.breaks[axis].size() - 1, {.polynomials = 2});
  const SlotGrid grid(layout, recipe, {});
  const SlotLayout::Box cell{{1, 1, 1}};
  Eigen::VectorXcd load = Eigen::VectorXcd::Zero(grid.unknowns().size());
  load[grid.number(grid.on_axes(cell, {along, {0, 0, 0}}))] = std::sqrt(grid.piece(cell, along).length) *
                                                              grid.piece(cell, down).scale[continuous][0] *
                                                              grid.piece(cell, across).scale[continuous][0];
  return load.dot(
      SlotSystem(grid, nedelec_hz).solve(times(plate_inverse(grid, nedelec_hz), load)).total.col(0));
}

}  // namespace

TEST_CASE("the condensed system gives the answer of deal.II's assembled Nédélec elements") {
  const Material fill = GENERATE(walled_in(0, 1), walled_in(6e7, 4));
  SlotLayout layout{.hosts = {walled_in(3e7, 1), walled_in(1e7, 1), walled_in(5e6, 30)}};
  layout.breaks = {{{{0}, {4 * mm}, {7 * mm}, {13 * mm}},
                    {{0}, {1 * mm}, {3 * mm}, {4 * mm}},
                    {{0}, {5 * mm}, {5.4 * mm}, {9 * mm}}}};
  layout.boxes = {{{1, 1, 1}, fill}, {{1, 2, 1}, fill}};
  const Complex flawed = by_deal_ii(layout);
  CHECK(relative_gap(by_plate_solver(layout), flawed) < 1e-5);
  layout.boxes.pop_back();
  CHECK(relative_gap(by_plate_solver(layout), flawed) > 1e-3);
}

TEST_CASE("a spoiled solution trips the residual check") {
  const Eigen::MatrixXcd right_sides = Eigen::MatrixXcd::Ones(4, 2);
  Eigen::MatrixXcd residuals = 1e-12 * right_sides;
  CHECK_NOTHROW(check_residuals(residuals, right_sides, 1e-8));
  residuals(2, 1) = GENERATE(1e-6, not_a_number);
  CHECK(mentions(failure_of([&] { check_residuals(residuals, right_sides, 1e-8); }), "residual"));
}
