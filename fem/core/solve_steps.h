#pragma once

#include <cstddef>

#include "foucault/support/progress.h"

namespace foucault {

/// While it lives, it shows how far this thread's solver is within one inspection. Solvers nest deeply, so
/// they find it by their thread.
class SolveSteps {
 public:
  explicit SolveSteps(const Progress& progress);
  SolveSteps(const SolveSteps&) = delete;
  SolveSteps& operator=(const SolveSteps&) = delete;
  ~SolveSteps();

  /// About so many more steps are to come. These two do nothing where nobody watches.
  static void expect(std::size_t steps);
  static void take();

 private:
  const Progress& progress_;
  SolveSteps* outer_;
  std::size_t taken_ = 0;
  std::size_t expected_ = 0;
};

}  // namespace foucault
