#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "foucault/hardware/drivers/stage.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

/// Such as <Idle|MPos:1.000,0.000,0.000|FS:0,0|WCO:0.000,0.000,0.000>, in the report's own unit.
struct GrblStatus {
  std::string state;
  std::optional<StagePoint> machine, work, offset;
};

GrblStatus parse_grbl_status(std::string_view line) {
  const std::vector<std::string_view> fields = split(line.substr(1, line.size() - 2), '|');
  const auto point = [&](std::string_view key) -> std::optional<StagePoint> {
    const auto field =
        std::ranges::find_if(fields, [&](std::string_view text) { return text.starts_with(key); });
    if (field == fields.end()) return std::nullopt;
    const std::vector<std::string_view> numbers = split(field->substr(key.size()), ',');
    const auto x = parse_number(numbers[0]);
    const auto y = numbers.size() > 1 ? parse_number(numbers[1]) : std::nullopt;
    return x && y ? std::optional(StagePoint{*x, *y}) : std::nullopt;
  };
  return {std::string(fields[0]), point("MPos:"), point("WPos:"), point("WCO:")};
}

bool is_status_line(std::string_view line) {
  return line.size() > 1 && line.starts_with('<') && line.ends_with('>');
}

/// GRBL 1.1.
class GrblStage : public Stage {
 public:
  GrblStage(Dialogue dialogue, double speed_mm_per_s)
      : dialogue_(std::move(dialogue)), speed_(speed_mm_per_s) {}

  State connect() override {
    const bool has_booted = wait_until_awake();
    wait_until_idle(dialogue_.now() + dialogue_.timeout());
    dialogue_.drain(0.05);  // the last program's acknowledgements
    command("$$", dialogue_.timeout());
    command("G21 G90 G94", dialogue_.timeout());
    dialogue_.send_byte(cancel_feed_override);
    constexpr int reports_between_offsets = 31;
    for (int i = 0; i < reports_between_offsets && !offset_; ++i) status();
    const StagePoint at = position(status());
    for (const int axis : {0, 1}) {
      axes_[axis] = describe_axis(axis, at[axis]);
      target_[axis] = axes_[axis].nearest_step(at[axis]);
    }
    return {.position = target_,
            .axes = axes_,
            .has_restarted = target_ == StagePoint{0, 0} && (has_booted || has_homing())};
  }

  void move_to(StagePoint target) override {
    const double allowed =
        dialogue_.timeout() + 2 * (distance(target_, target) / top_speed() + braking_time());
    may_be_moving_ = true;
    command("G53 " + move_command(target_, target, speed_), dialogue_.timeout());
    target_ = target;
    command("G4 P0.01", allowed);  // a move's own ok means only that it is queued
    wait_until_idle(dialogue_.now() + allowed);
    confirm();
    may_be_moving_ = false;
  }

  void confirm() override {
    const GrblStatus present = status();
    const StagePoint at = position(present);
    // A work position and its offset are each rounded to the last printed digit.
    const double resolution = setting(13, 0) != 0 ? 3e-3 : 1.2e-3;
    const auto is_off = [&](int axis) {
      return std::abs(at[axis] - target_[axis]) > std::max(0.5 / axes_[axis].steps_per_mm, resolution);
    };
    if (present.state != "Idle" || is_off(0) || is_off(1))
      lose_position(fmt::format("it is {} at X{:g} Y{:g}, and should stand at X{:g} Y{:g}",
                                excerpt(present.state), at[0], at[1], target_[0], target_[1]));
  }

  /// A hold slows down without losing steps; the reset then empties the queue, so that nothing resumes.
  Halt stop() override {
    dialogue_.ignore_stop_requests();
    if (has_halted_itself_) return {};
    if (!may_be_moving_ && !is_position_lost_) return {target_};
    is_stopping_ = true;
    dialogue_.send_byte('!');
    const std::optional<GrblStatus> rest = wait_until_braked();
    if (has_halted_itself_) return {};
    dialogue_.send_byte(soft_reset);  // also the last resort, as it cuts the steps off
    if (!rest) dialogue_.fail("it does not report that it has stopped");
    return {is_position_lost_ ? std::nullopt : std::optional(position(*rest)),
            "Stopping it cleared any G92 offset and selected G54."};
  }

 private:
  static constexpr char soft_reset = 0x18;
  static constexpr char cancel_feed_override = '\x90';

  [[noreturn]] void lose_position(std::string_view cause) {
    is_position_lost_ = true;
    dialogue_.fail(cause);
  }

  [[nodiscard]] bool has_homing() const { return setting(22, 0) != 0; }

  /// The default build's machine coordinates run from minus the travel to 0, and homing ends short of 0.
  [[nodiscard]] StageAxis describe_axis(int axis, double at) const {
    StageAxis described{checked_steps_per_mm(dialogue_, setting(100 + axis, 0), "$100, $101")};
    if (const double length = setting(130 + axis, 0); length > 0 && at <= 0) described.limits = {-length, 0};
    described.enforces_limits = described.limits && setting(20, 0) != 0;
    if (!has_homing())
      described.doubt = "its homing is switched off ($22=0)";
    else if (at == 0)
      described.doubt = "it reads 0, as when it is unlocked without homing";
    else if (!described.limits)
      described.doubt = "its position is not one of a homed machine";
    return described;
  }

  // These only size the waits, so absurd settings are cut off at a hundred times the usual.
  [[nodiscard]] double top_speed() const {
    return std::clamp(std::min(setting(110, infinity), setting(111, infinity)) / 60, speed_ / 100, speed_);
  }
  [[nodiscard]] double braking_time() const {
    constexpr double stock_acceleration = 10;
    const double acceleration = std::min(setting(120, stock_acceleration), setting(121, stock_acceleration));
    return speed_ / std::max(acceleration, stock_acceleration / 100);
  }

  /// The state is Hold:1 while it brakes. Nothing if it raises an alarm, or does not come to rest in time.
  std::optional<GrblStatus> wait_until_braked() {
    for (const double deadline = dialogue_.now() + dialogue_.timeout() + 2 * braking_time();
         dialogue_.now() < deadline && !has_halted_itself_; dialogue_.listen(0.01)) {
      auto present = status_before(std::min(deadline, dialogue_.now() + 0.25));
      if (!present) continue;
      has_halted_itself_ |= present->state.starts_with("Alarm");
      for (const char* at_rest : {"Idle", "Hold:0", "Door:0", "Door:1"})
        if (present->state == at_rest) return present;
    }
    return std::nullopt;
  }

  std::optional<std::string> line_before(double deadline) {
    auto line = dialogue_.line_before(deadline);
    if (!line || (!line->starts_with("ALARM") && !line->starts_with("Grbl"))) return line;
    has_halted_itself_ = true;
    if (is_stopping_) return line;
    dialogue_.fail(line->starts_with("Grbl") ? "the controller was reset"
                                             : "the stage reports " + excerpt(*line));
  }

  /// Opening the port may restart the board, which hears nothing while it boots. Returns whether it did.
  bool wait_until_awake() {
    bool has_booted = false;
    for (const double deadline = dialogue_.now() + dialogue_.timeout(); dialogue_.now() < deadline;) {
      dialogue_.send_byte('?');
      for (const double next_try = dialogue_.now() + 0.25;
           const auto line = dialogue_.line_before(next_try);) {
        has_booted |= line->starts_with("Grbl");
        if (!is_status_line(*line)) continue;
        dialogue_.drain(0.02);
        return has_booted;
      }
    }
    explain_silence();
  }

  /// After a limit alarm it hears nothing but a reset, which leaves it locked.
  [[noreturn]] void explain_silence() {
    dialogue_.send_byte(soft_reset);
    for (const double deadline = dialogue_.now() + 1; const auto line = dialogue_.line_before(deadline);)
      if (line->starts_with("Grbl"))
        dialogue_.fail("it answered only to a reset, as after a limit alarm; home it ($H) first");
    dialogue_.fail("no GRBL 1.1 answers here; check the device and the baud rate");
  }

  void wait_until_idle(double deadline) {
    for (std::string state; (state = status().state) != "Idle"; dialogue_.listen(0.01)) {
      if (state.starts_with("Alarm"))
        lose_position(
            "it is locked by an alarm; home it ($H) first. A stage without homing switches must be unlocked, "
            "and its travel stated");
      if ((state != "Run" && state != "Jog" && state != "Home") || dialogue_.now() > deadline)
        dialogue_.fail(fmt::format("it is in the state {}, and must be idle", excerpt(state)));
    }
  }

  void command(const std::string& line, double allowed) {
    dialogue_.send_line(line);
    for (const double deadline = dialogue_.now() + allowed; const auto reply = line_before(deadline);) {
      if (*reply == "ok") return;
      if (reply->starts_with("error"))
        dialogue_.fail(fmt::format("it answers '{}' with {}", line, excerpt(*reply)));
      const std::vector<std::string_view> sides = split(*reply, '=');
      if (!reply->starts_with('$') || sides.size() != 2 || sides[1].empty()) continue;
      const auto number = parse_number(sides[0].substr(1));
      const auto value = parse_number(split(sides[1], ' ').front());
      if (number && value) settings_[*number] = *value;
    }
    dialogue_.fail_silent(line);
  }

  std::optional<GrblStatus> status_before(double deadline) {
    dialogue_.send_byte('?');
    while (const auto line = line_before(deadline)) {
      if (!is_status_line(*line)) continue;
      GrblStatus present = parse_grbl_status(*line);
      if (present.offset) offset_ = present.offset;
      return present;
    }
    return std::nullopt;
  }

  GrblStatus status() {
    const auto present = status_before(dialogue_.now() + dialogue_.timeout());
    if (!present) dialogue_.fail_silent("?");
    return *present;
  }

  [[nodiscard]] double setting(double number, double otherwise) const {
    return settings_.contains(number) ? settings_.at(number) : otherwise;
  }

  [[nodiscard]] StagePoint in_millimetres(StagePoint reported) const {
    const double scale = setting(13, 0) != 0 ? 25.4 : 1;
    return {scale * reported[0], scale * reported[1]};
  }

  [[nodiscard]] StagePoint position(const GrblStatus& present) const {
    if (present.machine) return in_millimetres(*present.machine);
    if (!present.work) dialogue_.fail("its status has no position");
    const StagePoint offset = offset_.value_or(StagePoint{});
    return in_millimetres({(*present.work)[0] + offset[0], (*present.work)[1] + offset[1]});
  }

  Dialogue dialogue_;
  double speed_;
  std::map<double, double> settings_;
  std::optional<StagePoint> offset_;
  std::array<StageAxis, 2> axes_;
  StagePoint target_{};
  bool may_be_moving_ = false;
  bool has_halted_itself_ = false;  ///< By an alarm or a reset.
  bool is_position_lost_ = false;
  bool is_stopping_ = false;
};

}  // namespace

std::unique_ptr<Stage> make_grbl_stage(Dialogue dialogue, double speed_mm_per_s) {
  if (speed_mm_per_s < 1.0 / 60)
    throw InputError("the speed is {} mm/s, and GRBL goes no slower than 1 mm a minute", speed_mm_per_s);
  return std::make_unique<GrblStage>(std::move(dialogue), speed_mm_per_s);
}

}  // namespace foucault
