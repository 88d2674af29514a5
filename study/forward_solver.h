#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "foucault/inspection/scenario.h"
#include "foucault/signals/signals.h"
#include "foucault/study/inversion/solver_pool.h"

namespace foucault {

/// One [[case]] table as a function of its open numbers, for an optimiser or a sampler of the user's own. It
/// keeps its solvers warm from call to call, and any number of threads may use it. Values are in the units of
/// their keys, and may lie outside their ranges as long as the part is possible.
class ForwardSolver {
 public:
  enum class Part { base, delta, whole };

  /// A scenario with several tables needs the name of one.
  ForwardSolver(Scenario scenario, const std::optional<std::string>& table_name);

  [[nodiscard]] const std::vector<Range>& unknowns() const { return scenario_.families()[family_].ranges; }
  [[nodiscard]] const Signals& header() const { return header_; }
  [[nodiscard]] bool has_defects() const { return has_defects_; }

  // `values` holds one or more points end to end, which are solved in parallel.

  /// One case for each point, as `simulate` would give it.
  [[nodiscard]] Signals signals(std::span<const double> values) const;
  /// Over (point, sample, position, channel).
  [[nodiscard]] std::vector<Complex> readings(std::span<const double> values, Part part) const;

  struct Tangents {
    std::vector<Complex> readings;
    std::vector<Complex> slopes;  ///< Over (point, sample, position, channel, unknown).
  };
  /// The slopes come from the readings' own factorisations, on their mesh morphed.
  [[nodiscard]] Tangents tangents(std::span<const double> values, Part part) const;

 private:
  [[nodiscard]] std::size_t point_count(std::span<const double> values) const;
  [[nodiscard]] Case case_at(std::span<const double> values, std::size_t point) const;
  [[nodiscard]] Response solved(const Case& specimen) const;
  void add_tangent(std::span<const double> values, std::size_t point, Part part, Tangents& all) const;

  Scenario scenario_;
  std::size_t family_;
  Signals header_;
  bool has_defects_ = false;
  mutable SolverPool solvers_;
};

}  // namespace foucault
