#include "foucault/hardware/simulators/carriage.h"

#include <algorithm>
#include <cmath>

namespace foucault {

Carriage::Carriage(const Mechanics& mechanics, Point start)
    : mechanics_(mechanics), from_(nearest_step(start)) {
  start_record();
}

Carriage::Point Carriage::nearest_step(Point place) const {
  for (const int axis : {0, 1})
    place[axis] = std::round(place[axis] * mechanics_.steps_per_mm[axis]) / mechanics_.steps_per_mm[axis];
  return place;
}

double Carriage::peak_speed() const { return std::min(speed_, std::sqrt(mechanics_.acceleration * length_)); }

double Carriage::duration() const {
  return length_ == 0 ? 0 : length_ / peak_speed() + peak_speed() / mechanics_.acceleration;
}

/// The speed is a trapezoid over time.
double Carriage::covered(double time) const {
  const double ramp = peak_speed() / mechanics_.acceleration;
  const double left = std::max(duration() - time, 0.0);
  if (left <= ramp) return length_ - mechanics_.acceleration * left * left / 2;
  return time < ramp ? mechanics_.acceleration * time * time / 2 : peak_speed() * (time - ramp / 2);
}

Carriage::Point Carriage::along(double way) const {
  return nearest_step({from_[0] + way * direction_[0], from_[1] + way * direction_[1]});
}

void Carriage::move(double now, Point target, double mm_per_s) {
  halt(now);
  target = nearest_step(target);
  length_ = std::hypot(target[0] - from_[0], target[1] - from_[1]);
  speed_ = mm_per_s;
  record_.top_speed = std::max(record_.top_speed, peak_speed());
  for (const int axis : {0, 1}) {
    direction_[axis] = length_ == 0 ? 0 : (target[axis] - from_[axis]) / length_;
    record_.lowest[axis] = std::min(record_.lowest[axis], target[axis]);
    record_.highest[axis] = std::max(record_.highest[axis], target[axis]);
  }
}

/// A braked move is a shorter one that began in the same way.
void Carriage::brake(double now) {
  const double speed = std::min(peak_speed(), mechanics_.acceleration * elapsed(now));
  length_ = std::min(length_, covered(elapsed(now)) + speed * speed / (2 * mechanics_.acceleration));
}

void Carriage::halt(double now) {
  from_ = position(now);
  length_ = 0;
  departure_ = now;
}

}  // namespace foucault
