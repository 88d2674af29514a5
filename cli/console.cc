#include "foucault/cli/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

namespace foucault::cli {

std::string spoken_duration(double seconds) {
  const auto whole = static_cast<long>(std::ceil(seconds));
  if (whole < 100) return fmt::format("{} s", whole);
  if (whole < 6000) return fmt::format("{} min", (whole + 30) / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

namespace {

/// One line that a terminal rewrites in place; a log gets a new line now and then.
class ProgressLine {
 public:
  void advance(std::string_view stage, std::size_t done, std::size_t total) {
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    if (stage != stage_ || done < first_done_) {
      stage_ = stage;
      first_done_ = done;  // a resumed run starts above 0
      start_ = now;
      next_line_ = now + std::chrono::seconds(1);
    }
    std::tie(done_, total_) = std::pair(done, total);
    if (done >= total) return erase();
    if (!ticker_.joinable()) ticker_ = std::jthread(std::bind_front(&ProgressLine::tick, this));
    if (now < next_line_ || done == first_done_) return;
    show(spoken_duration(seconds_so_far() / (done - first_done_) * (total - done)) + " left");
  }

  void warn(std::string_view message) {
    const std::scoped_lock lock(mutex_);
    erase();
    fmt::print(stderr, "foucault: warning: {}\n", message);
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// Shows that a long step is still under way.
  void tick(const std::stop_token& is_over) {
    std::condition_variable_any waiting;
    std::unique_lock lock(mutex_);
    while (!waiting.wait_for(lock, is_over, std::chrono::milliseconds(250),
                             [&] { return is_over.stop_requested(); }))
      if (done_ < total_ && Clock::now() > next_line_ + std::chrono::milliseconds(700))
        show(spoken_duration(seconds_so_far()) + " so far");
  }

  [[nodiscard]] double seconds_so_far() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

  void show(std::string_view time) {
    next_line_ = Clock::now() + std::chrono::milliseconds(on_terminal_ ? 200 : 5000);
    erase();
    fmt::print(stderr, "{}: {} of {}, {}{}", stage_, done_, total_, time, on_terminal_ ? "" : "\n");
    showing_ = on_terminal_;
  }

  void erase() {
    if (showing_) fmt::print(stderr, "\r\033[K");
    showing_ = false;
  }

  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  bool showing_ = false;
  std::string stage_;
  std::size_t first_done_ = 0;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
  Clock::time_point start_;
  Clock::time_point next_line_;
  std::mutex mutex_;
  std::jthread ticker_;  ///< Last, so that it ends first.
};

}  // namespace

Progress console_progress(const Arguments& arguments) {
  const auto line = std::make_shared<ProgressLine>();
  Progress progress;
  progress.warn = [line](std::string_view message) { line->warn(message); };
  if (!arguments.has("quiet"))
    progress.advance = [line](std::string_view stage, std::size_t done, std::size_t total) {
      line->advance(stage, done, total);
    };
  return progress;
}

}  // namespace foucault::cli
