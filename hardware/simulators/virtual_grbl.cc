#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "foucault/hardware/simulators/device.h"
#include "foucault/hardware/simulators/gcode_line.h"
#include "foucault/signals/tables/text.h"

namespace foucault {
namespace {

/// GRBL 1.1 in its default build, with homing and soft limits on until they are set otherwise.
class VirtualGrbl : public VirtualDevice {
 public:
  VirtualGrbl(Carriage& carriage, VirtualController controller, const FaultPlan& faults)
      : VirtualDevice(faults),
        carriage_(carriage),
        zero_(controller.is_homed ? switches() : carriage.target()) {
    const Carriage::Mechanics& mechanics = carriage.mechanics();
    for (const int axis : {0, 1}) {
      settings_[100 + axis] = mechanics.steps_per_mm[axis];
      settings_[110 + axis] = 60 * most_mm_per_s;
      settings_[120 + axis] = mechanics.acceleration;
      settings_[130 + axis] = switches()[axis];
    }
    if (controller.is_homed) return;
    state_ = State::locked;
    reset();
  }

 private:
  using Point = Carriage::Point;
  enum class State { ready, hold, locked, blocked };

  /// What a reset clears.
  struct Modes {
    bool is_rapid = true;
    bool is_in_inches = false;
    bool is_relative = false;
    bool is_inverse_time = false;
    bool is_in_g55 = false;
    Point g92_offset{};
    std::optional<double> feed;
    double feed_override = 1;
  };

  struct Move {
    Point target;  ///< The carriage's.
    double mm_per_s;
  };

  static constexpr double most_mm_per_s = 100;
  static constexpr double pull_off = 1;

  /// They sit at the high ends, where homing puts the machine's zero.
  [[nodiscard]] Point switches() const {
    return carriage_.nearest_step({carriage_.mechanics().travel_mm, carriage_.mechanics().travel_mm});
  }
  /// Those of G54 and G55 are left by some earlier job.
  [[nodiscard]] double work_offset(int axis) const {
    return (modes_.is_in_g55 ? -31.4 : -7) + modes_.g92_offset[axis];
  }
  [[nodiscard]] Point planned_end() const {
    return queue_.empty() ? carriage_.target() : queue_.back().target;
  }
  [[nodiscard]] bool ends_line(char byte) const override { return byte == '\n' || byte == '\r'; }
  [[nodiscard]] bool is_waiting() const override {
    return is_dwelling_ || state_ == State::blocked || state_ == State::hold;
  }

  void tick() override {
    if (carriage_.is_moving(now_) || state_ != State::ready) return;
    if (!queue_.empty()) return start_next_move();
    if (faults_.strikes(Fault::stall, moves_)) return;
    if (std::exchange(is_dwelling_, false)) say("ok\r\n");
  }

  bool run_byte(char byte) override {
    if (byte == 0x18) reset();
    if (byte == '?' && state_ != State::blocked) report();
    if (byte == '!' && state_ == State::ready) {
      if (carriage_.is_moving(now_)) queue_.push_front(running_);
      carriage_.brake(now_);
      state_ = State::hold;
    }
    if (byte == '~' && state_ == State::hold) state_ = State::ready;
    if (byte == '\x90') modes_.feed_override = 1;
    if (byte == '\x91') modes_.feed_override = std::min(modes_.feed_override + 0.1, 2.0);
    return contains("\x18?!~\x90\x91", {&byte, 1});
  }

  [[nodiscard]] std::string printed(double x, double y) const {
    return settings_.at(13) != 0 ? fmt::format("{:.4f},{:.4f},0.0000", x / 25.4, y / 25.4)
                                 : fmt::format("{:.3f},{:.3f},0.000", x, y);
  }

  void report() {
    const bool is_moving = carriage_.is_moving(now_);
    const char* state = state_ == State::ready  ? (is_moving || !queue_.empty() ? "Run" : "Idle")
                        : state_ == State::hold ? (is_moving ? "Hold:1" : "Hold:0")
                                                : "Alarm";
    const bool is_machine = settings_.at(10) != 0;
    Point at = carriage_.position(now_);
    for (const int axis : {0, 1}) at[axis] -= zero_[axis] + (is_machine ? 0 : work_offset(axis));
    say(fmt::format("<{}|{}Pos:{}|FS:0,0{}>\r\n", state, is_machine ? 'M' : 'W', printed(at[0], at[1]),
                    reports_++ % 10 == 0 ? "|WCO:" + printed(work_offset(0), work_offset(1)) : ""));
  }

  void halt() {
    carriage_.halt(now_);
    queue_.clear();
    is_dwelling_ = false;
  }

  void reset() {
    const bool loses_position = carriage_.is_moving(now_);
    halt();
    forget_conversation();
    if (loses_position) say("ALARM:3\r\n");
    state_ =
        loses_position || state_ == State::blocked || state_ == State::locked ? State::locked : State::ready;
    modes_ = {};
    reports_ = 0;
    say("\r\nGrbl 1.1h ['$' for help]\r\n");
    if (state_ == State::locked) say("[MSG:'$H'|'$X' to unlock]\r\n");
  }

  /// From then on it answers nothing until it is reset.
  void raise_limit_alarm(int number) {
    halt();
    state_ = State::blocked;
    say(fmt::format("ALARM:{}\r\n[MSG:Reset to continue]\r\n", number));
  }

  void start_next_move() {
    running_ = queue_.front();
    queue_.pop_front();
    ++moves_;
    if (faults_.strikes(Fault::alarm, moves_)) return raise_limit_alarm(1);
    if (faults_.strikes(Fault::reset, moves_)) return reset();
    carriage_.move(now_, running_.target, std::min(running_.mm_per_s, most_mm_per_s));
  }

  void run_line(const std::string& line) override {
    constexpr std::size_t longest_line = 79;
    const int error = line.size() > longest_line ? 11
                      : line.starts_with('$')    ? run_system_command(line)
                                                 : run_gcode(line);
    if (!is_waiting()) say(error == 0 ? "ok\r\n" : fmt::format("error:{}\r\n", error));
    tick();
  }

  int run_system_command(const std::string& line) {
    if (line == "$h") return home();
    if (line == "$x") {
      state_ = State::ready;
    } else if (line == "$$") {
      for (const auto& [number, value] : settings_)
        say(fmt::format("${}={:.{}f}\r\n", number, value, number < 100 ? 0 : 3));
    } else if (line.size() == 5 && contains("$10= $13= $20= $22=", line.substr(0, 4))) {
      settings_[std::stoi(line.substr(1))] = line[4] == '0' ? 0 : 1;
    } else {
      return 3;
    }
    return 0;
  }

  int home() {
    if (settings_.at(22) == 0) return 5;
    state_ = State::ready;
    zero_ = switches();
    queue_.push_back({{zero_[0] - pull_off, zero_[1] - pull_off}, most_mm_per_s});
    is_dwelling_ = true;
    return 0;
  }

  int run_gcode(const std::string& text) {
    if (state_ == State::locked && !text.empty()) return 9;
    const auto line = GcodeLine::parse(text);
    if (!line) return 2;
    constexpr std::array known{0, 1, 4, 20, 21, 53, 54, 55, 90, 91, 92, 93, 94};
    const auto is_known_code = [&](int code) { return std::ranges::count(known, code) > 0; };
    if (line->word('m') || !std::ranges::all_of(line->g_codes, is_known_code)) return 20;
    set_modes(*line);
    if (line->has(1) && !modes_.feed) return 22;
    is_dwelling_ = line->has(4);
    if (line->has(92))
      shift_work_frame(*line);
    else if (line->coordinate(0) || line->coordinate(1))
      plan_move(*line);
    return 0;
  }

  void set_modes(const GcodeLine& line) {
    const auto choose = [&](bool& mode, int on, int off) { mode = line.has(on) || (mode && !line.has(off)); };
    choose(modes_.is_rapid, 0, 1);
    choose(modes_.is_in_inches, 20, 21);
    choose(modes_.is_in_g55, 55, 54);
    choose(modes_.is_relative, 91, 90);
    choose(modes_.is_inverse_time, 93, 94);
    if (const auto feed = line.word('f')) modes_.feed = feed;
    if (line.has(54) || line.has(55) || line.has(92)) reports_ = 0;  // the next one has the new offset
  }

  [[nodiscard]] double unit() const { return modes_.is_in_inches ? 25.4 : 1; }

  void shift_work_frame(const GcodeLine& line) {
    for (const int axis : {0, 1})
      if (const auto value = line.coordinate(axis))
        modes_.g92_offset[axis] += planned_end()[axis] - zero_[axis] - work_offset(axis) - unit() * *value;
  }

  /// The soft limits go by the machine's coordinates, homed or not.
  void plan_move(const GcodeLine& line) {
    const Point start = planned_end();
    Point target = start;
    for (const int axis : {0, 1}) {
      const double from = line.has(53)         ? zero_[axis]
                          : modes_.is_relative ? start[axis]
                                               : zero_[axis] + work_offset(axis);
      if (const auto value = line.coordinate(axis)) target[axis] = from + unit() * *value;
      const double machine = target[axis] - zero_[axis];
      constexpr double float_rounding = 1e-5;
      if (settings_.at(20) != 0 &&
          (machine > float_rounding || machine < -settings_.at(130 + axis) - float_rounding))
        return raise_limit_alarm(2);
    }
    const double mm_per_minute =
        modes_.feed.value_or(0) *
        (modes_.is_inverse_time ? std::hypot(target[0] - start[0], target[1] - start[1]) : unit());
    queue_.push_back(
        {target, modes_.is_rapid ? most_mm_per_s : std::max(modes_.feed_override * mm_per_minute, 1.0) / 60});
  }

  Carriage& carriage_;
  Point zero_;  ///< The carriage's position at the machine's zero.
  std::map<int, double> settings_{{10, 1}, {13, 0}, {20, 1}, {22, 1}};
  State state_ = State::ready;
  Modes modes_;
  std::deque<Move> queue_;
  Move running_{};
  bool is_dwelling_ = false;
  std::size_t moves_ = 0;
  std::size_t reports_ = 0;
};

}  // namespace

std::unique_ptr<VirtualDevice> make_virtual_grbl(Carriage& carriage, VirtualController controller,
                                                 const FaultPlan& faults) {
  return std::make_unique<VirtualGrbl>(carriage, controller, faults);
}

}  // namespace foucault
