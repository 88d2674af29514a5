#include "foucault/cli/interrupt.h"

#include <csignal>

#include "foucault/support/files.h"

namespace foucault::cli {

void end_by_signal(int number) {
  remove_open_drafts();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void remove_drafts_when_stopped() {
  for (const int number : {SIGINT, SIGTERM, SIGQUIT, SIGHUP, SIGPIPE})
    if (std::signal(number, end_by_signal) == SIG_IGN) std::signal(number, SIG_IGN);
}

const std::atomic<bool>& catch_interrupts() {
  static std::atomic<bool> is_interrupted = false;
  struct sigaction action {};
  action.sa_handler = [](int) { is_interrupted = true; };
  for (const int number : {SIGINT, SIGTERM, SIGQUIT}) sigaction(number, &action, nullptr);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // nohup stays in force
  std::signal(SIGPIPE, SIG_IGN);
  return is_interrupted;
}

}  // namespace foucault::cli
