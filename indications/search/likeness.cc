#include "foucault/indications/search/likeness.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "foucault/signals/processing/resample.h"
#include "foucault/support/line_fit.h"

namespace foucault::indications {
namespace {

/// The share of a figure's strokes that its likest mark may leave unexplained.
constexpr double worst_misfit = 0.4;
/// Motion at one scale is alike over about so many scales.
constexpr double correlation_length = 2.5;

/// The motion of a figure, less what a wobble that is a parabola across it would add.
std::vector<Complex> strokes_of(std::span<const Complex> values, double scale, std::size_t first,
                                std::size_t count) {
  const std::vector<Complex> motion = motion_of(values, scale);
  std::vector<Complex> strokes(motion.begin() + first, motion.begin() + first + count);
  LineFit<Complex> line;
  for (std::size_t i = 0; i < count; ++i) line.add(i, strokes[i]);
  for (std::size_t i = 0; i < count; ++i) strokes[i] -= line.at(i);
  return strokes;
}

Complex product(const std::vector<Complex>& a, const std::vector<Complex>& b) {
  Complex sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * std::conj(b[i]);
  return sum;
}

/// The centre of a figure's motion and its spread about that, in steps. Fourth powers keep wobble out of
/// both.
std::pair<double, double> centre_and_spread(std::span<const Complex> values, double scale) {
  const std::vector<Complex> motion = motion_of(values, scale);
  LineFit<double> moments;
  double sum = 0;
  const double fastest =
      std::norm(std::ranges::max(motion, {}, [](Complex value) { return std::norm(value); }));
  for (std::size_t i = 0; i < motion.size(); ++i) {
    const double weight = 1e-12 + std::pow(std::norm(motion[i]) / fastest, 2);
    moments.add(i, 0, weight);
    sum += weight;
  }
  return {moments.mean_x(), std::sqrt(moments.scatter_x() / sum)};
}

}  // namespace

std::optional<FittedChord> chord_by_likeness(const Figure& figure, const std::vector<Mark>& marks,
                                             double scale) {
  const auto [centre, spread] = centre_and_spread(figure.values, scale);
  const double reach = std::max(2.5 * spread, 5 * scale);
  const auto first = static_cast<std::size_t>(std::max(0.0, centre - reach));
  const std::size_t count =
      std::min(figure.values.size(), static_cast<std::size_t>(centre + reach) + 2) - first;
  if (count < 8) return std::nullopt;
  const std::vector<Complex> seen = strokes_of(figure.values, scale, first, count);
  const double power = product(seen, seen).real();

  std::optional<FittedChord> best;
  double least_left = worst_misfit * worst_misfit * power;
  for (const Mark& mark : marks) {
    const double stride = figure.step_mm / mark.figure.step_mm;
    const double own_centre = centre_and_spread(mark.figure.values, scale * stride).first;
    std::vector<double> places(mark.figure.values.size()), wanted(figure.values.size());
    std::iota(places.begin(), places.end(), 0);
    for (int quarter = -6; quarter <= 6; ++quarter) {
      for (std::size_t i = 0; i < wanted.size(); ++i)
        wanted[i] = std::clamp(own_centre + stride * (i - centre - quarter * scale / 4), 0.0, places.back());
      const std::vector<Complex> model =
          strokes_of(interpolate(places, mark.figure.values, wanted), scale, first, count);
      const double model_power = product(model, model).real();
      const Complex gain = product(seen, model) / model_power;
      const double explained = std::norm(gain) * model_power, left = power - explained;
      if (!(left < least_left)) continue;
      least_left = left;
      // Half of what is left lies across the figure, and the fit has taken up three of its independent
      // values.
      const double independent = std::max(1.0, count / (correlation_length * scale) - 3);
      best = {gain * mark.vector, std::sqrt(std::max(left, 0.0) / 2 / independent / explained) / degree};
    }
  }
  return best;
}

}  // namespace foucault::indications
