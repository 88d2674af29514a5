#include "foucault/indications/calibration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "foucault/support/error.h"

namespace foucault::indications {
namespace {

/// A shallow flaw of another shape than the standard's can lie this far past the curve's ends.
constexpr double margin_deg = 15;
/// Under this, an error of a degree is 5 % of the wall.
constexpr double least_spread_deg = 15;

/// The same angle, within half a turn of `middle`.
double turned_near(double angle_deg, double middle) {
  return middle + std::remainder(angle_deg - middle, 360);
}

}  // namespace

std::string_view name_of(Side side) {
  return std::array{"near", "far", "through"}.at(static_cast<std::size_t>(side));
}

Calibration::Calibration(std::vector<Mark> marks, double volts, const std::string& name)
    : marks_(std::move(marks)) {
  const auto hole =
      std::ranges::find(marks_, Side::through, [](const Mark& mark) { return mark.depth.side; });
  if (hole == marks_.end())
    throw InputError("{}: the standard needs a through-wall hole, to set to 40°", name);
  const Mark* middling = nullptr;
  for (const Mark& mark : marks_)
    if (mark.depth.side == Side::far &&
        (middling == nullptr || std::abs(mark.depth.percent - 50) < std::abs(middling->depth.percent - 50)))
      middling = &mark;
  if (middling == nullptr)
    throw InputError("{}: the standard needs flaws on the far side, to draw the curve through", name);
  is_mirrored_ = std::arg(middling->vector / hole->vector) > 0;
  gain_ = std::polar(volts, pi - through_wall_deg * degree) /
          (is_mirrored_ ? std::conj(hole->vector) : hole->vector);

  curve_ = points_on(Side::near);
  std::ranges::reverse(curve_);
  curve_.pop_back();
  std::ranges::copy(points_on(Side::far), std::back_inserter(curve_));
  for (std::size_t i = 1; i < curve_.size(); ++i)
    if (const Point& a = curve_[i - 1], &b = curve_[i]; !(b.phase_deg > a.phase_deg))
      throw InputError(
          "{}: the standard's phase does not follow its depth: {:.0f} % {} reads {:.0f}°, and {:.0f} % {} "
          "reads {:.0f}°; "
          "check the order of its flaws, or take another frequency",
          name, a.depth.percent, name_of(a.depth.side), a.phase_deg, b.depth.percent, name_of(b.depth.side),
          b.phase_deg);
  if (spread_deg() < least_spread_deg)
    throw InputError(
        "{}: the standard's flaws lie within {:.0f}° of each other, which tells no depth; take a higher "
        "frequency",
        name, spread_deg());
  if (curve_.back().phase_deg - curve_.front().phase_deg > 360 - 2 * margin_deg)
    throw InputError(
        "{}: the standard's flaws go all the way round, so a phase has two depths; take a lower frequency",
        name);
}

// From the through-wall hole to 0 %. Flaws of one depth are averaged.
std::vector<Calibration::Point> Calibration::points_on(Side side) const {
  std::map<double, Complex, std::greater<>> directions;
  for (const Mark& mark : marks_)
    if (mark.depth.side == side)
      directions[std::round(mark.depth.percent)] += on_screen(mark.vector) / std::abs(mark.vector);
  std::vector<Point> points{{through_wall_deg, {100}}};
  for (const auto& [percent, direction] : directions)
    points.push_back({turned_near(phase_deg_of(direction), points.back().phase_deg), {percent, side}});
  if (points.size() == 1) return {points[0], {0, {0, side}, false}};
  const Point &last = points.back(), &before = points[points.size() - 2];
  const double slope = (last.phase_deg - before.phase_deg) / (before.depth.percent - last.depth.percent);
  points.push_back({last.phase_deg + slope * last.depth.percent, {0, side}, false});
  return points;
}

Complex Calibration::unsmoothed(Complex vector, double smoothing_mm) const {
  double nearest = infinity;
  Complex factor = 1;
  for (const Mark& mark : marks_) {
    const Complex smoothed =
        smoothing_mm > mark.smoothing_mm ? chord_of(mark.figure, smoothing_mm).vector() : mark.vector;
    if (const double angle = std::abs(std::arg(vector / smoothed)); angle < nearest) {
      nearest = angle;
      factor = mark.vector / smoothed;
    }
  }
  return factor * vector;
}

std::optional<Depth> Calibration::depth_at(double phase_deg, double noise_deg) const {
  const double low = curve_.front().phase_deg, high = curve_.back().phase_deg;
  const double turned = turned_near(phase_deg, (low + high) / 2), phase = std::clamp(turned, low, high);
  if (std::abs(turned - phase) > margin_deg + 2 * noise_deg) return std::nullopt;
  const auto after =
                 std::max(std::ranges::lower_bound(curve_, phase, {}, &Point::phase_deg), curve_.begin() + 1),
             before = after - 1;
  const double percent = std::lerp(before->depth.percent, after->depth.percent,
                                   (phase - before->phase_deg) / (after->phase_deg - before->phase_deg));
  // A little noise must not make a leak look like a deep flaw, least of all on the near side's steep curve.
  const bool could_be_through = std::abs(phase - through_wall_deg) < 3 * noise_deg;
  if (percent >= (!could_be_through ? 99 : phase < through_wall_deg ? 85 : 96)) return Depth{100};
  return Depth{percent, phase < through_wall_deg ? Side::near : Side::far};
}

bool Calibration::has_marks_on(Side side) const {
  return std::ranges::any_of(marks_, [&](const Mark& mark) { return mark.depth.side == side; });
}

double Calibration::spread_deg() const { return curve_[curve_.size() - 2].phase_deg - through_wall_deg; }

}  // namespace foucault::indications
