#pragma once

#include "foucault/indications/figure.h"
#include "foucault/indications/search/stretches.h"

namespace foucault::indications {

/// One stretch in one series, as measured.
struct Measurement {
  Figure figure;
  double smoothing_mm = 0;
  Chord chord;
  double noise_deg = 0;  ///< The standard deviation that noise gives its phase.
  double ratio = 0;      ///< Of the chord to its noise.

  /// Makes it what a scan in the other direction would have given.
  void reverse();
};

/// The stretch with some rest on either side, up to half way to its neighbours among `all`, which are in
/// order.
Stretch with_margins(const Stretch& stretch, const std::vector<Stretch>& all, const Pull& pull);

/// Smooths only as far as the noise demands, and at most over so many times the probe's resolution.
Measurement measure(const Pull& pull, const Sight& sight, const Stretch& window, std::size_t series,
                    double widest);

/// From the first to the last place where the spot moves at a fifth of its fastest.
double length_mm_of(const Pull& pull, const Sight& sight, const Stretch& stretch);

}  // namespace foucault::indications
