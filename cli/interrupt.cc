#include "foucault/cli/interrupt.h"

#include <csignal>

namespace foucault::cli {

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
