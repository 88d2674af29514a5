#pragma once

#include <map>
#include <string>

#include "foucault/inverse/answer.h"
#include "foucault/study/inversion/solver_model.h"

namespace foucault {

/// A trained model's answer by the keys of the candidates' unknowns.
std::map<std::string, double> first_guess(const inverse::Answer& answer,
                                          std::span<const SolverModel* const> candidates);

}  // namespace foucault
