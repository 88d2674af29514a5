#pragma once

#include "foucault/inspection/reading/scenario_spec.h"
#include "foucault/inspection/scenario.h"

namespace foucault {

struct Scenario::Content {
  std::string source;
  ScenarioSpec spec;                 ///< With its defaults filled in, and at least one case.
  std::vector<CaseFamily> families;  ///< One for each of its cases.
  /// For each family, the numbers that expressions give, by their keys.
  std::vector<std::vector<std::pair<std::string, Quantity>>> derived;
  Setup middle_setup;
  std::map<std::string, double> probe_numbers;
  std::optional<FitPlan> fit_plan;

  static const Content& of(const Scenario& scenario) { return *scenario.content_; }
};

/// The index of the case of that name, if it is one of this family.
std::optional<std::size_t> case_in_family(const CaseFamily& family, std::string_view name);

}  // namespace foucault
