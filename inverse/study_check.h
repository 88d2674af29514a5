#pragma once

#include "foucault/inspection/scenario.h"

namespace foucault::inverse {

/// What a study will learn, as far as some cases of each table show.
struct StudyOutline {
  std::vector<std::string> numbers;
  std::vector<std::string> classes;
};

/// Refuses a [study] that its cases cannot serve, before any of them is solved.
StudyOutline check_study(const Scenario& scenario);

}  // namespace foucault::inverse
