#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace foucault {

/// What the virtual bench is to do wrong.
enum class Fault {
  split,  ///< Every reply comes in pieces.
  late,
  silence,
  cut,
  drop,
  invalid,
  overload,
  negative_overload,  // of a reading
  alarm,
  reset,
  stall,  // of a move
};

class FaultPlan {
 public:
  FaultPlan() = default;
  /// Each is "KIND@N" for the N-th reading or move, "KIND@N-M" for a run of them, or "KIND" for all.
  explicit FaultPlan(const std::vector<std::string>& entries);

  [[nodiscard]] bool strikes(Fault fault, std::size_t count = 1) const;

 private:
  struct Entry {
    Fault fault;
    double first;
    double last;
  };
  std::vector<Entry> entries_;
};

}  // namespace foucault
