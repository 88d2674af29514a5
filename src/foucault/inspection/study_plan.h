#pragma once

#include <string>
#include <vector>

#include "foucault/inspection/keys.h"

namespace foucault {

/// The [study] table: what `run` does with the simulated cases.
struct StudyPlan {
  std::vector<std::string> methods;
  std::vector<std::string> targets;
};

Keys keys_of(StudyPlan& plan);

}  // namespace foucault
