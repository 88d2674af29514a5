#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

namespace foucault {

/// What carries the virtual probe. It takes time to travel, so a reading taken too early is a wrong one.
/// Positions are millimetres from the middle of its travel, where the specimen's zero lies.
class Carriage {
 public:
  using Point = std::array<double, 2>;

  /// `pace` is how many times faster than life it moves.
  Carriage(double travel_mm, double pace) : travel_mm_(travel_mm), pace_(pace) {}

  [[nodiscard]] double travel_mm() const { return travel_mm_; }
  [[nodiscard]] Point position(double now) const;
  [[nodiscard]] Point target() const { return to_; }
  [[nodiscard]] bool is_moving(double now) const { return now < arrival_; }
  void move(double now, Point target, double mm_per_minute);
  void halt(double now) { move(now, position(now), 1); }

 private:
  double travel_mm_;
  double pace_;
  Point from_{};
  Point to_{};
  double departure_ = 0;
  double arrival_ = 0;
};

/// A line of G-code in lower case, such as "g1 x2.5 f300".
struct GcodeLine {
  std::array<std::optional<double>, 2> axes;
  std::optional<double> feed;
  std::vector<int> g_codes;
  std::optional<int> m_code;

  /// Nothing if a word is malformed.
  static std::optional<GcodeLine> parse(std::string_view line);
  [[nodiscard]] bool has(int g_code) const;
  /// `zero` is where the controller's coordinates start.
  [[nodiscard]] Carriage::Point target(Carriage::Point present, double zero, bool is_relative) const;
};

}  // namespace foucault
