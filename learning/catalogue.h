#pragma once

#include <string_view>
#include <vector>

#include "foucault/support/numbers.h"

// What users may ask of the learners. It needs no matrices, so that a scenario's keys can be built on it.
namespace foucault::learning {

/// A number that users may set, or leave to the search.
struct NumberSetting {
  std::string_view name;
  std::string_view help;
  double low = 0;
  double high = infinity;
  bool excludes_low = false;
};

std::vector<std::string_view> method_names();
std::vector<NumberSetting> number_settings();

}  // namespace foucault::learning
