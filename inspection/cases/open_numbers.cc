#include "foucault/inspection/cases/open_numbers.h"

#include <algorithm>

#include "foucault/inspection/keys/formula.h"
#include "foucault/inspection/reading/scenario_checks.h"

namespace foucault {
namespace {

/// Each check builds every defect at its extremes, and this many take a few milliseconds.
constexpr std::size_t most_parameter_checks = 128;

std::string key_of(const Parameter& parameter) { return "parameters." + parameter.name; }

Range range_of(const QuantityKey& key, const Quantity& quantity) {
  Range range{key.name,
              quantity.in_own_unit(quantity.min),
              quantity.in_own_unit(quantity.max),
              quantity.logarithmic,
              quantity.grid,
              key.bounds,
              key.meaning};
  for (double& value : range.grid) value = quantity.in_own_unit(value);
  return range;
}

bool is_used(const Parameter& parameter, const std::vector<CaseFamily>& families) {
  return std::ranges::any_of(families, [&](const CaseFamily& family) {
    return std::ranges::count(family.ranges, key_of(parameter), &Range::key) > 0;
  });
}

}  // namespace

void OpenNumbers::collect(const Keys& keys) {
  for_each_quantity(keys, "", [&](const QuantityKey& key, Quantity& quantity) {
    if (!quantity.is_open() || key.meaning.is_parameter) return;
    if (!quantity.formula) {
      quantity.range_index = ranges.size();
      ranges.push_back(range_of(key, quantity));
      return;
    }
    quantity.arguments.clear();
    for (const Parameter& input : quantity.formula->inputs()) {
      // It is a place, an angle or a size only if it stands for one as it is.
      QuantityKey own = quantity.formula->is_plain() ? key : QuantityKey{.meaning = {key.meaning.owner}};
      own.name = key_of(input);
      own.meaning.is_parameter = true;
      const std::size_t place = std::ranges::find(ranges, own.name, &Range::key) - ranges.begin();
      if (place == ranges.size())
        ranges.push_back(range_of(own, input.quantity));
      else if (Meaning& meaning = ranges[place].meaning;
               meaning.owner == own.meaning.owner && meaning.role != own.meaning.role)
        meaning.role = Role::other;
      quantity.arguments.push_back(place);
    }
    derived.emplace_back(key.name, quantity);
  });
}

void check_over_parameters(const ScenarioSpec& spec, std::vector<CaseFamily> families) {
  Parameters used = spec.setup.parameters;
  std::erase_if(used, [&](const Parameter& parameter) { return !is_used(parameter, families); });
  for (const std::vector<double>& values : trial_values(used, most_parameter_checks)) {
    std::string where;
    for (std::size_t k = 0; k < used.size(); ++k) {
      where += fmt::format("{} {} = {:g}", k == 0 ? "with" : ",", used[k].name, values[k]);
      for (CaseFamily& family : families)
        for (Range& range : family.ranges)
          if (range.key == key_of(used[k])) range.min = range.max = values[k];
    }
    try {
      check_extremes(spec, families);
    } catch (const KeyError& fault) {
      if (used.empty()) throw;
      throw KeyError(fault.path(), "{} ({})", fault.what() + fault.path().size() + 1, where);
    }
  }
}

std::vector<std::string> unused_parameters(const Parameters& parameters, const Scenario& scenario) {
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters)
    if (parameter.quantity.is_open() && !parameter.quantity.formula &&
        !is_used(parameter, scenario.families()) &&
        (scenario.fit_plan() == nullptr || !is_used(parameter, scenario.fit_plan()->candidates.families())))
      names.push_back(parameter.name);
  return names;
}

}  // namespace foucault
