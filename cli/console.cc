#include "foucault/cli/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <memory>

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
    const Clock::time_point now = Clock::now();
    if (stage != stage_ || done < first_done_) {
      stage_ = stage;
      first_done_ = done;  // a resumed run starts above 0
      start_ = now;
      next_line_ = now + std::chrono::seconds(1);
    }
    if (done >= total) return erase();
    if (now < next_line_ || done == first_done_) return;
    next_line_ = now + std::chrono::milliseconds(on_terminal_ ? 200 : 5000);
    const double left =
        std::chrono::duration<double>(now - start_).count() / (done - first_done_) * (total - done);
    erase();
    fmt::print(stderr, "{}: {} of {}, {} left{}", stage, done, total, spoken_duration(left),
               on_terminal_ ? "" : "\n");
    showing_ = on_terminal_;
  }

  void erase() {
    if (showing_) fmt::print(stderr, "\r\033[K");
    showing_ = false;
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  bool showing_ = false;
  std::string stage_;
  std::size_t first_done_ = 0;
  Clock::time_point start_;
  Clock::time_point next_line_;
};

}  // namespace

Progress console_progress(const Arguments& arguments) {
  const auto line = std::make_shared<ProgressLine>();
  Progress progress;
  progress.warn = [line](std::string_view message) {
    line->erase();
    fmt::print(stderr, "foucault: warning: {}\n", message);
  };
  if (!arguments.has("quiet"))
    progress.advance = [line](std::string_view stage, std::size_t done, std::size_t total) {
      line->advance(stage, done, total);
    };
  return progress;
}

}  // namespace foucault::cli
