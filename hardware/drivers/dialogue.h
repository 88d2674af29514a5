#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "foucault/hardware/drivers/link.h"

namespace foucault {

/// Lines of text over a link. Every wait has an end, and throws once a stop is requested.
class Dialogue {
 public:
  /// `timeout` is how long the instrument may take over a reply.
  Dialogue(std::unique_ptr<Link> link, double timeout, const StopRequest* stop = nullptr)
      : link_(std::move(link)), timeout_(timeout), stop_(stop) {}

  void send_line(std::string_view line);
  void send_byte(char byte) { link_->send({&byte, 1}); }
  /// The next line that is not blank, if one ends before the deadline.
  std::optional<std::string> line_before(double deadline);
  /// Whether any bytes came in that time.
  bool listen(double wait);
  /// What has come and is not yet taken, without the blanks round it.
  [[nodiscard]] std::string_view unread() const;
  std::optional<std::string> take_line();
  std::string take_unread();
  /// Throws away input until there is none for that long.
  void drain(double quiet);

  [[nodiscard]] double now() const { return link_->now(); }
  [[nodiscard]] double timeout() const { return timeout_; }
  /// For stopping a stage, which a stop request must not cut short.
  void ignore_stop_requests() { stop_ = nullptr; }
  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail_silent(std::string_view command) const;

 private:
  std::unique_ptr<Link> link_;
  double timeout_;
  const StopRequest* stop_;
  std::string input_;
};

/// Throws if a stop is requested.
void check_stop(const StopRequest* stop);

}  // namespace foucault
