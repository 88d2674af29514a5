#include "foucault/inverse/fit/posterior.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "foucault/inverse/fit/mixture.h"
#include "foucault/inverse/fit/observations.h"
#include "foucault/support/dense/factorisations.h"
#include "foucault/support/error.h"

namespace foucault::fit {
namespace {

/// The priors of sizes have Student's tails, as a simulation or a bad cable may lie anywhere.
constexpr double tail_freedom = 4;

constexpr double prior_of_smooth_error = 0.1;
/// What the probe's known errors leave of a careful measurement is some tenths of a per cent.
constexpr double usual_smooth_error = 0.002;
constexpr double log_spread_of_smooth_error = 1.5;
constexpr std::array smooth_error_sizes{1e-4, 2.2e-4, 5e-4, 1e-3, 2.2e-3, 5e-3, 0.01, 0.022, 0.05, 0.1};

/// A factor on a prior's standard deviation, and the odds of that against a factor of 1.
struct Widening {
  double factor;
  double odds;
};
/// Of one family: a miscounted winding, a forgotten wear face, an amplifier. The odds fall as 1/factor².
constexpr std::array blunders{Widening{5, 0.02}, Widening{25, 8e-4}, Widening{125, 3e-5}};
/// Of all families: a probe that was made more or less carefully than most.
constexpr std::array workmanships{Widening{0.4, 0.125}, Widening{1, 1}, Widening{2.5, 0.125}};

/// An account that is e to this power less likely than the best changes no interval.
constexpr double negligible_log_odds = 8;
/// The prior of a held parameter.
constexpr double no_spread = 1e-9;

double log_student(double standard_value) {
  return -(tail_freedom + 1) / 2 * std::log1p(standard_value * standard_value / tail_freedom);
}

/// A kind of smooth error in its principal axes.
struct Modes {
  Eigen::ArrayXd strengths;
  Matrix seen;  ///< The slopes and the residual along each axis, times the root of its strength.
};

Modes modes_of(const Matrix& process, const Matrix& slopes_and_residual) {
  const bool is_wide = process.cols() > process.rows();
  const Matrix tall = is_wide ? Matrix(process.transpose()) : process;
  const SymmetricEigenpairs axes = symmetric_eigenpairs(Matrix(tall.transpose() * tall));
  const Vector strengths = axes.values.cwiseMax(0);
  const Matrix scaled_axes =
      is_wide ? Matrix(axes.vectors * strengths.cwiseSqrt().asDiagonal()) : Matrix(process * axes.vectors);
  return {strengths, scaled_axes.transpose() * slopes_and_residual};
}

/// One account of the readings' errors. Its matrices are those of the normal equations, bordered by their
/// right-hand side and the sum of squares, so that one Cholesky factor gives the evidence and the step.
struct Account {
  double noise = 0;
  double smooth_error = 0;
  Matrix of_data;
  double log_weight_of_data = 0;  ///< The account's prior, and the determinant of its covariance.
  Matrix factor;
  double log_weight = -infinity;
};

class Evidence {
 public:
  explicit Evidence(const LinearProblem& problem)
      : problem_(problem),
        size_(problem.slopes.cols()),
        // About the standard error of the noise's logarithm, so that the grid resolves its posterior.
        noise_step_(std::min(0.5, 1.2 / std::sqrt(std::max(problem.count, 1.0)))) {
    Matrix rows(problem.slopes.rows(), size_ + 1), known(problem.known_residual.size(), size_ + 1);
    rows << problem.slopes, problem.residual;
    if (known.rows() > 0) known << problem.known_slopes, problem.known_residual;
    white_ = rows.transpose() * rows;
    known_ = known.transpose() * known;
    for (const Matrix& process : problem.processes)
      if (process.cols() > 0) modes_.push_back(modes_of(process, rows));
  }

  /// Gives the account its factor and weight under priors of these standard deviations.
  void weigh(Account& account, const Vector& spreads) const {
    Matrix& normal = account.factor = account.of_data;
    normal(size_, size_) += 1;  // keeps the last pivot positive where the fit is exact
    for (Eigen::Index i = 0; i < size_; ++i) {
      const Parameter& parameter = problem_.parameters[i];
      const double precision = 1 / std::pow(parameter.is_held ? no_spread : spreads[i], 2);
      const double away = parameter.is_held ? 0 : parameter.from_prior;
      normal(i, i) = normal(i, i) * (1 + 1e-14) + precision;
      normal(size_, i) -= precision * away;
      normal(size_, size_) += precision * away * away;
    }
    const Eigen::LLT<Eigen::Ref<Matrix>> in_place(normal);
    account.log_weight = in_place.info() != Eigen::Success
                             ? -infinity
                             : account.log_weight_of_data - std::pow(normal(size_, size_), 2) / 2 -
                                   (normal.diagonal().head(size_).array() * spreads.array()).log().sum();
  }

  /// The accounts whose log weight is within `margin` of the best one's, that one first. With no
  /// `smooth_errors`, those of noise alone.
  [[nodiscard]] std::vector<Account> accounts(const Vector& spreads, double margin,
                                              bool smooth_errors = true) const {
    std::vector<Account> all;
    const int noise_alone =
        walk_noise(nullptr, 0, std::log(1 - prior_of_smooth_error), 0, spreads, margin, all);
    const auto log_prior = [](double size) {
      return log_student(std::log(size / usual_smooth_error) / log_spread_of_smooth_error);
    };
    double total = 0;
    for (const double size : smooth_error_sizes) total += std::exp(log_prior(size)) * modes_.size();
    for (const Modes& modes : std::span(modes_).first(smooth_errors ? modes_.size() : 0)) {
      int start = noise_alone;
      for (const double size : smooth_error_sizes)
        start = walk_noise(&modes, size, log_prior(size) + std::log(prior_of_smooth_error / total), start,
                           spreads, margin, all);
    }
    std::ranges::stable_sort(all, std::greater(), &Account::log_weight);
    if (!std::isfinite(all.front().log_weight)) throw Error("the probe's errors could not be fitted");
    const double least = all.front().log_weight - margin;
    std::erase_if(all, [&](const Account& account) { return account.log_weight < least; });
    return all;
  }

 private:
  [[nodiscard]] Account account_of(const Modes* modes, double size, double noise) const {
    Account account{noise, size, white_,
                    log_student(std::log(noise / problem_.usual_noise) / problem_.log_spread_of_noise) -
                        problem_.count * std::log(noise)};
    if (modes != nullptr) {
      const double ratio = std::pow(size / noise, 2);
      const Eigen::ArrayXd gains = 1 + ratio * modes->strengths;
      const Matrix explained = (ratio / gains).sqrt().matrix().asDiagonal() * modes->seen;
      account.of_data.selfadjointView<Eigen::Lower>().rankUpdate(explained.transpose(), -1);
      account.log_weight_of_data -= gains.log().sum() / 2;
    }
    account.of_data = account.of_data / (noise * noise) + known_;
    return account;
  }

  /// Steps through sizes of the noise, both ways from `start`, until they grow unlikely. Returns the best.
  int walk_noise(const Modes* modes, double size, double log_prior, int start, const Vector& spreads,
                 double margin, std::vector<Account>& all) const {
    const int lowest = static_cast<int>(std::ceil(std::log(problem_.least_noise) / noise_step_));
    double best_so_far = -infinity, highest = -infinity;
    for (const Account& account : all) best_so_far = std::max(best_so_far, account.log_weight);
    int best = start = std::max(start, lowest);
    for (const int way : {1, -1})
      for (int step = way > 0 ? start : start - 1; step >= lowest && step * noise_step_ < 30; step += way) {
        Account account = account_of(modes, size, std::exp(step * noise_step_));
        account.log_weight_of_data += log_prior;
        weigh(account, spreads);
        const double weight = account.log_weight;
        const bool is_notable = weight >= best_so_far - margin && std::isfinite(weight);
        if (is_notable || all.empty()) all.push_back(std::move(account));
        best_so_far = std::max(best_so_far, weight);
        if (weight > highest) {
          highest = weight;
          best = step;
        } else if (!is_notable && (way < 0 || std::isfinite(weight))) {
          break;
        }
      }
    return best;
  }

  const LinearProblem& problem_;
  Eigen::Index size_;
  double noise_step_;
  Matrix white_;
  Matrix known_;
  std::vector<Modes> modes_;
};

/// The standard deviations with each family's widened by its factor.
Vector spreads_of(const std::vector<Parameter>& parameters, const Vector& factors) {
  Vector spreads(parameters.size());
  for (Eigen::Index i = 0; i < spreads.size(); ++i) {
    const std::optional<std::size_t>& family = parameters[i].family;
    spreads[i] = family ? factors[*family] : 1;
  }
  return spreads;
}

/// Calls `visit(factors, odds)` for each workmanship, with a blunder in none, one or two of the families.
template <class Visit>
void for_each_widening(const std::vector<std::size_t>& families, const Visit& visit) {
  const auto with = [](Vector factors, std::size_t family, const Widening& blunder) {
    factors[family] *= blunder.factor;
    return factors;
  };
  for (const Widening& workmanship : workmanships) {
    const Vector usual = Vector::Constant(families.back() + 1, workmanship.factor);
    visit(usual, workmanship.odds);
    for (auto first = families.begin(); first != families.end(); ++first)
      for (const Widening& blunder : blunders) {
        const Vector once = with(usual, *first, blunder);
        visit(once, workmanship.odds * blunder.odds);
        if (workmanship.factor != 1) continue;
        for (auto second = families.begin(); second != first; ++second)
          for (const Widening& other : blunders) visit(with(once, *second, other), blunder.odds * other.odds);
      }
  }
}

/// Each family's mean factor given the data, over its mean beforehand. Where the data call for a blunder and
/// cannot say whose it is, all suspects are thus widened, and the intervals span them.
Vector widened_spreads(const LinearProblem& problem, const Evidence& evidence) {
  std::vector<std::size_t> families;
  for (const Parameter& parameter : problem.parameters)
    if (parameter.family) families.push_back(*parameter.family);
  if (families.empty()) return Vector::Ones(problem.slopes.cols());
  std::ranges::sort(families);
  families.erase(std::unique(families.begin(), families.end()), families.end());

  // Under narrow priors, a blunder would pass for a smooth error.
  const Vector wide = Vector::Constant(families.back() + 1, blunders[0].factor);
  Account account = evidence.accounts(spreads_of(problem.parameters, wide), 0).front();
  std::vector<std::pair<double, Vector>> weighed;
  Vector before = Vector::Zero(wide.size()), after = before;
  double total_before = 0, total_after = 0, highest = -infinity;
  for_each_widening(families, [&](const Vector& factors, double odds) {
    evidence.weigh(account, spreads_of(problem.parameters, factors));
    highest = std::max(highest, weighed.emplace_back(account.log_weight + std::log(odds), factors).first);
    before += odds * factors;
    total_before += odds;
  });
  for (const auto& [log_weight, factors] : weighed) {
    after += std::exp(log_weight - highest) * factors;
    total_after += std::exp(log_weight - highest);
  }
  return spreads_of(problem.parameters, (after / total_after).cwiseQuotient(before / total_before));
}

/// The accounts' normal posteriors, a column each.
struct Components {
  Vector weights;
  Matrix steps;
  Matrix deviations;

  explicit Components(const std::vector<Account>& accounts)
      : weights(accounts.size()),
        steps(accounts[0].factor.rows() - 1, weights.size()),
        deviations(steps.rows(), steps.cols()) {
    const Eigen::Index size = steps.rows();
    for (Eigen::Index i = 0; i < weights.size(); ++i) {
      const Matrix& factor = accounts[i].factor;
      Matrix inverse = Matrix::Identity(size, size);
      factor.topLeftCorner(size, size).triangularView<Eigen::Lower>().solveInPlace(inverse);
      weights[i] = std::exp(accounts[i].log_weight - accounts[0].log_weight);
      steps.col(i) = (factor.row(size).head(size) * inverse).transpose();
      deviations.col(i) = inverse.colwise().norm();
    }
    weights /= weights.sum();
  }
};

}  // namespace

Posterior posterior_of(const LinearProblem& problem) {
  const Evidence evidence(problem);
  const Vector spreads = widened_spreads(problem, evidence);
  const std::vector<Account> accounts = evidence.accounts(spreads, negligible_log_odds);
  const Components all(accounts), of_noise(evidence.accounts(spreads, negligible_log_odds, false));
  const Vector plain_step = of_noise.steps * of_noise.weights;
  const Eigen::Index size = problem.slopes.cols();
  const Matrix best = accounts[0].factor.topLeftCorner(size, size).triangularView<Eigen::Lower>();
  Posterior posterior{Vector::Zero(size), Vector(size), best * best.transpose()};
  for (Eigen::Index i = 0; i < all.weights.size(); ++i) {
    const double smooth_error = accounts[i].smooth_error;
    posterior.step +=
        all.weights[i] * (smooth_error > faint_smooth_error ? Vector(all.steps.col(i)) : plain_step);
    posterior.noise += all.weights[i] * accounts[i].noise;
    posterior.smooth_error += all.weights[i] * smooth_error;
  }
  std::vector<WeightedNormal> mixture(accounts.size());
  for (Eigen::Index k = 0; k < size; ++k) {
    for (Eigen::Index i = 0; i < all.weights.size(); ++i)
      mixture[i] = {all.weights[i], all.steps(k, i) - posterior.step[k], all.deviations(k, i)};
    posterior.half_widths[k] = half_width_of(mixture);
  }
  return posterior;
}

}  // namespace foucault::fit
