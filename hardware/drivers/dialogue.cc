#include "foucault/hardware/drivers/dialogue.h"

#include <algorithm>

#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault {

void check_stop(const StopRequest* stop) {
  if (stop != nullptr && *stop) throw Error("interrupted");
}

void Dialogue::send_line(std::string_view line) {
  check_stop(stop_);
  link_->send(std::string(line) + '\n');
}

bool Dialogue::listen(double wait) {
  constexpr double time_between_stop_checks = 0.05;
  constexpr std::size_t longest_reply = 4096;
  const double deadline = now() + wait;
  do {
    check_stop(stop_);
    const std::string bytes = link_->receive(std::min(deadline - now(), time_between_stop_checks));
    input_ += bytes;
    input_.erase(0, input_.find_first_not_of(" \t\r\n"));
    if (input_.size() > longest_reply) fail("its reply has no end; is this the right address and baud rate?");
    if (!bytes.empty()) return true;
  } while (now() < deadline);
  return false;
}

std::string_view Dialogue::unread() const { return trimmed(input_); }

std::optional<std::string> Dialogue::take_line() {
  const std::size_t end = input_.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line(trimmed(std::string_view(input_).substr(0, end)));
  input_.erase(0, input_.find_first_not_of(" \t\r\n", end));
  return line;
}

std::string Dialogue::take_unread() {
  std::string text(unread());
  input_.clear();
  return text;
}

std::optional<std::string> Dialogue::line_before(double deadline) {
  while (now() < deadline) {
    if (auto line = take_line()) return line;
    listen(deadline - now());
  }
  return std::nullopt;
}

void Dialogue::drain(double quiet) {
  const double deadline = now() + timeout_;
  do input_.clear();
  while (now() < deadline && listen(quiet));
}

void Dialogue::fail(std::string_view cause) const { throw Error("{}: {}", link_->name(), cause); }

void Dialogue::fail_silent(std::string_view command) const {
  fail(unread().empty() ? fmt::format("no reply to '{}' in time; --timeout-s allows more", command)
                        : fmt::format("the reply to '{}' broke off after {}", command, excerpt(unread())));
}

}  // namespace foucault
