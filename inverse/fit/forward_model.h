#pragma once

#include <span>
#include <vector>

#include "foucault/inspection/scenario.h"
#include "foucault/signals/signals.h"

namespace foucault::fit {

/// A value for each unknown, as the fraction of the way through its range.
using Point = std::vector<double>;

/// One case over the (frequency, position, channel) of the signals being fitted.
struct Readings {
  std::vector<Complex> base;
  std::vector<Complex> delta;
  std::vector<Complex> air;  ///< By (frequency, channel), where `base` is the change from it; may be empty.
};

Readings readings_of_case(const Signals& signals, std::size_t case_index);

/// How many times its tolerance a model may err in rough answers, which only guide the search.
inline constexpr double roughness = 10;

/// What a fit needs of the physics. Any number of threads may use one. It throws Error where it fails.
class ForwardModel {
 public:
  enum class Accuracy { rough, full };

  virtual ~ForwardModel() = default;

  [[nodiscard]] virtual const std::vector<Range>& unknowns() const = 0;
  /// The error of a scan over its peak, at full accuracy.
  [[nodiscard]] virtual double tolerance() const = 0;
  /// Whether an answer takes so long that the search should be brief.
  [[nodiscard]] virtual bool is_costly() const { return false; }
  /// Whether a lone defect can be tried at many places along the scan for the cost of one.
  [[nodiscard]] virtual bool shares_shifts() const { return true; }

  /// Rough readings at each point. Successive points that differ in a lone defect's x may share their work.
  [[nodiscard]] virtual std::vector<Readings> survey(std::span<const Point> points) const = 0;

  /// The readings at `centre`, then at each nearby point, such that their differences are smooth.
  [[nodiscard]] virtual std::vector<Readings> around(const Point& centre, std::span<const Point> nearby,
                                                     Accuracy accuracy) const = 0;

  /// Errors of an approximate model that were measured near a point; the intervals count them.
  [[nodiscard]] virtual std::vector<Readings> error_samples(const Point& /*point*/) const { return {}; }
};

inline bool is_angle(const Range& range) { return range.meaning.role == Role::angle; }

/// Whether an unknown says where a defect or a feature lies.
inline bool is_place(const Range& range) {
  return range.meaning.role == Role::x || range.meaning.role == Role::z;
}

/// Whether an unknown acts by its ratio, as sizes and material constants do.
inline bool acts_by_ratio(const Range& range) {
  return range.min > 0 && !is_place(range) && !is_angle(range);
}

/// The values at a point, each in the unit of its key.
std::vector<double> values_at(const std::vector<Range>& ranges, const Point& point);

/// The inverse of Range::at.
double fraction_of(const Range& range, double value);

}  // namespace foucault::fit
