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

/// A stretch of one axis.
struct Travel {
  double low = 0;
  double high = 0;
};

/// How far the probe may go from a scan's zero, along x and z.
using FreeWay = std::array<Travel, 2>;

/// What a controller tells of one axis.
struct StageAxis {
  double steps_per_mm = 1;
  int fewest_steps = 1;  ///< A move that is shorter along both axes may be dropped.
  /// They are the machine's ends only after homing, and no controller tells whether it was homed.
  std::optional<Travel> limits;
  bool enforces_limits = false;  ///< Homed or not.
  std::string doubt;             ///< If not empty, why the limits are not the machine's ends.

  [[nodiscard]] double steps_in(double mm) const { return std::round(mm * steps_per_mm); }
  /// Adding 0 turns -0 into 0.
  [[nodiscard]] double nearest_step(double mm) const { return steps_in(mm) / steps_per_mm + 0.0; }
};

/// Moves the probe. A fault, an alarm or a reset is an Error. It never homes or unlocks a controller.
/// Positions are the machine's, as its steps count them, whatever the work offsets.
class Stage {
 public:
  struct State {
    StagePoint position{};
    std::array<StageAxis, 2> axes;
    StagePoint display_offset{};  ///< What the controller adds to the positions that it prints.
    bool has_restarted = false;   ///< So it counts from wherever it stood.
  };

  struct Halt {
    std::optional<StagePoint> position;  ///< Nothing if the controller's is no longer sure.
    std::string side_effect;             ///< What the operator is to know, as a sentence; may be empty.
  };

  virtual ~Stage() = default;

  /// Waits until the controller answers and stands still, and sets every mode that a move depends on.
  virtual State connect() = 0;
  /// Returns once the stage has arrived at the target, which must be on whole steps.
  virtual void move_to(StagePoint target) = 0;
  /// Makes sure that it still stands at the last target.
  virtual void confirm() = 0;
  /// Returns once it stands still. It is an Error if the controller does not confirm that.
  virtual Halt stop() = 0;
  /// Whether its coordinates outlast this object, so that a resumed scan can check them.
  [[nodiscard]] virtual bool has_coordinates() const { return true; }
};

std::unique_ptr<Stage> make_grbl_stage(Dialogue dialogue, double speed_mm_per_s);
std::unique_ptr<Stage> make_marlin_stage(Dialogue dialogue, double speed_mm_per_s);
/// `ask` shows an instruction, and returns once the operator has carried it out.
std::unique_ptr<Stage> make_manual_stage(std::function<void(const std::string&)> ask, bool is_raster);

// What the drivers share.

/// Fails unless the controller reported a usable number.
double checked_steps_per_mm(const Dialogue& dialogue, double reported, std::string_view setting);
/// The G-code for a straight move. Y is left out while it stays put: the stage may not have it.
std::string move_command(StagePoint from, StagePoint to, double speed_mm_per_s);

}  // namespace foucault
