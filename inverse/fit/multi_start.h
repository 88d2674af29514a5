#pragma once

#include <exception>
#include <vector>

#include "foucault/inverse/fit/descent.h"

namespace foucault::fit {

/// Descents on rough meshes from one start after another. The problem must outlive it.
class MultiStart {
 public:
  explicit MultiStart(Problem& problem) : problem_(problem), weighting_(problem.observations) {}

  /// Tries the first guess and the few most promising starts.
  void begin();
  /// Tries more, until the best minimum leaves only noise or has been reached again and again.
  void persist();

  /// The distinct minima, best first. If no start could be solved, that Error is thrown.
  [[nodiscard]] const std::vector<Minimum>& minima() const;
  /// Whether the best residual is nothing but scatter and the solver's error: no model could do better.
  [[nodiscard]] bool is_unbeatable() const;

 private:
  void try_starts(std::size_t most);
  void descend_from(const Point& start);
  void turn_past_bounds();
  [[nodiscard]] double misfit(const Minimum& minimum) const;
  [[nodiscard]] bool reads_alike(const Minimum& a, const Minimum& b) const;
  [[nodiscard]] bool leaves_only_noise(double least) const;

  Problem& problem_;
  Weighting weighting_;
  std::vector<Point> starts_;
  std::size_t tried_ = 0;
  std::vector<Minimum> minima_;
  std::size_t confirmations_ = 0;
  std::exception_ptr failure_;
};

}  // namespace foucault::fit
