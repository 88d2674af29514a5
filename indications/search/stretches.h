#pragma once

#include <vector>

#include "foucault/indications/search/motion.h"

namespace foucault::indications {

/// The spot is taken to move where its motion is this many standard deviations of the noise.
inline constexpr double stirring_ratio = 3.5;

/// The part of one line that holds an indication, from `first` up to `last`.
struct Stretch {
  std::size_t first = 0;
  std::size_t last = 0;
  std::size_t line = 0;
  double ratio = 0;        ///< Of its fastest motion, to the noise.
  std::size_t series = 0;  ///< In which that was seen.
  double x_mm = 0;         ///< The centre of its motion.
  double z_mm = 0;

  [[nodiscard]] std::size_t length() const { return last - first; }
};

/// What a pull shows of the probe and of its noise.
struct Sight {
  std::vector<std::size_t> watched;  ///< The series that are searched.
  double scale = 1;                  ///< The probe's resolution, in steps.
  std::size_t longest = 0;           ///< The most steps from one end of an indication to the other.
  double threshold = 0;              ///< The ratio to the noise that the noise itself all but never reaches.
  // For each series, if it is watched:
  std::vector<double> white;
  std::vector<NoiseEllipse> noise;  ///< On one reading, were it white.

  /// The motion of some readings of a watched series, in standard deviations of its noise.
  [[nodiscard]] std::vector<Complex> motion(std::span<const Complex> line, std::size_t series) const {
    return noise[series].times(motion_gain(scale)).whitened(motion_of(line, scale));
  }
};

Sight sight_of(const Pull& pull, std::vector<std::size_t> watched, double longest_mm);

/// In the order of their places. Of a raster, each indication's strongest line, with the centre of all its
/// lines.
std::vector<Stretch> find_stretches(const Pull& pull, const Sight& sight);

/// How far a stretch is from being the mirror image of another, or of itself, as a share of their motion.
/// `sign` is 1 for an absolute channel and -1 for a differential one.
double mirror_mismatch(const Pull& pull, const Sight& sight, const Stretch& one, const Stretch& other,
                       double sign);

}  // namespace foucault::indications
