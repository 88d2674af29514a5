#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/indications/figure.h"

namespace foucault::indications {

/// `near` is the side of the wall that the probe is on.
enum class Side { near, far, through };

std::string_view name_of(Side side);

/// Where ASME Section V puts the through-wall hole.
inline constexpr double through_wall_deg = 40;

struct Depth {
  double percent = 0;  ///< Of the wall.
  Side side = Side::through;
};

/// A flaw of a standard, in one channel at one frequency.
struct Mark {
  Depth depth;
  Figure figure;
  double smoothing_mm = 0;
  Complex vector;  ///< Its chord, as read.
};

/// The gain, the rotation and the phase-to-depth curve of one channel at one frequency.
class Calibration {
 public:
  /// A point of the curve.
  struct Point {
    double phase_deg = 0;
    Depth depth;
    bool is_read = true;  ///< Else it is where the curve is taken to reach 0 %.
  };

  /// Sets the through-wall hole to 40° and `volts`. Marks that give no curve are an InputError that starts
  /// with `name`.
  Calibration(std::vector<Mark> marks, double volts, const std::string& name);

  /// A change of the reading, in volts on the calibrated screen.
  [[nodiscard]] Complex on_screen(Complex change) const {
    return gain_ * (is_mirrored_ ? std::conj(change) : change);
  }
  /// A chord from a smoothed figure, with what that smoothing does to the likest mark undone.
  [[nodiscard]] Complex unsmoothed(Complex vector, double smoothing_mm) const;

  /// None for a phase that no flaw has, even allowing for so much noise.
  [[nodiscard]] std::optional<Depth> depth_at(double phase_deg, double noise_deg = 0) const;
  /// Whether the standard has flaws on that side. If not, the near side's curve runs straight to 0 % at 0°.
  [[nodiscard]] bool has_marks_on(Side side) const;
  /// From the through-wall hole to the shallowest flaw on the far side.
  [[nodiscard]] double spread_deg() const;

  [[nodiscard]] const std::vector<Point>& curve() const { return curve_; }  ///< By rising phase.
  [[nodiscard]] const std::vector<Mark>& marks() const { return marks_; }

 private:
  [[nodiscard]] std::vector<Point> points_on(Side side) const;

  std::vector<Mark> marks_;
  Complex gain_;
  bool is_mirrored_ = false;  ///< Some instruments show a lag anticlockwise.
  std::vector<Point> curve_;
};

}  // namespace foucault::indications
