#include "foucault/fem/solid/system/eddy_system.h"

#include "foucault/fem/core/memory_limit.h"
#include "foucault/support/dense/products.h"
#include "foucault/support/error.h"

namespace foucault::solid {

Factors factors_of(const Material& material, const Frequency& frequency) {
  return {1 / material.relative_permeability, frequency.s * mu0 * material.conductivity};
}

EddySystem::EddySystem(const WeakForm& form, const Assembler& assembler, Stage stage,
                       const Frequency& frequency)
    : form_(form),
      stage_(stage),
      frequency_(frequency),
      cholesky_(assembler.assemble(
                    form,
                    [&](const Prism& prism) {
                      const Factors factors = factors_of(prism.material(stage), frequency);
                      return Factors{factors.curls, std::abs(factors.values)};
                    },
                    form.space().free_unknowns(stage)),
                memory_for_one_solve()) {}

EddySystem::Solution EddySystem::solve(const Eigen::MatrixXcd& loads, const IsDone& is_done) const {
  constexpr int most_steps = 70;  // would gain 1e33 at the widest angle
  const Complex turn = std::polar(1.0, std::arg(frequency_.s));
  const Complex centre = (turn + 1.0) / 2.0;
  const Complex half_span = (turn - 1.0) / 2.0;
  // K + turn M is (K + M) - (1 - turn) M, and the recurrence gives K + M times each step for nothing.
  const Coefficients remainder = [&](const Prism& prism) {
    return Factors{0, (1.0 - turn) * std::abs(factors_of(prism.material(stage_), frequency_).values)};
  };
  Eigen::MatrixXcd residual = loads;
  Eigen::MatrixXcd guess = Eigen::MatrixXcd::Zero(loads.rows(), loads.cols());
  Eigen::MatrixXcd step = guess;
  Eigen::MatrixXcd loaded_step = guess;
  Solution solution{guess};
  Complex ratio = half_span / centre;
  Complex kept = 0;
  Complex added = 1.0 / centre;
  for (;; ++solution.steps) {
    cholesky_.solve(residual, guess);
    Eigen::VectorXcd diagonal(loads.cols());
    double error = 0;
    for (Eigen::Index k = 0; k < loads.cols(); ++k) {
      diagonal[k] = solution.fields.col(k).cwiseProduct(loads.col(k) + residual.col(k)).sum();
      error = std::max(error, residual.col(k).dot(guess.col(k)).real());
    }
    if (solution.steps > 0 && is_done(solution.steps, diagonal, error)) break;
    if (solution.steps == most_steps) throw Error("the iteration of the 3D system does not converge");
    for (Eigen::Index k = 0; k < loads.cols(); ++k) {  // by columns, which stay in the cache
      step.col(k) = kept * step.col(k) + added * guess.col(k);
      loaded_step.col(k) = kept * loaded_step.col(k) + added * residual.col(k);
      solution.fields.col(k) += step.col(k);
      residual.col(k) -= loaded_step.col(k);
    }
    form_.add_product(remainder, step, residual);
    const Complex next = 1.0 / (2.0 * centre / half_span - ratio);
    std::tie(kept, added, ratio) = std::tuple(next * ratio, 2.0 * next / half_span, next);
  }
  // With x near A⁻¹f and r = f - Ax, fᵀA⁻¹f = xᵀ(f + r) + rᵀA⁻¹r.
  solution.inverse_form = transposed_times(solution.fields, (loads + residual).eval()) +
                          transposed_times(residual, guess) / centre;
  solution.fields += guess / centre;
  return solution;
}

}  // namespace foucault::solid
