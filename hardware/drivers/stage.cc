#include "foucault/hardware/drivers/stage.h"

#include <fmt/core.h>

namespace foucault {
namespace {

class ManualStage : public Stage {
 public:
  ManualStage(std::function<void(const std::string&)> ask, bool is_raster)
      : ask_(std::move(ask)), is_raster_(is_raster) {}

  State connect() override { return {}; }
  void move_to(StagePoint target) override {
    ask_(fmt::format("Move the probe to x = {} mm{}", target[0],
                     is_raster_ ? fmt::format(", z = {} mm", target[1]) : ""));
  }
  void confirm() override {}
  Halt stop() override { return {}; }
  [[nodiscard]] bool has_coordinates() const override { return false; }

 private:
  std::function<void(const std::string&)> ask_;
  bool is_raster_;
};

}  // namespace

std::unique_ptr<Stage> make_manual_stage(std::function<void(const std::string&)> ask, bool is_raster) {
  return std::make_unique<ManualStage>(std::move(ask), is_raster);
}

double checked_steps_per_mm(const Dialogue& dialogue, double reported, std::string_view setting) {
  if (!(reported >= 0.1 && reported <= 1e5))
    dialogue.fail(fmt::format(
        "it reports no usable steps a millimetre ({}), so its positions cannot be checked", setting));
  return reported;
}

std::string move_command(StagePoint from, StagePoint to, double speed_mm_per_s) {
  const double mm_per_minute = std::floor(6000 * speed_mm_per_s) / 100;  // printing must not round it up
  return fmt::format("G1 X{:.5f}{} F{:.2f}", to[0], from[1] == to[1] ? "" : fmt::format(" Y{:.5f}", to[1]),
                     mm_per_minute);
}

}  // namespace foucault
