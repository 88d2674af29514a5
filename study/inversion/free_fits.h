#pragma once

#include "foucault/study/inversion/solver_model.h"
#include "foucault/study/invert.h"

namespace foucault {

/// Fits those of a case's candidates that have a free outline, seeded by the named ones that `result` holds.
/// They are ranked among themselves by their evidence, and go first unless no defect shows in a specimen that
/// may be sound. If nothing can be fitted at all, the first one's Error is thrown.
void add_free_fits(std::span<const SolverModel* const> candidates, const std::vector<double>& probe_errors,
                   const Signals& signals, std::size_t case_index, fit::FitOptions options,
                   CaseInversion& result);

fit::Doubt unsolved_doubt(const std::string& candidate, const std::string& cause);

}  // namespace foucault
