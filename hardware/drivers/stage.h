#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "foucault/hardware/drivers/dialogue.h"
#include "foucault/support/numbers.h"

namespace foucault {

/// Millimetres along the stage's X and Y, which are a scan's x and z.
using StagePoint = std::array<double, 2>;

inline double distance(StagePoint a, StagePoint b) { return std::hypot(a[0] - b[0], a[1] - b[1]); }

/// One axis's reach, in the controller's coordinates. What it does not know is infinite.
struct Travel {
  double low = -infinity;
  double high = infinity;
  double length = infinity;
};

/// Moves the probe. A fault, an alarm or a reset is an Error. It never homes or unlocks a controller.
class Stage {
 public:
  struct State {
    StagePoint position{};
    std::array<Travel, 2> travel;
  };

  virtual ~Stage() = default;

  /// Waits until the controller answers and stands still.
  virtual State connect() = 0;
  /// Returns once the stage has arrived.
  virtual void move_to(StagePoint target) = 0;
  /// Makes sure that it still stands at the last target.
  virtual void confirm() = 0;
  /// Halts at once. Returns where it stands, or nothing if the controller's position is no longer sure.
  virtual std::optional<StagePoint> stop() = 0;
  /// Whether its coordinates outlast this object, so that a resumed scan can check them.
  [[nodiscard]] virtual bool has_coordinates() const { return true; }
};

std::unique_ptr<Stage> make_grbl_stage(Dialogue dialogue, double speed_mm_per_s);
std::unique_ptr<Stage> make_marlin_stage(Dialogue dialogue, double speed_mm_per_s);
/// `ask` shows an instruction, and returns once the operator has carried it out.
std::unique_ptr<Stage> make_manual_stage(std::function<void(const std::string&)> ask, bool is_raster);

/// The G-code for a straight move. Y is left out while it stays put: the stage may not have it.
std::string move_command(StagePoint from, StagePoint to, double speed_mm_per_s);

}  // namespace foucault
