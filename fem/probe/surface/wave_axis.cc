#include "foucault/fem/probe/surface/wave_axis.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/dense/factorisations.h"

namespace foucault::probes {

namespace {

/// Orthonormal bases of the even and of the odd functions on mirrored nodes; else one of all functions. Most
/// sources then lack three quarters of the waves.
std::vector<Eigen::MatrixXd> parity_spaces(const Eigen::VectorXd& nodes) {
  const Eigen::MatrixXd same = Eigen::MatrixXd::Identity(nodes.size(), nodes.size());
  if (((nodes + nodes.reverse()).array().abs() > 1e-9 * nodes.array().abs()).any()) return {same};
  const Eigen::MatrixXd mirrored = same.colwise().reverse();
  return {(same + mirrored).leftCols((nodes.size() + 1) / 2).colwise().normalized(),
          (same - mirrored).leftCols(nodes.size() / 2) / std::numbers::sqrt2};
}

}  // namespace

// The singular values of the slopes keep twice the digits that the eigenvalues of their square would.
WaveAxis::WaveAxis(std::vector<double> breaks) : panels(std::move(breaks)) {
  const Eigen::VectorXd weights = panels.panel_weights();
  const Eigen::MatrixXd spread = panels.panel_values();
  const Eigen::MatrixXd derivative = panels.panel_slopes();
  const Eigen::VectorXd masses = spread.transpose() * weights;
  const Eigen::Index inner = masses.size() - 2;
  const Eigen::VectorXd scales = masses.segment(1, inner).cwiseSqrt().cwiseInverse();
  const Eigen::MatrixXd factor =
      weights.cwiseSqrt().asDiagonal() * derivative.middleCols(1, inner) * scales.asDiagonal();
  wavenumbers.resize(inner);
  values = Eigen::MatrixXd::Zero(masses.size(), inner);
  for (Eigen::Index first = 0;
       const Eigen::MatrixXd& space : parity_spaces(panels.nodes().segment(1, inner))) {
    const SingularValues parts = singular_values(times(factor, space));
    wavenumbers.segment(first, space.cols()) = parts.values;
    values.block(1, first, inner, space.cols()) = scales.asDiagonal() * times(space, parts.right);
    first += space.cols();
  }
  analysis = values.transpose() * masses.asDiagonal();
  slopes = masses.cwiseInverse().asDiagonal() *
           transposed_times(spread, (weights.asDiagonal() * times(derivative, values)).eval());
}

WaveAxis WaveAxis::radial(std::vector<double> breaks, int order) {
  WaveAxis axis{LobattoPanels(std::move(breaks))};
  const Eigen::VectorXd& radii = axis.panels.nodes();
  const Eigen::MatrixXd spread = axis.panels.panel_values();
  const Eigen::MatrixXd derivative = axis.panels.panel_slopes();
  const Eigen::VectorXd lengths = axis.panels.panel_weights();
  const Eigen::VectorXd areas = lengths.cwiseProduct(spread * radii);
  const Eigen::VectorXd masses = spread.transpose() * areas;
  const Eigen::Index inner = masses.size() - 2;
  const Eigen::VectorXd scales = masses.segment(1, inner).cwiseSqrt().cwiseInverse();
  Eigen::MatrixXd space = Eigen::MatrixXd::Zero(masses.size(), inner);
  space.middleRows(1, inner) = scales.asDiagonal();
  // The centre has no mass. Order 0 is level there, and all others are 0.
  if (order == 0) space.row(0) = -(derivative.row(0) * space).eval() / derivative(0, 0);
  Eigen::MatrixXd factor(areas.size() + inner, inner);
  factor << areas.cwiseSqrt().asDiagonal() * times(derivative, space),
      Eigen::MatrixXd((order * radii.segment(1, inner).cwiseInverse()).asDiagonal());
  const SingularValues parts = singular_values(factor);
  axis.wavenumbers = parts.values;
  axis.values = times(space, parts.right);
  axis.analysis = axis.values.transpose() * masses.asDiagonal();
  axis.slopes = (spread.transpose() * lengths).cwiseInverse().asDiagonal() *
                transposed_times(spread, (lengths.asDiagonal() * times(derivative, axis.values)).eval());
  return axis;
}

WaveAxis::WaveAxis(std::vector<double> breaks, int highest_order)
    : panels(std::move(breaks)), period_(panels.breaks().back() - panels.breaks().front()) {
  wavenumbers = Eigen::VectorXd::NullaryExpr(
      2 * highest_order + 1, [&](Eigen::Index wave) { return 2 * pi / period_ * std::ceil(wave / 2.0); });
  const auto waves_at = [&](double z) {
    Eigen::RowVectorXd row(waves());
    row[0] = 1 / std::sqrt(period_);
    const Complex step = std::polar(1.0, 2 * pi * z / period_);
    Complex phase = std::sqrt(2 / period_);
    for (Eigen::Index wave = 1; wave < waves(); wave += 2) {
      phase *= step;
      row.segment<2>(wave) << phase.real(), phase.imag();
    }
    return row;
  };
  values.resize(panels.nodes().size(), waves());
  for (Eigen::Index node = 0; node < values.rows(); ++node) values.row(node) = waves_at(panels.nodes()[node]);
  slopes = 0 * values;
  for (Eigen::Index wave = 1; wave < waves(); wave += 2) {
    slopes.col(wave) = -wavenumbers[wave] * values.col(wave + 1);
    slopes.col(wave + 1) = wavenumbers[wave] * values.col(wave);
  }
  analysis = values.transpose() * 0;
  constexpr double radians_per_rule = 24;
  for (Eigen::Index panel = 0; panel < panels.panels(); ++panel) {
    const std::vector<double> pieces =
        halved_panels(panels.breaks()[panel], panels.breaks()[panel + 1],
                      [&](double) { return radians_per_rule / (wavenumbers[waves() - 1] + 1 / period_); });
    for (const auto& [position, weight] : rule_on(pieces, 20))
      analysis.middleCols<LobattoPanels::degree + 1>(LobattoPanels::degree * panel).noalias() +=
          waves_at(position).transpose() * (weight * panels.stencil(position).weights.transpose());
  }
}

Eigen::MatrixXd WaveAxis::from_other(const WaveAxis& other, double offset) const {
  if (period_ > 0) {
    Eigen::MatrixXd turn = Eigen::MatrixXd::Identity(waves(), other.waves());
    for (Eigen::Index wave = 1; wave < std::min(waves(), other.waves()); wave += 2) {
      const double cosine = std::cos(wavenumbers[wave] * offset);
      const double sine = std::sin(wavenumbers[wave] * offset);
      turn.block<2, 2>(wave, wave) << cosine, sine, -sine, cosine;
    }
    return turn;
  }
  std::vector<double> breaks = panels.breaks();
  for (const double place : other.panels.breaks())
    breaks.push_back(std::clamp(place - offset, panels.breaks().front(), panels.breaks().back()));
  std::ranges::sort(breaks);
  constexpr int nodes = LobattoPanels::degree + 1;
  Eigen::MatrixXd overlaps = Eigen::MatrixXd::Zero(values.rows(), other.values.rows());
  for (const auto& [position, weight] : rule_on(breaks, nodes)) {
    const LobattoPanels::Stencil here = panels.stencil(position);
    const LobattoPanels::Stencil there = other.panels.stencil(position + offset);
    overlaps.block<nodes, nodes>(LobattoPanels::degree * here.panel, LobattoPanels::degree * there.panel) +=
        weight * here.weights * there.weights.transpose();
  }
  return transposed_times(values, times(overlaps, other.values));
}

std::vector<double> spread_breaks(double reach, const std::function<double(double)>& length) {
  constexpr double steps_per_panel = 12;
  std::vector<double> breaks{0};
  for (const double way : {-1, 1}) {
    std::vector<double> steps{0};
    while (steps.back() < reach) steps.push_back(steps.back() + length(way * steps.back()) / steps_per_panel);
    const double before = steps[steps.size() - 2];
    const double all = static_cast<double>(steps.size() - 2) + (reach - before) / (steps.back() - before);
    const int panels = std::ceil(all / steps_per_panel);
    for (int panel = 1; panel < panels; ++panel) {
      const double step = all * panel / panels;
      const auto whole = static_cast<std::size_t>(step);
      breaks.push_back(way * std::lerp(steps[whole], steps[whole + 1], step - std::floor(step)));
    }
    breaks.push_back(way * reach);
  }
  std::ranges::sort(breaks);
  return breaks;
}

}  // namespace foucault::probes
