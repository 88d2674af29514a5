#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "foucault/hardware/simulators/device.h"

namespace foucault {
namespace {

/// GRBL 1.1 with homing and soft limits on, already homed and parked in the middle of its travel.
class VirtualGrbl : public VirtualDevice {
 public:
  VirtualGrbl(Carriage& carriage, const FaultPlan& faults) : VirtualDevice(faults), carriage_(carriage) {
    greet();
  }

 private:
  enum class State { ready, hold, locked, blocked };

  /// Machine coordinates run from minus the travel to 0.
  [[nodiscard]] double zero() const { return carriage_.travel_mm() / 2; }
  [[nodiscard]] bool ends_line(char byte) const override { return byte == '\n' || byte == '\r'; }
  [[nodiscard]] bool is_waiting() const override {
    return is_dwelling_ || state_ == State::blocked || state_ == State::hold;
  }
  void greet() { say("\r\nGrbl 1.1h ['$' for help]\r\n"); }

  void tick() override {
    if (carriage_.is_moving(now_) || state_ != State::ready) return;
    if (!queue_.empty()) return start_next_move();
    if (faults_.strikes(Fault::stall, moves_)) return;
    if (std::exchange(is_dwelling_, false)) say("ok\r\n");
  }

  bool run_byte(char byte) override {
    if (byte == '?') report();
    if (byte == 0x18) reset(carriage_.is_moving(now_));
    if (byte == '!' && state_ == State::ready) {
      if (carriage_.is_moving(now_)) queue_.push_front(carriage_.target());
      carriage_.halt(now_);
      state_ = State::hold;
    }
    if (byte == '~' && state_ == State::hold) state_ = State::ready;
    return byte == '?' || byte == '!' || byte == '~' || byte == 0x18;
  }

  void report() {
    const Carriage::Point at = carriage_.position(now_);
    const bool is_running = carriage_.is_moving(now_) || !queue_.empty();
    const char* state = state_ == State::ready  ? (is_running ? "Run" : "Idle")
                        : state_ == State::hold ? "Hold:0"
                                                : "Alarm";
    say(fmt::format("<{}|MPos:{:.3f},{:.3f},0.000|FS:0,0{}>\r\n", state, at[0] - zero(), at[1] - zero(),
                    reports_++ % 10 == 0 ? fmt::format("|WCO:{0:.3f},{0:.3f},0.000", work_offset) : ""));
  }

  void halt() {
    carriage_.halt(now_);
    queue_.clear();
    is_dwelling_ = false;
  }

  void reset(bool loses_position) {
    halt();
    forget_conversation();
    if (loses_position) say("ALARM:3\r\n");
    state_ =
        loses_position || state_ == State::blocked || state_ == State::locked ? State::locked : State::ready;
    is_relative_ = false;
    feed_.reset();
    reports_ = 0;
    greet();
    if (state_ == State::locked) say("[MSG:'$H'|'$X' to unlock]\r\n");
  }

  void raise_alarm(int number) {
    halt();
    state_ = State::blocked;
    say(fmt::format("ALARM:{}\r\n[MSG:Reset to continue]\r\n", number));
  }

  void start_next_move() {
    const Carriage::Point target = queue_.front();
    queue_.pop_front();
    ++moves_;
    if (faults_.strikes(Fault::alarm, moves_)) return raise_alarm(1);
    if (faults_.strikes(Fault::reset, moves_)) return reset(false);
    carriage_.move(now_, target, std::min(feed_.value_or(most_mm_per_minute), most_mm_per_minute));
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
    if (line == "$$")
      say(
          fmt::format("$10=1\r\n$13=0\r\n$20=1\r\n$22=1\r\n$100=800.000\r\n$101=800.000\r\n$110={0:.3f}\r\n$"
                      "111={0:.3f}\r\n$130={1:.3f}\r\n$131={1:.3f}\r\n",
                      most_mm_per_minute, carriage_.travel_mm()));
    else if (line == "$x" || line == "$h")
      state_ = State::ready;
    else
      return 3;
    if (line == "$h") {
      queue_.push_back({zero(), zero()});
      is_dwelling_ = true;
    }
    return 0;
  }

  int run_gcode(const std::string& line) {
    const auto words = GcodeLine::parse(line);
    if (state_ == State::locked && !line.empty()) return 9;
    if (!words) return 2;
    const auto is_unknown = [](int code) {
      return code != 0 && code != 1 && code != 4 && code != 21 && code != 90 && code != 91;
    };
    if (words->m_code || std::ranges::any_of(words->g_codes, is_unknown)) return 20;
    if (words->feed) feed_ = words->feed;
    if (words->has(1) && !feed_) return 22;
    if (words->has(90) || words->has(91)) is_relative_ = words->has(91);
    is_dwelling_ = words->has(4);
    if (!words->axes[0] && !words->axes[1]) return 0;
    const Carriage::Point target = words->target(queue_.empty() ? carriage_.target() : queue_.back(),
                                                 zero() + work_offset, is_relative_);
    if (std::max(std::abs(target[0]), std::abs(target[1])) > zero())
      raise_alarm(2);
    else
      queue_.push_back(target);
    return 0;
  }

  static constexpr double most_mm_per_minute = 6000;
  static constexpr double work_offset = -7;  // left by some earlier job

  Carriage& carriage_;
  State state_ = State::ready;
  std::deque<Carriage::Point> queue_;
  std::optional<double> feed_;
  bool is_relative_ = false;
  bool is_dwelling_ = false;
  std::size_t moves_ = 0;
  std::size_t reports_ = 0;
};

}  // namespace

std::unique_ptr<VirtualDevice> make_virtual_grbl(Carriage& carriage, const FaultPlan& faults) {
  return std::make_unique<VirtualGrbl>(carriage, faults);
}

}  // namespace foucault
