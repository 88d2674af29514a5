#pragma once

#include <optional>

#include "foucault/indications/calibration.h"
#include "foucault/indications/search/reading.h"

namespace foucault::indications {

struct FittedChord {
  Complex vector;
  double noise_deg = 0;
};

/// The chord of the standard's flaw that is likest to a figure, scaled and turned to fit it. Wobble moves the
/// tips of a figure, but has little part in the quick strokes that this goes by. None unless the fit is
/// close.
std::optional<FittedChord> chord_by_likeness(const Figure& figure, const std::vector<Mark>& marks,
                                             double scale);

}  // namespace foucault::indications
