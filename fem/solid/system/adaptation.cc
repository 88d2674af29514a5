#include "foucault/fem/solid/system/adaptation.h"

namespace foucault::solid {
namespace {

/// The share of the signal's energy that the missing functions may have. It is reckoned for each by itself,
/// and so lies about ten times above the error.
double neglected_at(int level, double tolerance) {
  constexpr double at_level_1 = 4;
  constexpr double gain_per_level = 5;
  // With fewer functions than this allows, a solve is too far off to learn from.
  constexpr double loosest = 0.04;
  return at_level_1 * std::min(tolerance, loosest) * std::pow(gain_per_level, 1 - level);
}

/// A level that merely shed the idle functions of the last would agree with it, and prove nothing.
constexpr double least_growth = 1.15;

/// A solve that comes this near to its level is not repeated. It holds more functions than the repeat would,
/// and level 0 only serves as a check.
double slack_at(int level) { return level == 0 ? 3 : 2; }

}  // namespace

Adaptation::Adaptation(const Discretisation& on, Scattering& scattering, Goals goals, double tolerance)
    : scattering_(scattering),
      goals_(std::move(goals)),
      tolerance_(tolerance),
      selection_(on.space, on.gauge, on.form),
      couplings_(scattering.couplings(selection_)) {}

const Couplings& Adaptation::solve(int level) {
  while (level_ < level) solve_next_level();
  return couplings_;
}

void Adaptation::solve_next_level() {
  const double neglected = neglected_at(++level_, tolerance_);
  const int at_least = level_ > 0 ? static_cast<int>(least_growth * selection_.size()) : 0;
  if (!has_learnt_) scattering_.teach(selection_, goals_);
  do {
    const bool is_whole = selection_.choose(neglected, at_least);
    couplings_ = scattering_.couplings(selection_);
    has_learnt_ = !is_whole;
    if (is_whole) return;
    scattering_.teach(selection_, goals_);
  } while (selection_.missing() > slack_at(level_) * neglected);
}

}  // namespace foucault::solid
