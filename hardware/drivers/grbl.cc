#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "foucault/hardware/drivers/stage.h"
#include "foucault/signals/tables/text.h"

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

/// GRBL 1.1. Positions are the machine's, which outlast a reset and the work offsets.
class GrblStage : public Stage {
 public:
  GrblStage(Dialogue dialogue, double speed_mm_per_s)
      : dialogue_(std::move(dialogue)), speed_(speed_mm_per_s) {}

  State connect() override {
    wait_until_awake();
    wait_until_idle(dialogue_.now() + dialogue_.timeout());
    dialogue_.drain(0.05);  // the last program's acknowledgements
    command("$$", dialogue_.timeout());
    command("G21", dialogue_.timeout());
    command("G90", dialogue_.timeout());
    constexpr int reports_between_offsets = 31;
    for (int i = 0; i < reports_between_offsets && !offset_; ++i) status();
    target_ = position(status());
    State state{target_};
    for (int axis = 0; axis < 2; ++axis) {
      const double length = setting(130 + axis, infinity);
      // Only homing ties the coordinates to the machine, and only the default build makes them negative.
      const bool is_homed = (setting(20, 0) != 0 || setting(22, 0) != 0) && target_[axis] <= 0;
      state.travel[axis] = is_homed ? Travel{-length, 0, length} : Travel{.length = length};
    }
    return state;
  }

  void move_to(StagePoint target) override {
    const double speed = std::min({speed_, setting(110, infinity) / 60, setting(111, infinity) / 60});
    const double allowed =
        dialogue_.timeout() + 2 * distance(target_, target) / std::max(speed, speed_ / 100);
    command(move_command(in_work_frame(target_), in_work_frame(target), speed_), dialogue_.timeout());
    target_ = target;
    command("G4 P0.01", allowed);  // a move's own ok means only that it is queued
    wait_until_idle(dialogue_.now() + allowed);
    confirm();
  }

  void confirm() override {
    const GrblStatus present = status();
    const StagePoint at = position(present);
    const double step = 1 / std::max(1.0, std::min(setting(100, 100), setting(101, 100)));
    if (present.state != "Idle" || distance(at, target_) > step + 0.004)
      lose_position(fmt::format("it is {} at X{} Y{}, and should stand at X{} Y{}", excerpt(present.state),
                                at[0], at[1], target_[0], target_[1]));
  }

  /// A hold slows down without losing steps; the reset then empties the queue, so that nothing resumes.
  std::optional<StagePoint> stop() override {
    dialogue_.ignore_stop_requests();
    is_stopping_ = true;
    dialogue_.send_byte('!');
    constexpr double longest_braking = 2;
    for (const double deadline = dialogue_.now() + longest_braking; dialogue_.now() < deadline;
         dialogue_.listen(0.01)) {
      const auto present = status_before(deadline);
      if (present && present->state.starts_with("Alarm")) return std::nullopt;  // halted, and locked
      if (!present || (present->state != "Idle" && present->state != "Hold:0" && present->state != "Hold"))
        continue;
      dialogue_.send_byte(soft_reset);
      return is_position_lost_ ? std::nullopt : std::optional(position(*present));
    }
    dialogue_.send_byte(soft_reset);
    return std::nullopt;
  }

 private:
  static constexpr char soft_reset = 0x18;

  [[noreturn]] void lose_position(std::string_view cause) {
    is_position_lost_ = true;
    dialogue_.fail(cause);
  }

  std::optional<std::string> line_before(double deadline) {
    auto line = dialogue_.line_before(deadline);
    if (!line || (!line->starts_with("ALARM") && !line->starts_with("Grbl"))) return line;
    is_position_lost_ = true;
    if (is_stopping_) return line;
    dialogue_.fail(line->starts_with("Grbl") ? "the controller was reset"
                                             : "the stage reports " + excerpt(*line));
  }

  /// Opening the port may restart the board, which hears nothing while it boots.
  void wait_until_awake() {
    for (const double deadline = dialogue_.now() + dialogue_.timeout(); dialogue_.now() < deadline;) {
      dialogue_.send_byte('?');
      for (const double next_try = dialogue_.now() + 0.25; const auto line = dialogue_.line_before(next_try);)
        if (is_status_line(*line)) return dialogue_.drain(0.02);
    }
    dialogue_.fail("no GRBL 1.1 answers here; check the device and the baud rate");
  }

  void wait_until_idle(double deadline) {
    for (std::string state; (state = status().state) != "Idle"; dialogue_.listen(0.01)) {
      if (state.starts_with("Alarm"))
        lose_position("it is locked by an alarm; home it ($H) or unlock it ($X) first");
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

  [[nodiscard]] StagePoint in_work_frame(StagePoint machine) const {
    const StagePoint offset = in_millimetres(offset_.value_or(StagePoint{}));
    return {machine[0] - offset[0], machine[1] - offset[1]};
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
  StagePoint target_{};
  bool is_position_lost_ = false;
  bool is_stopping_ = false;
};

}  // namespace

std::unique_ptr<Stage> make_grbl_stage(Dialogue dialogue, double speed_mm_per_s) {
  return std::make_unique<GrblStage>(std::move(dialogue), speed_mm_per_s);
}

}  // namespace foucault
