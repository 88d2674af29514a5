#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>

#include "foucault/signals/signals.h"

namespace foucault {

/// Counts what some cases hold, one case at a time.
struct Census {
  std::size_t cases = 0;
  std::size_t test_cases = 0;
  std::map<Origin, std::size_t> origins;
  std::map<Reference, std::size_t> references;
  std::map<std::string, std::size_t> labels;
  std::set<std::string> groups;
  std::map<std::string, std::pair<double, double>> spans;  ///< Each number's lowest and highest value.
  /// Likewise for the amount of each correction, by its name and unit.
  std::map<std::string, std::pair<double, double>> corrections;
  std::map<std::string, std::size_t> analyzer;  ///< The cases with its own corrections on or off.

  void add(const CaseInfo& info);
};

}  // namespace foucault
