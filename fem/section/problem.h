#pragma once

#include <vector>

#include "foucault/inspection/problem/inspection.h"

namespace foucault::section {

using Flaw = BodyOf<CrossSection>;

/// An inspection that is the same in every cross-section.
struct Problem {
  Setup setup;
  std::vector<Flaw> flaws;
};

inline Problem problem_of(const Inspection& inspection) {
  return {inspection.setup, bodies_as<CrossSection>(inspection.defects)};
}

}  // namespace foucault::section
