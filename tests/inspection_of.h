#pragma once

#include "foucault/inspection/problem/inspection.h"

namespace foucault::testing {

/// An inspection with one kind of defect, whose numbers a test can reach directly.
template <class Shape>
struct InspectionOf {
  Setup setup;
  std::vector<BodyOf<Shape>> defects;

  operator Inspection() const { return {setup, {defects.begin(), defects.end()}}; }
};

}  // namespace foucault::testing
