#pragma once

#include <string>
#include <utility>
#include <vector>

#include "foucault/inspection/reading/scenario_spec.h"
#include "foucault/inspection/scenario.h"

namespace foucault {

/// The numbers that vary among a family's cases.
struct OpenNumbers {
  std::vector<Range> ranges;
  std::vector<std::pair<std::string, Quantity>> derived;  ///< Expressions of the ranges, by their keys.

  /// Adds those of the keys, and tells each quantity where it finds its value. A parameter is added by the
  /// first key that uses it, so that it multiplies only the cases that it changes.
  void collect(const Keys& keys);
};

/// `check_extremes` at many values of the parameters, as their expressions cannot each go to an extreme
/// alone.
void check_over_parameters(const ScenarioSpec& spec, std::vector<CaseFamily> families);

/// The ranges and grids among the parameters that no key uses.
std::vector<std::string> unused_parameters(const Parameters& parameters, const Scenario& scenario);

}  // namespace foucault
