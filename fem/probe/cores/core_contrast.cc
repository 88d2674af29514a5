#include "foucault/fem/probe/cores/core_contrast.h"

#include <map>

#include "foucault/support/dense/factorisations.h"

namespace foucault::probes {
namespace {

enum CoreField { potential, t_radial, t_axial };
/// A field, and the numbers of its two factors.
using CoreUnknown = std::array<int, 3>;

/// The first `kept` unknowns' matrix, once the others are solved for.
Eigen::MatrixXcd condensed(Eigen::MatrixXcd matrix, Eigen::Index kept) {
  const Eigen::Index rest = matrix.rows() - kept;
  if (rest == 0) return matrix;
  Eigen::VectorXd scales = matrix.diagonal().cwiseAbs().cwiseSqrt().cwiseInverse();
  scales.head(kept).setOnes();
  matrix = scales.asDiagonal() * matrix * scales.asDiagonal();
  return matrix.topLeftCorner(kept, kept) -
         times(matrix.topRightCorner(kept, rest),
               Lu<Complex>(matrix.bottomRightCorner(rest, rest)).solve(matrix.bottomLeftCorner(rest, kept)));
}

/// One cell's weak form: a weighted sum of squares of quantities, each a sum of products of two factors.
class CellForm {
 public:
  CellForm(const CoreSpan& across, const CoreSpan& up, bool has_currents) : spans_{&across, &up} {
    for (const CoreField field : {potential, t_radial, t_axial}) {
      firsts_[field] = std::ssize(unknowns);
      if (field != potential && !has_currents) continue;
      // Along its own direction T is made of slopes, and those of two hats are alike.
      for (std::size_t i = field == t_radial ? across.hats() - 1 : 0; i < across.numbers.size(); ++i)
        for (std::size_t j = field == t_axial ? up.hats() - 1 : 0; j < up.numbers.size(); ++j)
          unknowns.push_back({field, across.numbers[i], up.numbers[j]});
    }
    matrix.setZero(std::ssize(unknowns), std::ssize(unknowns));
  }

  /// The factors are over (point of the span's rule, function).
  struct Product {
    CoreField field;
    Eigen::MatrixXd across;
    Eigen::MatrixXd up;
  };

  void add_square(Complex weight, const std::vector<Product>& quantity) {
    const Eigen::VectorXd radial_weights = spans_[radial]->weights.cwiseProduct(spans_[radial]->points);
    for (const Product& row : quantity)
      for (const Product& column : quantity) {
        const Eigen::MatrixXd across =
            transposed_times(row.across, (radial_weights.asDiagonal() * column.across).eval());
        const Eigen::MatrixXd up =
            transposed_times(row.up, (spans_[axial]->weights.asDiagonal() * column.up).eval());
        for (Eigen::Index j = 0; j < across.cols(); ++j)
          for (Eigen::Index i = 0; i < across.rows(); ++i)
            matrix.block(firsts_[row.field] + i * up.rows(), firsts_[column.field] + j * up.cols(), up.rows(),
                         up.cols()) += weight * across(i, j) * up;
      }
  }

  std::vector<CoreUnknown> unknowns;
  Eigen::MatrixXcd matrix;

 private:
  std::array<const CoreSpan*, 2> spans_;
  std::array<Eigen::Index, 3> firsts_{};
};

CellForm cell_form(const CoreSpan& across, const CoreSpan& up, const Material& material, int order,
                   Complex s) {
  const auto& [u, du] = across.on_rule;
  const auto& [v, dv] = up.on_rule;
  const Eigen::VectorXd inverse_radius = across.points.cwiseInverse();
  const Eigen::MatrixXd u_over_r = inverse_radius.asDiagonal() * u;
  const double permeability = material.relative_permeability;
  const Complex eddy = s * mu0 * material.conductivity;
  CellForm form(across, up, order > 0 && material.conductivity > 0);
  if (order == 0) {
    form.add_square(1 / permeability, {{potential, du + u_over_r, v}});
    form.add_square(1 / permeability, {{potential, u, dv}});
    form.add_square(eddy, {{potential, u, v}});
    return form;
  }
  std::vector<CellForm::Product> h_radial{{potential, -du, v}};
  std::vector<CellForm::Product> h_axial{{potential, -u, dv}};
  if (material.conductivity > 0) {
    const Eigen::MatrixXd p = du.rightCols(du.cols() - across.hats() + 1);
    const Eigen::MatrixXd q = dv.rightCols(dv.cols() - up.hats() + 1);
    h_radial.push_back({t_radial, p, v});
    h_axial.push_back({t_axial, u, q});
    form.add_square(1.0 * order * order / eddy, {{t_radial, inverse_radius.asDiagonal() * p, v}});
    form.add_square(1.0 * order * order / eddy, {{t_axial, u_over_r, q}});
    form.add_square(1.0 / eddy, {{t_radial, p, dv}, {t_axial, -du, q}});
  }
  form.add_square(permeability, h_radial);
  form.add_square(permeability, h_axial);
  form.add_square(permeability * order * order, {{potential, u_over_r, v}});
  return form;
}

/// A cell's unknowns that its neighbours share, and then those that are its own. T along a face of the
/// conductor is 0, and in neither list.
std::array<std::vector<int>, 2> shared_and_own(const CoreGrid& grid, std::array<std::size_t, 2> cell,
                                               const std::vector<CoreUnknown>& unknowns) {
  std::array<std::vector<int>, 2> lists;
  for (int k = 0; const CoreUnknown& unknown : unknowns) {
    bool is_shared = false;
    bool is_zero = false;
    for (const CoreDirection direction : {radial, axial}) {
      const CoreSpan& span = grid.axis(direction).spans[cell[direction]];
      const int hat = std::ranges::find(span.numbers, unknown[1 + direction]) - span.numbers.begin();
      if (hat >= span.hats() || unknown[0] == (direction == radial ? t_radial : t_axial)) continue;
      std::array beyond = cell;
      beyond[direction] += hat == span.hats() - 1 ? 1 : -1;
      is_shared = true;
      is_zero = unknown[0] != potential &&
                grid.material(beyond[radial], beyond[axial]).value_or(Material{}).conductivity == 0;
    }
    if (!is_zero) lists[is_shared ? 0 : 1].push_back(k);
    ++k;
  }
  return lists;
}

Eigen::MatrixXcd outline_form(const CoreGrid& grid, int order, Complex s, bool as_air) {
  std::map<CoreUnknown, int> numbers;
  for (const auto& [across, up] : grid.outline())
    numbers.emplace(CoreUnknown{potential, across, up}, numbers.size());
  Eigen::MatrixXcd all;
  for (std::size_t i = 0; i < grid.axis(radial).spans.size(); ++i)
    for (std::size_t j = 0; j < grid.axis(axial).spans.size(); ++j) {
      const std::optional<Material> material = grid.material(i, j);
      if (!material) continue;
      const CellForm form = cell_form(grid.axis(radial).spans[i], grid.axis(axial).spans[j],
                                      as_air ? Material{} : *material, order, s);
      auto [used, own] = shared_and_own(grid, {i, j}, form.unknowns);
      std::vector<int> places;
      for (const int k : used)
        places.push_back(numbers.emplace(form.unknowns[k], numbers.size()).first->second);
      used.insert(used.end(), own.begin(), own.end());
      all.conservativeResizeLike(Eigen::MatrixXcd::Zero(std::ssize(numbers), std::ssize(numbers)));
      all(places, places) += condensed(form.matrix(used, used), std::ssize(places));
    }
  return condensed(std::move(all), std::ssize(grid.outline()));
}

}  // namespace

Eigen::MatrixXcd core_contrast(const CoreGrid& grid, int order, Complex s) {
  return outline_form(grid, order, s, false) - outline_form(grid, order, s, true);
}

}  // namespace foucault::probes
