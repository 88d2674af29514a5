#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "foucault/hardware/simulators/device.h"
#include "foucault/hardware/simulators/gcode_line.h"

namespace foucault {
namespace {

/// Marlin 2.1 in its stock configuration.
class VirtualMarlin : public VirtualDevice {
 public:
  VirtualMarlin(Carriage& carriage, VirtualController controller, const FaultPlan& faults)
      : VirtualDevice(faults), carriage_(carriage), is_core_xy_(controller.is_core_xy) {
    memory_.commanded = carriage.target();
    if (!controller.is_homed) restart();
  }

 private:
  using Point = Carriage::Point;

  /// What a restart clears.
  struct Memory {
    bool is_homed = true;
    Point zero{};       ///< The carriage's position at the machine's zero.
    Point commanded{};  ///< From that zero.
    Point g92_shift{};
    bool is_relative = false;
    double mm_per_s = 25;
    double feed_factor = 1;
    double lowest_mm_per_s = 0;
  };

  [[nodiscard]] bool ends_line(char byte) const override { return byte == '\n' || byte == '\r'; }
  [[nodiscard]] bool is_waiting() const override { return is_finishing_; }

  /// M410 acts as it is read, ahead of the lines that wait.
  bool run_byte(char byte) override {
    recent_ = recent_.substr(recent_.size() > 4 ? 1 : 0) + byte;
    if (recent_.ends_with("M410\n")) {
      carriage_.halt(now_);
      for (const int axis : {0, 1}) memory_.commanded[axis] = carriage_.target()[axis] - memory_.zero[axis];
      is_stalled_ = false;
    }
    return false;
  }

  void tick() override {
    constexpr double keep_alive_period = 2;
    if (!is_finishing_) return;
    if (!carriage_.is_moving(now_) && !is_stalled_) {
      is_finishing_ = false;
      say("ok\n");
    } else if (now_ > last_sign_of_life_ + keep_alive_period) {
      last_sign_of_life_ = now_;
      say("echo:busy: processing\n");
    }
  }

  void run_line(const std::string& text) override {
    if (text.empty() || is_halted_) return;
    const GcodeLine line = GcodeLine::parse(text).value_or(GcodeLine());
    if (line.has(0) || line.has(1) || line.has(28)) return move(line);
    if (line.word('m') == 112) return halt();
    if (line.word('m') == 400) {
      is_finishing_ = true;
      last_sign_of_life_ = now_;
      return tick();
    }
    if (!set_mode(line) && !report(line.word('m').value_or(0)))
      say(fmt::format("echo:Unknown command: \"{}\"\n", text));
    say("ok P15 B3\n");
  }

  /// Returns whether the line is such a command.
  bool set_mode(const GcodeLine& line) {
    if (line.has(90) || line.has(91)) {
      memory_.is_relative = line.has(91);
    } else if (line.has(92)) {
      for (const int axis : {0, 1})
        if (const auto value = line.coordinate(axis))
          memory_.g92_shift[axis] = *value - memory_.commanded[axis];
    } else if (line.word('m') == 220) {
      memory_.feed_factor = std::max(line.word('s').value_or(100), 1.0) / 100;
    } else if (line.word('m') == 205) {
      memory_.lowest_mm_per_s = line.word('t').value_or(memory_.lowest_mm_per_s);
    } else {
      return line.has(21) || line.word('m') == 410;
    }
    return true;
  }

  /// Likewise.
  bool report(double m_code) {
    const auto [x_shift, y_shift] = memory_.g92_shift;
    const Carriage::Mechanics& mechanics = carriage_.mechanics();
    if (m_code == 114) {
      const Point count = motor_steps(memory_.zero, carriage_.position(now_));
      say(fmt::format("X:{:.2f} Y:{:.2f} Z:0.00 E:0.00 Count {}:{} {}:{} Z:0\n",
                      memory_.commanded[0] + x_shift, memory_.commanded[1] + y_shift, is_core_xy_ ? 'A' : 'X',
                      std::lround(count[0]), is_core_xy_ ? 'B' : 'Y', std::lround(count[1])));
    } else if (m_code == 92) {
      say(fmt::format("echo:  M92 X{:.2f} Y{:.2f} Z400.00 E500.00\n", mechanics.steps_per_mm[0],
                      mechanics.steps_per_mm[1]));
    } else if (m_code == 211) {  // homed or not
      say(fmt::format(
          "echo:  M211 S1 ; ON\necho:  Min:  X{:.2f} Y{:.2f} Z0.00   Max:  X{:.2f} Y{:.2f} Z200.00\n",
          x_shift, y_shift, mechanics.travel_mm + x_shift, mechanics.travel_mm + y_shift));
    } else {
      return false;
    }
    return true;
  }

  [[nodiscard]] Point motor_steps(Point from, Point to) const {
    const double x = std::round((to[0] - from[0]) * carriage_.mechanics().steps_per_mm[0]);
    const double y = std::round((to[1] - from[1]) * carriage_.mechanics().steps_per_mm[1]);
    return is_core_xy_ ? Point{x + y, x - y} : Point{x, y};
  }

  void halt() {
    carriage_.halt(now_);
    is_halted_ = true;
    say("Error:Printer halted. kill() called!\n");
  }

  void restart() {
    carriage_.halt(now_);
    memory_ = {.is_homed = false, .zero = carriage_.target()};
    say("start\n");
  }

  void move(const GcodeLine& line) {
    ++moves_;
    if (faults_.strikes(Fault::alarm, moves_)) return halt();
    if (faults_.strikes(Fault::reset, moves_)) return restart();
    is_stalled_ = faults_.strikes(Fault::stall, moves_);
    if (line.has(28)) {
      memory_.is_homed = true;
      memory_.zero = memory_.commanded = memory_.g92_shift = {};
    }
    if (const auto feed = line.word('f')) memory_.mm_per_s = *feed / 60;
    Point target = memory_.zero;
    for (const int axis : {0, 1}) {
      double& commanded = memory_.commanded[axis];
      if (const auto value = line.coordinate(axis); value && !line.has(28))
        commanded = *value + (memory_.is_relative ? commanded : -memory_.g92_shift[axis]);
      if (memory_.is_homed)
        commanded = std::clamp(commanded, 0.0, carriage_.mechanics().travel_mm);  // without a word
      target[axis] += commanded;
    }
    // A shorter move is dropped, and made up for by the next.
    constexpr double min_steps_per_segment = 6;
    const Point steps = motor_steps(carriage_.target(), carriage_.nearest_step(target));
    if (line.has(28) || std::max(std::abs(steps[0]), std::abs(steps[1])) >= min_steps_per_segment)
      carriage_.move(now_, target, std::max(memory_.feed_factor * memory_.mm_per_s, memory_.lowest_mm_per_s));
    say("ok\n");
  }

  Carriage& carriage_;
  bool is_core_xy_;
  Memory memory_;
  std::string recent_;
  double last_sign_of_life_ = 0;
  bool is_finishing_ = false;
  bool is_stalled_ = false;
  bool is_halted_ = false;
  std::size_t moves_ = 0;
};

}  // namespace

std::unique_ptr<VirtualDevice> make_virtual_marlin(Carriage& carriage, VirtualController controller,
                                                   const FaultPlan& faults) {
  return std::make_unique<VirtualMarlin>(carriage, controller, faults);
}

}  // namespace foucault
