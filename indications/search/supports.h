#pragma once

#include <functional>
#include <optional>

#include "foucault/indications/search/reading.h"

// Supports are told by their signal: it is long, and the same at each. Taking it out shows the flaws under
// them.
namespace foucault::indications {

/// The signal of one kind of support in every series of a pull, with both ends at 0.
struct Pattern {
  std::vector<std::vector<Complex>> series;
  double step_mm = 0;
  std::size_t clearest = 0;  ///< The series by which it is recognised.
  double centre = 0;         ///< In steps from its start.
  double length_mm = 0;
};

Pattern pattern_of(const Pull& pull, const Sight& sight, const Stretch& stretch,
                   const std::vector<Stretch>& all);

struct Support {
  Stretch window;
  double length_mm = 0;
  /// Motion up to this, in the window's series, is no more than supports differ by.
  double usual_leftover = 0;
};

/// What a standard tells of supports.
struct SupportClues {
  std::vector<Pattern> patterns;
  std::optional<double> longest_flaw_mm;
  /// Whether a stretch has a phase that no flaw has.
  std::function<bool(const Stretch&)> is_no_flaw = [](const Stretch&) { return false; };
};

/// A support is at least this many times as long as the flaws beside it.
inline constexpr double support_length_ratio = 1.5;

/// Takes their signals out of the pull. They come in the order of their places.
std::vector<Support> remove_supports(Pull& pull, const Sight& sight, const std::vector<Stretch>& stretches,
                                     const SupportClues& clues);

/// The support at which a stretch lies, or null.
const Support* support_at(const std::vector<Support>& supports, const Stretch& stretch);

/// Whether a stretch of the cleaned pull is only what a support has left.
bool is_leftover(const Pull& pull, const Sight& sight, const Stretch& stretch, const Support& support);

}  // namespace foucault::indications
