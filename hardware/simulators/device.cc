#include "foucault/hardware/simulators/device.h"

#include <algorithm>

#include "foucault/signals/tables/text.h"

namespace foucault {

std::string VirtualDevice::advance(double now, std::string_view input) {
  constexpr std::size_t buffer_size = 256;
  now_ = now;
  tick();
  const auto run_lines = [&] {
    while (!lines_.empty() && !is_waiting()) {
      const std::string line = std::move(lines_.front());
      lines_.pop_front();
      run_line(line);
    }
  };
  for (const char byte : input) {
    run_lines();
    if (run_byte(byte)) continue;
    if (!ends_line(byte) && line_.size() < buffer_size) line_ += byte;
    if (ends_line(byte) && lines_.size() < buffer_size)
      lines_.push_back(lower_case(trimmed(std::exchange(line_, {}))));
  }
  run_lines();
  std::string due;
  for (; !output_.empty() && output_.front().first <= now; output_.pop_front()) due += output_.front().second;
  return due;
}

void VirtualDevice::forget_conversation() {
  line_.clear();
  lines_.clear();
  output_.clear();
}

void VirtualDevice::say(std::string_view text, double delay) {
  const double start = std::max(now_ + delay, output_.empty() ? 0 : output_.back().first);
  // The last piece starts inside a number's exponent, where a cut does the most harm.
  const std::size_t last_piece =
      faults_.strikes(Fault::split) && text.size() > 2 ? text.find_last_not_of("\r\n") : 0;
  constexpr double pause = 0.015;
  output_.emplace_back(start, text.substr(0, last_piece));
  output_.emplace_back(start + (last_piece > 0 ? pause : 0), text.substr(std::min(last_piece, text.size())));
}

void VirtualDevice::say_reading(std::string_view text, std::size_t count) {
  constexpr double late_by = 1;
  hangs_up_ = faults_.strikes(Fault::drop, count);
  if (faults_.strikes(Fault::silence, count) || hangs_up_) return;
  if (faults_.strikes(Fault::cut, count)) text = text.substr(0, text.find_last_not_of('\n'));
  say(text, faults_.strikes(Fault::late, count) ? late_by : 0);
}

}  // namespace foucault
