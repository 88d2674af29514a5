#pragma once

#include <vector>

#include "foucault/inspection/problem/inspection.h"

namespace foucault::plate {

/// A slot with the material in it, which is air for a void.
using FilledSlot = BodyOf<Slot>;

/// Upright slots in endless flat layers.
struct Problem {
  Setup setup;
  std::vector<FilledSlot> slots;
  bool operator==(const Problem&) const = default;
};

inline Problem problem_of(const Inspection& inspection) {
  return {inspection.setup, bodies_as<Slot>(inspection.defects)};
}

}  // namespace foucault::plate
