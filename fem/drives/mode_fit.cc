#include "foucault/fem/drives/mode_fit.h"

#include <cmath>

#include "foucault/support/dense/factorisations.h"

namespace foucault::drives {

Eigen::ArrayXd decay_rates(double slowest, double quickest) {
  constexpr double margin = 100;   // beyond it, all modes look alike but for a power series
  constexpr double per_neper = 5;  // a fit's error has up to three extremes in each
  const double from = std::log(slowest / margin);
  const double to = std::log(quickest * margin);
  const auto count = static_cast<Eigen::Index>(per_neper * (to - from));
  Eigen::ArrayXd rates(count + 6);
  rates << 1e-15 * slowest, 1e-4 * slowest, 1e-3 * slowest, Eigen::ArrayXd::LinSpaced(count, from, to).exp(),
      1e3 * quickest, 1e4 * quickest, 1e15 * quickest;
  return rates;
}

ModeFit fit_modes(std::span<const Complex> nodes, const Eigen::ArrayXd& rates, const Eigen::MatrixXd& targets,
                  double noise) {
  const Eigen::Index count = std::ssize(nodes);
  Eigen::MatrixXd modes(rates.size(), 2 * count);
  for (Eigen::Index j = 0; j < count; ++j) {
    const Eigen::ArrayXcd answers = rates / (nodes[j] + rates);
    modes.col(j) = answers.real();
    modes.col(count + j) = answers.imag();
  }
  // The last mode is the probe's own flux in air, which may dwarf all the others.
  Eigen::VectorXd importance = Eigen::VectorXd::Ones(rates.size());
  importance[rates.size() - 1] = 1e3;
  const auto [left, values, right] = singular_values(importance.asDiagonal() * modes);
  const Eigen::VectorXd inverses = values.array() / (values.array().square() + noise * noise);
  const Eigen::MatrixXd weights =
      times(right, inverses.asDiagonal() * transposed_times(importance.asDiagonal() * left, targets));
  return {weights.transpose(), (times(modes, weights) - targets).cwiseAbs().colwise().maxCoeff().transpose()};
}

RealRows real_then_imaginary(const ComplexRows& answers) {
  RealRows parts(2 * answers.rows(), answers.cols());
  parts << answers.real(), answers.imag();
  return parts;
}

}  // namespace foucault::drives
