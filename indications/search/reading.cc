#include "foucault/indications/search/reading.h"

#include <algorithm>
#include <cmath>

namespace foucault::indications {
namespace {

/// Half a per cent of the wall, on the steep side of a phase-to-depth curve.
constexpr double negligible_noise_deg = 0.2;

}  // namespace

void Measurement::reverse() {
  std::ranges::reverse(figure.values);
  if (chord.is_two_sided) std::swap(chord.from, chord.to);
}

Stretch with_margins(const Stretch& stretch, const std::vector<Stretch>& all, const Pull& pull) {
  std::size_t low = pull.lines[stretch.line].first, high = pull.lines[stretch.line].last;
  const auto own = std::ranges::lower_bound(all, stretch.first, {}, &Stretch::first);
  const auto next = std::ranges::upper_bound(all, stretch.first, {}, &Stretch::first);
  if (own != all.begin() && (own - 1)->line == stretch.line)
    low = std::min(stretch.first, ((own - 1)->last + stretch.first) / 2);
  if (next != all.end() && next->line == stretch.line)
    high = std::max(stretch.last, (stretch.last + next->first) / 2);
  const std::size_t margin = stretch.length() / 3;
  Stretch window = stretch;
  window.first -= std::min(margin, stretch.first - low);
  window.last += std::min(margin, high - stretch.last);
  return window;
}

Measurement measure(const Pull& pull, const Sight& sight, const Stretch& window, std::size_t series,
                    double widest) {
  const std::span<const Complex> values = pull.part(series, window.first, window.last);
  Measurement measured{{{values.begin(), values.end()}, pull.step_mm}};
  double steps = widest * sight.scale;
  const Complex rough = chord_of(measured.figure, steps * pull.step_mm).vector();
  if (rough == 0.0) return {.figure = measured.figure, .noise_deg = 180};
  const NoiseEllipse& noise = sight.noise[series];
  const auto noise_deg_at = [&](double width) {
    return std::sqrt(chord_gain(width) * noise.variance_along(rough * Complex(0, 1)) / std::norm(rough)) /
           degree;
  };
  while (steps > 0.3 && noise_deg_at(steps / std::sqrt(2)) < negligible_noise_deg) steps /= std::sqrt(2);
  measured.smoothing_mm = steps * pull.step_mm;
  measured.chord = chord_of(measured.figure, measured.smoothing_mm);
  // Wobble is not smoothed away. It moves the spot between the chord's ends, and farther from a null to a
  // tip.
  const double across = noise.variance_along(rough * Complex(0, 1));
  const double wobble = std::max(0.0, across - sight.white[series]) * motion_gain(sight.scale) *
                        (measured.chord.is_two_sided ? 3 : 10);
  measured.noise_deg =
      std::sqrt((chord_gain(steps) * std::min(across, sight.white[series]) + wobble) / std::norm(rough)) /
      degree;
  measured.ratio = std::sqrt(noise.squared_ratio(rough) / chord_gain(widest * sight.scale));
  return measured;
}

double length_mm_of(const Pull& pull, const Sight& sight, const Stretch& stretch) {
  const std::vector<Complex> motion =
      sight.motion(pull.part(stretch.series, stretch.first, stretch.last), stretch.series);
  const auto speed = [](Complex value) { return std::abs(value); };
  const double fastest = speed(std::ranges::max(motion, {}, speed));
  const double least = std::clamp(stirring_ratio, fastest / 5, fastest / 1.5);
  const auto is_fast = [&](Complex value) { return speed(value) >= least; };
  return pull.step_mm * (std::find_if(motion.rbegin(), motion.rend(), is_fast).base() -
                         std::ranges::find_if(motion, is_fast));
}

}  // namespace foucault::indications
