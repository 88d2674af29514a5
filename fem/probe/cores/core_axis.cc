#include "foucault/fem/probe/cores/core_axis.h"

#include <algorithm>
#include <cmath>

#include "foucault/fem/probe/air/graded_rule.h"
#include "foucault/support/dense/factorisations.h"

namespace foucault::probes {
namespace {

/// Neighbouring rates differ by these factors. Outside the cores functions add no unknowns, and they must
/// give the field itself to 1e-4, not just its energy.
constexpr double inner_rate_step = 3.5;
constexpr double outer_rate_step = 2.2;
/// A combination of bubbles that is smaller than this is rounding.
constexpr double least_bubble = 3e-6;

}  // namespace

CoreSpan::CoreSpan(double start, double end, bool starts_on_axis, const Recipe& recipe)
    : from(start),
      to(end),
      has_first_hat(std::isfinite(start) && !starts_on_axis),
      has_last_hat(std::isfinite(end)),
      polynomials_(recipe.polynomials) {
  const double length = to - from;
  const bool is_endless = std::isinf(length);
  // n polynomials follow rates up to about n² / 3 by themselves.
  const double gentlest = is_endless ? recipe.gentlest : polynomials_ * polynomials_ / (3 * length);
  for (double rate = recipe.steepest; rate > gentlest;) {
    rates_.emplace_back(rate);
    rate /= is_endless ? outer_rate_step : inner_rate_step;
  }
  if (!is_endless && length > polynomials_ * recipe.skin)
    rates_.insert(rates_.end(), {Complex(1, 1) / recipe.skin, Complex(1, -1) / recipe.skin});

  const double reach = 25 / gentlest;
  const double first = std::isfinite(from) ? from : to - reach;
  const double last = std::isfinite(to) ? to : from + reach;
  rule =
      rule_on(halved_panels(first, last,
                            [&](double place) {
                              return std::min(3 / recipe.steepest + 1.1 * std::min(place - from, to - place),
                                              5 * length / (polynomials_ + 2));
                            }),
              10);
  points = Eigen::VectorXd::NullaryExpr(std::ssize(rule), [&](Eigen::Index i) { return rule[i].position; });
  weights = Eigen::VectorXd::NullaryExpr(std::ssize(rule), [&](Eigen::Index i) { return rule[i].weight; });

  const Eigen::MatrixXd raw = raw_at(points).values;
  const Eigen::MatrixXd bubbles = weights.cwiseSqrt().asDiagonal() * raw.rightCols(raw.cols() - hats());
  const Eigen::VectorXd scales = bubbles.colwise().norm().cwiseInverse();
  const SingularValues parts = singular_values(bubbles * scales.asDiagonal());
  const Eigen::Index kept = (parts.values.array() > least_bubble).count();
  from_raw_ = Eigen::MatrixXd::Identity(raw.cols(), hats() + kept);
  from_raw_.bottomRightCorner(bubbles.cols(), kept) =
      scales.asDiagonal() * parts.right.leftCols(kept) * parts.values.head(kept).cwiseInverse().asDiagonal();
  on_rule = at(points);
}

CoreSpan::Samples CoreSpan::raw_at(const Eigen::VectorXd& places) const {
  std::vector<std::pair<Eigen::ArrayXd, Eigen::ArrayXd>> functions;
  const double length = to - from;
  if (std::isinf(length)) {
    const double way = has_first_hat ? 1 : -1;
    const Eigen::ArrayXd away = way * (places.array() - (has_first_hat ? from : to));
    for (const Complex rate : rates_) {
      const Eigen::ArrayXd fade = (-rate.real() * away).max(-200).exp();
      functions.emplace_back(fade, -way * rate.real() * fade);
    }
    const auto hat = functions[functions.size() / 2];
    for (std::size_t i = functions.size() - 1; i > 0; --i)
      functions[i] = {functions[i].first - functions[i - 1].first,
                      functions[i].second - functions[i - 1].second};
    functions.front() = hat;
  } else {
    const Eigen::ArrayXd t = (places.array() - from) / length;
    const Eigen::ArrayXd one = Eigen::ArrayXd::Ones(t.size());
    if (has_first_hat) functions.emplace_back(1 - t, -one / length);
    functions.emplace_back(t, one / length);
    std::array<Eigen::ArrayXd, 2> legendre{one, 2 * t - 1};
    for (int n = 1; n <= polynomials_; ++n) {
      Eigen::ArrayXd next = ((2 * n + 1) * (2 * t - 1) * legendre[1] - n * legendre[0]) / (n + 1);
      functions.emplace_back(next - legendre[0], (4 * n + 2) / length * legendre[1]);
      legendre = {std::move(legendre[1]), std::move(next)};
    }
    for (const Complex rate : rates_)
      for (const double way : {1, -1}) {
        if (way > 0 && !has_first_hat) continue;
        const Complex at_start = rate.imag() < 0 ? Complex(0, 1) : 1;
        const Complex at_end = at_start * std::exp(-rate * length);
        auto& [values, slopes] = functions.emplace_back(t, t);
        for (Eigen::Index i = 0; i < t.size(); ++i) {
          const double away = way > 0 ? t[i] : 1 - t[i];
          const Complex fade = at_start * std::exp(-rate * length * away);
          values[i] = fade.real() - std::lerp(at_start.real(), at_end.real(), away);
          slopes[i] = way * ((at_start - at_end) / length - rate * fade).real();
        }
      }
  }
  Samples samples{{places.size(), std::ssize(functions)}, {places.size(), std::ssize(functions)}};
  for (Eigen::Index i = 0; const auto& [values, slopes] : functions) {
    samples.values.col(i) = values;
    samples.slopes.col(i++) = slopes;
  }
  return samples;
}

CoreSpan::Samples CoreSpan::at(const Eigen::VectorXd& places) const {
  const Samples raw = raw_at(places);
  return {times(raw.values, from_raw_), times(raw.slopes, from_raw_)};
}

void CoreAxis::add(CoreSpan span) {
  if (span.has_first_hat) span.numbers.push_back(spans.back().numbers[spans.back().hats() - 1]);
  while (std::ssize(span.numbers) < span.on_rule.values.cols()) span.numbers.push_back(size++);
  spans.push_back(std::move(span));
}

std::size_t CoreAxis::span_at(double place) const {
  return std::ranges::lower_bound(spans, place, {}, &CoreSpan::to) - spans.begin();
}

// The rates span six decades. Against the sum of both forms, each end of that range loses only half its
// digits.
AxisModes::AxisModes(const Eigen::MatrixXd& stiffness_factor, const Eigen::MatrixXd& mass_factor,
                     double size) {
  const Eigen::MatrixXd masses = transposed_times(mass_factor, mass_factor) / (size * size);
  const Eigen::MatrixXd both = transposed_times(stiffness_factor, stiffness_factor) + masses;
  const Eigen::VectorXd scales = both.diagonal().cwiseSqrt().cwiseInverse();
  const SymmetricEigenpairs sum = symmetric_eigenpairs(scales.asDiagonal() * both * scales.asDiagonal());
  const Eigen::MatrixXd whitening =
      scales.asDiagonal() * sum.vectors * sum.values.cwiseSqrt().cwiseInverse().asDiagonal();
  shapes =
      times(whitening, symmetric_eigenpairs(transposed_times(whitening, times(masses, whitening))).vectors);
  stiffness = times(stiffness_factor, shapes).colwise().squaredNorm().transpose();
  mass = times(mass_factor, shapes).colwise().squaredNorm().transpose();
}

}  // namespace foucault::probes
