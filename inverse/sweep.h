#pragma once

#include "foucault/inverse/model.h"

namespace foucault::inverse {

/// Slides the model along long line scans and gives an answer for every defect that it finds, by case and
/// then by `x_mm`, which is a position in the long scan. A sound scan gives none.
std::vector<Answer> sweep(const Model& model, Signals signals);

}  // namespace foucault::inverse
