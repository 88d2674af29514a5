#include "foucault/fem/probe/cores/core_order.h"

#include "foucault/fem/probe/cores/core_contrast.h"
#include "foucault/support/dense/factorisations.h"

namespace foucault::probes {
namespace {

AxisModes modes_of(const CoreGrid& grid, CoreDirection direction, int order) {
  const CoreAxis& axis = grid.axis(direction);
  Eigen::Index points = 0;
  for (const CoreSpan& span : axis.spans) points += span.points.size();
  const bool has_round_term = direction == radial && order > 0;
  Eigen::MatrixXd stiffness = Eigen::MatrixXd::Zero((has_round_term ? 2 : 1) * points, axis.size);
  Eigen::MatrixXd mass = Eigen::MatrixXd::Zero(points, axis.size);
  for (Eigen::Index first = 0; const CoreSpan& span : axis.spans) {
    const Eigen::VectorXd roots =
        (direction == radial ? span.weights.cwiseProduct(span.points).eval() : span.weights).cwiseSqrt();
    const Eigen::MatrixXd values = roots.asDiagonal() * span.on_rule.values;
    Eigen::MatrixXd slopes = roots.asDiagonal() * span.on_rule.slopes;
    if (direction == radial) {
      const Eigen::MatrixXd over_radius = span.points.cwiseInverse().asDiagonal() * values;
      if (has_round_term)
        stiffness.middleRows(points + first, roots.size())(Eigen::all, span.numbers) = order * over_radius;
      else
        slopes += over_radius;
    }
    stiffness.middleRows(first, roots.size())(Eigen::all, span.numbers) = slopes;
    mass.middleRows(first, roots.size())(Eigen::all, span.numbers) = values;
    first += roots.size();
  }
  return {stiffness, mass, grid.size() / 3};
}

}  // namespace

// Free space is the same at every level, so its form is inverted by the fast diagonalisation method. With G
// that inverse on the outline and C the contrast, the total field there is (1 + G C)⁻¹ times the drive.
CoreOrder::CoreOrder(const CoreGrid& grid, int order, Complex s)
    : grid_(grid),
      round_(order == 0 ? 2 * pi : pi),
      modes_{modes_of(grid, radial, order), modes_of(grid, axial, order)} {
  const auto& [across, up] = modes_;
  inverse_form_ =
      Eigen::ArrayXXd::NullaryExpr(across.mass.size(), up.mass.size(), [&](Eigen::Index i, Eigen::Index j) {
        return 1 / (round_ * (modes_[radial].stiffness[i] * modes_[axial].mass[j] +
                              modes_[radial].mass[i] * modes_[axial].stiffness[j]));
      });
  for (const CoreDirection direction : {radial, axial}) {
    outline_[direction].resize(std::ssize(grid.outline()), grid.axis(direction).size);
    for (Eigen::Index i = 0; const std::array<int, 2>& factors : grid.outline())
      outline_[direction].row(i++) = modes_[direction].shapes.row(factors[direction]);
  }
  outline_inverse_ = half_inverse(outline_[radial], outline_[axial]);
  const Eigen::MatrixXd inverse = times_transposed(outline_inverse_, outline_inverse_);
  // Hats and bubbles differ widely in their energies.
  const Eigen::VectorXd scales = inverse.diagonal().cwiseSqrt();
  const Eigen::MatrixXcd contrast =
      scales.asDiagonal() * (round_ * core_contrast(grid, order, s)) * scales.asDiagonal();
  const Eigen::VectorXd undo = scales.cwiseInverse();
  Eigen::MatrixXcd system = times(contrast, (undo.asDiagonal() * inverse * undo.asDiagonal()).eval());
  system.diagonal().array() += 1;
  response_ = undo.asDiagonal() * Lu<Complex>(std::move(system)).solve(contrast) * undo.asDiagonal();
  response_ *= (order == 0 ? -1 : 1) / mu0;
}

Eigen::MatrixXd CoreOrder::half_inverse(const Eigen::MatrixXd& across, const Eigen::MatrixXd& up) const {
  Eigen::MatrixXd half(across.rows(), inverse_form_.size());
  for (Eigen::Index j = 0; j < up.cols(); ++j)
    for (Eigen::Index i = 0; i < across.cols(); ++i)
      half.col(j * across.cols() + i) =
          std::sqrt(inverse_form_(i, j)) * across.col(i).cwiseProduct(up.col(j));
  return half;
}

Eigen::MatrixXd CoreOrder::field_of(const Eigen::VectorXd& sources) const {
  const Eigen::MatrixXd in_modes =
      mu0 * inverse_form_ *
      transposed_times(outline_[radial], (sources.asDiagonal() * outline_[axial]).eval()).array();
  return times(modes_[radial].shapes, times_transposed(in_modes, modes_[axial].shapes));
}

CoreOrder::Modes CoreOrder::modes_seen_from(std::span<const Meridian> lookouts, double faintest) const {
  if (lookouts.empty()) return {};
  std::array<Eigen::MatrixXd, 2> factors;
  for (const CoreDirection direction : {radial, axial}) {
    const CoreAxis& axis = grid_.axis(direction);
    Eigen::MatrixXd values = Eigen::MatrixXd::Zero(std::ssize(lookouts), axis.size);
    for (Eigen::Index i = 0; i < values.rows(); ++i) {
      const CoreSpan& span = axis.spans[axis.span_at(lookouts[i][direction])];
      // With this weight, the sum of the squares is about the flux that a mirror would send back.
      const double weight = direction == radial ? std::sqrt(mu0 * round_ * lookouts[i][radial]) : 1;
      values(i, span.numbers) = weight * span.at(Eigen::VectorXd::Constant(1, lookouts[i][direction])).values;
    }
    factors[direction] = times(values, modes_[direction].shapes);
  }
  const Eigen::MatrixXd seen =
      times_transposed(half_inverse(factors[radial], factors[axial]), outline_inverse_);
  const Eigen::MatrixXcd answers = times(response_, seen.transpose().eval());
  Eigen::MatrixXd parts(answers.rows(), 2 * answers.cols());
  parts << answers.real(), answers.imag();
  const SingularValues echoes = singular_values(times(seen, parts));
  const Eigen::Index kept = (echoes.values.array() > faintest).count();
  if (kept == 0) return {};
  return {times(parts, echoes.right.leftCols(kept)) * echoes.values.head(kept).cwiseInverse().asDiagonal(),
          transposed_times(seen, echoes.left.leftCols(kept))};
}

Eigen::MatrixXcd CoreOrder::response_of(const Modes& modes) const {
  if (modes.drives.size() == 0) return {};
  return times(times(response_, modes.drives).transpose().eval(), modes.drives);
}

}  // namespace foucault::probes
