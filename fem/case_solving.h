#pragma once

#include <exception>
#include <functional>

#include "foucault/fem/simulate.h"

namespace foucault {

struct SolvedCase {
  std::size_t index = 0;
  Response response;
  double verified_error = 0;
};

/// Which cases to solve, and where they go. The calls come one at a time, in no fixed order of cases.
struct CaseJob {
  std::size_t first = 0;
  std::size_t last = 0;  ///< One past the last.
  std::function<bool(std::size_t index)> is_done = [](std::size_t) { return false; };
  std::function<void(const SolvedCase&)> store;
  /// Gets an Error or InputError that names the case. If it throws, the job stops.
  std::function<void(const std::exception_ptr&)> report_failure;
};

/// An Error unless each has all of the set-up's readings, and finite ones.
void require_whole(const std::vector<Response>& responses, const Setup& setup);

/// An Error or InputError that names the case.
std::exception_ptr named_failure(const Scenario& scenario, std::size_t index, const std::exception& fault);

/// Solves this rank's share of the job on all threads, each with a solver of its own.
void solve_cases(const Scenario& scenario, const CaseJob& job, const SimulateOptions& options,
                 const FileRunOptions& run);

}  // namespace foucault
