#pragma once

#include <array>

namespace foucault {

/// What carries the virtual probe. It stands on whole steps and takes time to start, travel and brake, so a
/// reading taken too early is a wrong one. Positions are millimetres from the low ends of its travel, and
/// nothing stops it from passing them.
class Carriage {
 public:
  using Point = std::array<double, 2>;

  struct Mechanics {
    double travel_mm = 400;
    Point steps_per_mm{80, 80};
    double acceleration = 500;  ///< In mm/s².
    double pace = 1;            ///< How many times faster than life it moves.
  };

  /// The extremes of the moves that it has begun.
  struct Record {
    Point lowest{};
    Point highest{};
    double top_speed = 0;
  };

  Carriage(const Mechanics& mechanics, Point start);

  [[nodiscard]] const Mechanics& mechanics() const { return mechanics_; }
  [[nodiscard]] Point nearest_step(Point place) const;
  [[nodiscard]] Point position(double now) const { return along(covered(elapsed(now))); }
  [[nodiscard]] Point target() const { return along(length_); }
  [[nodiscard]] bool is_moving(double now) const { return elapsed(now) < duration(); }
  [[nodiscard]] const Record& record() const { return record_; }

  void move(double now, Point target, double mm_per_s);
  /// Slows down to rest on its way.
  void brake(double now);
  /// Stops dead.
  void halt(double now);
  void start_record() { record_ = {target(), target()}; }

 private:
  [[nodiscard]] double elapsed(double now) const { return (now - departure_) * mechanics_.pace; }
  [[nodiscard]] double peak_speed() const;
  [[nodiscard]] double duration() const;
  [[nodiscard]] double covered(double time) const;
  [[nodiscard]] Point along(double way) const;

  Mechanics mechanics_;
  Point from_{};
  Point direction_{};
  double length_ = 0;
  double speed_ = 1;
  double departure_ = 0;
  Record record_;
};

}  // namespace foucault
