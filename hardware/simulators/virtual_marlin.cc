#include <fmt/core.h>

#include <algorithm>

#include "foucault/hardware/simulators/device.h"

namespace foucault {
namespace {

/// Marlin 2 with software endstops and the emergency parser, homed and parked in the middle of its travel.
class VirtualMarlin : public VirtualDevice {
 public:
  VirtualMarlin(Carriage& carriage, const FaultPlan& faults)
      : VirtualDevice(faults), carriage_(carriage), zero_(-carriage.travel_mm() / 2) {
    say("start\n");
  }

 private:
  [[nodiscard]] bool ends_line(char byte) const override { return byte == '\n' || byte == '\r'; }
  [[nodiscard]] bool is_waiting() const override { return is_finishing_; }

  /// The emergency parser sees M410 before the queue does.
  bool run_byte(char byte) override {
    recent_ = recent_.substr(recent_.size() > 4 ? 1 : 0) + byte;
    if (recent_.ends_with("M410\n")) {
      commanded_ = carriage_.position(now_);
      carriage_.halt(now_);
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

  void run_line(const std::string& line) override {
    if (line.empty() || is_halted_) return;
    const GcodeLine words = GcodeLine::parse(line).value_or(GcodeLine());
    if (words.has(0) || words.has(1) || words.has(28)) return move(words);
    if (words.m_code == 112) return halt();
    if (words.m_code == 400) {
      is_finishing_ = true;
      last_sign_of_life_ = now_;
      return tick();
    }
    if (words.has(90) || words.has(91))
      is_relative_ = words.has(91);
    else if (words.m_code == 114)
      say(fmt::format("X:{0:.2f} Y:{1:.2f} Z:0.00 E:0.00 Count X:{2:.0f} Y:{3:.0f} Z:0\n",
                      commanded_[0] - zero_, commanded_[1] - zero_, 80 * (commanded_[0] - zero_),
                      80 * (commanded_[1] - zero_)));
    else if (words.m_code == 211)
      say(fmt::format("echo:Soft endstops: ON  Min:  X0.00 Y0.00 Z0.00   Max:  X{0:.2f} Y{0:.2f} Z{0:.2f}\n",
                      carriage_.travel_mm()));
    else if (!words.has(21) && words.m_code != 410)
      say(fmt::format("echo:Unknown command: \"{}\"\n", line));
    say("ok P15 B3\n");
  }

  void halt() {
    carriage_.halt(now_);
    is_halted_ = true;
    say("Error:Printer halted. kill() called!\n");
  }

  void move(const GcodeLine& words) {
    ++moves_;
    if (faults_.strikes(Fault::alarm, moves_)) return halt();
    if (faults_.strikes(Fault::reset, moves_)) return say("start\n");
    is_stalled_ = faults_.strikes(Fault::stall, moves_);
    feed_ = words.feed.value_or(feed_);
    commanded_ =
        words.has(28) ? Carriage::Point{zero_, zero_} : words.target(commanded_, zero_, is_relative_);
    for (double& coordinate : commanded_)
      coordinate = std::clamp(coordinate, zero_, -zero_);  // without a word
    carriage_.move(now_, commanded_, feed_);
    say("ok\n");
  }

  Carriage& carriage_;
  double zero_;
  Carriage::Point commanded_{};
  std::string recent_;
  double feed_ = 1500;
  double last_sign_of_life_ = 0;
  bool is_relative_ = false;
  bool is_finishing_ = false;
  bool is_stalled_ = false;
  bool is_halted_ = false;
  std::size_t moves_ = 0;
};

}  // namespace

std::unique_ptr<VirtualDevice> make_virtual_marlin(Carriage& carriage, const FaultPlan& faults) {
  return std::make_unique<VirtualMarlin>(carriage, faults);
}

}  // namespace foucault
