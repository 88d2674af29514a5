#include <fmt/core.h>

#include <algorithm>

#include "foucault/hardware/drivers/stage.h"
#include "foucault/signals/tables/text.h"

namespace foucault {
namespace {

/// The first X and Y of "X:1.00 Y:2.00 Z:3.00 E:0.00 Count X:80 ..." or of "X0.00 Y0.00 Z0.00".
std::optional<StagePoint> parse_marlin_point(std::string_view text) {
  const std::vector<std::string_view> words = split(text, ' ');
  if (words.size() < 2 || !words[0].starts_with('X') || !words[1].starts_with('Y')) return std::nullopt;
  const auto number = [](std::string_view word) {
    return parse_number(word.substr(contains(word, ":") ? 2 : 1));
  };
  const auto x = number(words[0]);
  const auto y = number(words[1]);
  return x && y ? std::optional(StagePoint{*x, *y}) : std::nullopt;
}

/// Marlin 2. It runs commands in order, so a position that follows M400 was reported after the move.
class MarlinStage : public Stage {
 public:
  MarlinStage(Dialogue dialogue, double speed_mm_per_s)
      : dialogue_(std::move(dialogue)), speed_(speed_mm_per_s) {}

  State connect() override {
    wait_until_awake();
    for (const char* line : {"G21", "G90", "M400"}) command(line, dialogue_.timeout());
    const std::array<Travel, 2> travel = software_endstops();
    return {target_ = position(), travel};
  }

  void move_to(StagePoint target) override {
    const double allowed = dialogue_.timeout() + 2 * distance(target_, target) / speed_;
    is_position_sure_ = false;  // until it has arrived: M410 loses steps
    command(move_command(target_, target, speed_), dialogue_.timeout());
    command("M400", allowed);
    target_ = target;
    confirm();
    is_position_sure_ = true;
  }

  void confirm() override {
    constexpr double printed_resolution = 0.011;
    const StagePoint at = position();
    if (distance(at, target_) > printed_resolution)
      lose_position(fmt::format("it is at X{} Y{}, not at X{} Y{}; its endstops may have cut the move short",
                                at[0], at[1], target_[0], target_[1]));
  }

  std::optional<StagePoint> stop() override {
    dialogue_.ignore_stop_requests();
    dialogue_.send_line("M410");
    return is_position_sure_ ? std::optional(target_) : std::nullopt;
  }

 private:
  [[noreturn]] void lose_position(std::string_view cause) {
    is_position_sure_ = false;
    dialogue_.fail(cause);
  }

  /// Opening the port may restart the board, and the last program's move may still be running.
  void wait_until_awake() {
    for (const double deadline = dialogue_.now() + dialogue_.timeout(); dialogue_.now() < deadline;) {
      dialogue_.send_line("M114");
      for (const double next_try = dialogue_.now() + 1; const auto line = dialogue_.line_before(next_try);)
        if (parse_marlin_point(*line)) return dialogue_.drain(0.1);
    }
    dialogue_.fail(
        "no Marlin answers here; check the device and the baud rate, and reset it if it has halted");
  }

  /// Returns the lines before the ok. Busy lines extend the wait, but not for ever.
  std::string command(const std::string& line, double allowed, bool may_be_unknown = false) {
    dialogue_.send_line(line);
    const double last_deadline = dialogue_.now() + 4 * allowed;
    double deadline = dialogue_.now() + allowed;
    std::string lines;
    while (const auto reply = dialogue_.line_before(deadline)) {
      if (*reply == "ok" || reply->starts_with("ok ")) return lines;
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

  StagePoint position() {
    const std::string lines = command("M114", dialogue_.timeout());
    for (const std::string_view line : split(lines, '\n'))
      if (const auto point = parse_marlin_point(line)) return *point;
    lose_position("its reply to M114 has no position");
  }

  /// Builds that have them answer M211 with "Min: X0.00 Y0.00 Z0.00 Max: X200.00 Y200.00 Z200.00".
  std::array<Travel, 2> software_endstops() {
    const std::string report = replaced(command("M211", dialogue_.timeout(), true), "\n", " ");
    const auto corner = [&](std::string_view key) {
      const std::size_t at = report.find(key);
      return at == std::string::npos ? std::nullopt
                                     : parse_marlin_point(std::string_view(report).substr(at + key.size()));
    };
    const auto low = corner("Min:");
    const auto high = corner("Max:");
    if (!low || !high) return {};
    return {Travel{(*low)[0], (*high)[0]}, Travel{(*low)[1], (*high)[1]}};
  }

  Dialogue dialogue_;
  double speed_;
  StagePoint target_{};
  bool is_position_sure_ = true;
};

}  // namespace

std::unique_ptr<Stage> make_marlin_stage(Dialogue dialogue, double speed_mm_per_s) {
  return std::make_unique<MarlinStage>(std::move(dialogue), speed_mm_per_s);
}

}  // namespace foucault
