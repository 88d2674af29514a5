#include "foucault/hardware/simulators/carriage.h"

#include <algorithm>
#include <cmath>

#include "foucault/signals/tables/text.h"

namespace foucault {

Carriage::Point Carriage::position(double now) const {
  if (!is_moving(now)) return to_;
  const double done = (now - departure_) / (arrival_ - departure_);
  return {std::lerp(from_[0], to_[0], done), std::lerp(from_[1], to_[1], done)};
}

void Carriage::move(double now, Point target, double mm_per_minute) {
  from_ = position(now);
  to_ = target;
  departure_ = now;
  arrival_ = now + std::hypot(to_[0] - from_[0], to_[1] - from_[1]) / (mm_per_minute / 60 * pace_);
}

std::optional<GcodeLine> GcodeLine::parse(std::string_view line) {
  const std::string packed = replaced(std::string(line.substr(0, line.find_first_of(";("))), " ", "");
  GcodeLine words;
  for (std::size_t start = 0, end = 0; start < packed.size(); start = end) {
    end = std::min(packed.find_first_not_of("0123456789.+-", start + 1), packed.size());
    const auto number = parse_number(std::string_view(packed).substr(start + 1, end - start - 1));
    if (!number || std::abs(*number) > 1e6 || !contains("gmxyzfps", packed.substr(start, 1)))
      return std::nullopt;
    if (packed[start] == 'g') words.g_codes.push_back(static_cast<int>(*number));
    if (packed[start] == 'm') words.m_code = static_cast<int>(*number);
    if (packed[start] == 'x' || packed[start] == 'y') words.axes[packed[start] - 'x'] = number;
    if (packed[start] == 'f' && *number > 0) words.feed = number;
  }
  return words;
}

bool GcodeLine::has(int g_code) const { return std::ranges::count(g_codes, g_code) > 0; }

Carriage::Point GcodeLine::target(Carriage::Point present, double zero, bool is_relative) const {
  for (const int axis : {0, 1})
    if (axes[axis]) present[axis] = *axes[axis] + (is_relative ? present[axis] : zero);
  return present;
}

}  // namespace foucault
