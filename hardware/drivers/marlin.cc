#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "foucault/hardware/drivers/stage.h"
#include "foucault/signals/tables/text.h"

namespace foucault {
namespace {

/// The numbers that follow `key`, as in "Count X:80 Y:160" or "Min: X0.00 Y0.00", if they have those letters.
std::optional<StagePoint> marlin_pair(std::string_view text, std::string_view key,
                                      std::string_view letters = "XY") {
  const std::size_t at = text.find(key);
  if (at == std::string_view::npos) return std::nullopt;
  const std::vector<std::string_view> words = split(text.substr(at + key.size()), ' ');
  if (words.size() < letters.size()) return std::nullopt;
  for (std::size_t i = 0; i < letters.size(); ++i)
    if (!words[i].starts_with(letters[i])) return std::nullopt;
  const auto number = [](std::string_view word) {
    return parse_number(word.substr(contains(word, ":") ? 2 : 1));
  };
  const auto x = number(words[0]);
  const auto y = number(words[1]);
  return x && y ? std::optional(StagePoint{*x, *y}) : std::nullopt;
}

/// The steps along X and Y in a reply to M114. A CoreXY machine counts those of its two motors.
std::optional<StagePoint> marlin_count(std::string_view line) {
  if (const auto motors = marlin_pair(line, "Count", "ABZ"))
    return StagePoint{((*motors)[0] + (*motors)[1]) / 2, ((*motors)[0] - (*motors)[1]) / 2};
  return marlin_pair(line, "Count");
}

/// Marlin 2. It runs commands in order, so a position that follows M400 was reported after the move.
class MarlinStage : public Stage {
 public:
  MarlinStage(Dialogue dialogue, double speed_mm_per_s)
      : dialogue_(std::move(dialogue)), speed_(speed_mm_per_s) {}

  State connect() override {
    const bool has_booted = wait_until_awake();
    // M220 scales every speed, and M205 T sets a lowest one.
    for (const char* line : {"G21", "G90", "M220 S100", "M205 T0", "M400"})
      command(line, dialogue_.timeout());
    const StagePoint steps_per_mm = marlin_pair(query("M92"), "M92").value_or(StagePoint{});
    for (const int axis : {0, 1}) {
      axes_[axis].steps_per_mm = checked_steps_per_mm(dialogue_, steps_per_mm[axis], "M92");
      axes_[axis].fewest_steps = stock_fewest_steps + most_miss(axis);
    }
    find_offset();
    const std::string endstops = query("M211");
    const auto low = marlin_pair(endstops, "Min:");
    const auto high = marlin_pair(endstops, "Max:");
    for (const int axis : {0, 1}) {
      StageAxis& described = axes_[axis];
      if (low && high)
        described.limits = {described.nearest_step((*low)[axis] - offset_[axis]),
                            described.nearest_step((*high)[axis] - offset_[axis])};
      if (!described.limits) described.doubt = "it reports no software endstops";
      if (has_booted) described.doubt = "it restarted when its port was opened";
    }
    return {target_, axes_, offset_, has_booted};
  }

  /// Marlin prints its offsets and steps a millimetre too coarsely to be sure of every step. After a narrow
  /// miss the aim is corrected, and the move made again from its start, as a short one would be dropped.
  void move_to(StagePoint target) override {
    constexpr int most_attempts = 4;
    const StagePoint start = std::exchange(target_, target);
    may_be_moving_ = true;
    for (int attempt = 1;; ++attempt) {
      run_to(target);
      const StagePoint at = report().counted;
      const StagePoint miss = steps_off(at);
      if (miss == StagePoint{0, 0}) break;
      if (attempt == most_attempts || std::abs(miss[0]) > most_miss(0) || std::abs(miss[1]) > most_miss(1))
        fail_at(at);
      // A quarter step less, or an aim at the border between two steps would only change sides.
      for (const int axis : {0, 1})
        if (miss[axis] != 0)
          offset_[axis] -= (miss[axis] - std::copysign(0.25, miss[axis])) / axes_[axis].steps_per_mm;
      run_to(start);
    }
    may_be_moving_ = false;
  }

  void confirm() override {
    if (const StagePoint at = report().counted; steps_off(at) != StagePoint{0, 0}) fail_at(at);
  }

  /// M410 does not brake, so the motors may slip.
  Halt stop() override {
    dialogue_.ignore_stop_requests();
    if (is_killed_) return {};
    if (!may_be_moving_ && !is_position_lost_) return {target_};
    dialogue_.send_line("M410");
    dialogue_.send_line("M114");
    for (const double deadline = dialogue_.now() + dialogue_.timeout() + quick_stop_time;
         const auto line = dialogue_.line_before(deadline);)
      if (marlin_pair(*line, "")) return {};
    dialogue_.fail_silent("M410");
  }

 private:
  struct Report {
    StagePoint commanded;  ///< With the offsets of G92 and M206, and with moves that were dropped.
    StagePoint counted;
  };

  static constexpr int stock_fewest_steps = 6;       // MIN_STEPS_PER_SEGMENT, which no command reports
  static constexpr double print_rounding = 0.00501;  // two decimals of a float
  static constexpr double quick_stop_time = 3;       // M410 runs twice, and pauses for a second each time

  /// In steps: by the rounding of the offset, and one for that of the steps a millimetre.
  [[nodiscard]] int most_miss(int axis) const {
    return 1 + static_cast<int>(axes_[axis].steps_in(print_rounding));
  }

  [[nodiscard]] StagePoint steps_off(StagePoint at) const {
    return {axes_[0].steps_in(at[0] - target_[0]), axes_[1].steps_in(at[1] - target_[1])};
  }

  [[noreturn]] void lose_position(std::string_view cause) {
    is_position_lost_ = true;
    dialogue_.fail(cause);
  }

  [[noreturn]] void fail_at(StagePoint at) {
    lose_position(
        fmt::format("its steps put it at X{:g} Y{:g}, not at X{:g} Y{:g}; its endstops may have cut the "
                    "move short, or its build drops so short a move",
                    at[0], at[1], target_[0], target_[1]));
  }

  /// Opening the port may restart the board, and the last program's move may still be running. Returns
  /// whether it restarted.
  bool wait_until_awake() {
    bool has_booted = false;
    for (const double deadline = dialogue_.now() + dialogue_.timeout(); dialogue_.now() < deadline;) {
      dialogue_.send_line("M114");
      for (const double next_try = dialogue_.now() + 1; const auto line = dialogue_.line_before(next_try);) {
        has_booted |= line->ends_with("start");  // a booting board may send noise first
        if (!marlin_pair(*line, "")) continue;
        dialogue_.drain(0.1);
        return has_booted;
      }
    }
    dialogue_.fail(
        "no Marlin answers here; check the device and the baud rate (a stock build needs --baud 250000), and "
        "reset it if it has halted");
  }

  /// Commanded and counted positions differ by the offsets, and by what was dropped or rounded of the last
  /// move. At rest, M410 only sets the commanded one by the steps, which leaves the offsets.
  void find_offset() {
    const auto offset_in = [](const Report& present) {
      StagePoint offset{present.commanded[0] - present.counted[0], present.commanded[1] - present.counted[1]};
      for (double& part : offset) part = std::abs(part) > print_rounding ? part : 0;
      return offset;
    };
    if (offset_in(report()) != StagePoint{0, 0}) command("M410", dialogue_.timeout() + quick_stop_time);
    const Report present = report();
    offset_ = offset_in(present);
    target_ = present.counted;
    commanded_ = {target_[0] + offset_[0], target_[1] + offset_[1]};
  }

  void run_to(StagePoint target) {
    const StagePoint from = std::exchange(commanded_, {target[0] + offset_[0], target[1] + offset_[1]});
    command(move_command(from, commanded_, speed_), dialogue_.timeout());
    command("M400", dialogue_.timeout() + 2 * distance(from, commanded_) / speed_);
  }

  /// Returns the lines before the ok. Busy lines extend the wait, but not for ever.
  std::string command(const std::string& line, double allowed, bool may_be_unknown = false) {
    dialogue_.send_line(line);
    const double last_deadline = dialogue_.now() + 4 * allowed;
    double deadline = dialogue_.now() + allowed;
    std::string lines;
    while (const auto reply = dialogue_.line_before(deadline)) {
      if (*reply == "ok" || reply->starts_with("ok ")) return lines;
      is_killed_ |= contains(*reply, "Printer halted");
      if (*reply == "start") lose_position("the controller was reset");
      if (contains(*reply, "Unknown command") && may_be_unknown) {
        dialogue_.drain(0.1);  // an ok may follow
        return "";
      }
      for (const char* fault : {"Error:", "Unknown command", "Resend:", "Printer halted", "endstops hit"})
        if (contains(*reply, fault))
          lose_position(fmt::format("it answers '{}' with {}", line, excerpt(*reply)));
      if (contains(*reply, "busy:"))
        deadline = std::min(last_deadline, std::max(deadline, dialogue_.now() + dialogue_.timeout()));
      if (constexpr std::size_t most_kept = 4096; lines.size() < most_kept) lines += *reply + '\n';
    }
    dialogue_.fail_silent(line);
  }

  /// The reply as one line, which is empty if this build lacks the command.
  std::string query(const std::string& line) {
    return replaced(command(line, dialogue_.timeout(), true), "\n", " ");
  }

  /// The last position is the reply; earlier ones may be automatic reports.
  Report report() {
    const std::string lines = command("M114", dialogue_.timeout());
    std::optional<Report> last;
    for (const std::string_view line : split(lines, '\n')) {
      const auto commanded = marlin_pair(line, "");
      const auto count = marlin_count(line);
      if (commanded && count)
        last = {*commanded, {(*count)[0] / axes_[0].steps_per_mm, (*count)[1] / axes_[1].steps_per_mm}};
    }
    if (!last) lose_position("its reply to M114 has no count of steps along X and Y");
    return *last;
  }

  Dialogue dialogue_;
  double speed_;
  std::array<StageAxis, 2> axes_;
  StagePoint offset_{};
  StagePoint target_{};
  StagePoint commanded_{};
  bool may_be_moving_ = false;
  bool is_position_lost_ = false;
  bool is_killed_ = false;
};

}  // namespace

std::unique_ptr<Stage> make_marlin_stage(Dialogue dialogue, double speed_mm_per_s) {
  return std::make_unique<MarlinStage>(std::move(dialogue), speed_mm_per_s);
}

}  // namespace foucault
