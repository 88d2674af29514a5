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
  std::optional<StagePoint> stop() override { return StagePoint{}; }
  [[nodiscard]] bool has_coordinates() const override { return false; }

 private:
  std::function<void(const std::string&)> ask_;
  bool is_raster_;
};

}  // namespace

std::unique_ptr<Stage> make_manual_stage(std::function<void(const std::string&)> ask, bool is_raster) {
  return std::make_unique<ManualStage>(std::move(ask), is_raster);
}

std::string move_command(StagePoint from, StagePoint to, double speed_mm_per_s) {
  return fmt::format("G1 X{:.4f}{} F{:.2f}", to[0], from[1] == to[1] ? "" : fmt::format(" Y{:.4f}", to[1]),
                     60 * speed_mm_per_s);
}

}  // namespace foucault
