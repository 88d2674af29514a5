#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace foucault {

/// Set, by a signal handler or another thread, to end work at the bench.
using StopRequest = std::atomic<bool>;

/// Bytes to and from an instrument. A link that breaks throws Error. Times are in seconds.
class Link {
 public:
  explicit Link(std::string name) : name_(std::move(name)) {}
  virtual ~Link() = default;

  virtual void send(std::string_view bytes) = 0;
  /// What has arrived, as soon as anything has; empty if nothing does in that time.
  virtual std::string receive(double wait) = 0;
  [[nodiscard]] virtual double now() const;
  [[nodiscard]] virtual int descriptor() const { return -1; }
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::string name_;
};

std::unique_ptr<Link> open_tcp(const std::string& host, const std::string& port, double timeout);
/// For this process alone. Closing it does not reset the controller.
std::unique_ptr<Link> open_serial(const std::string& device, unsigned baud);

/// A serial port's far end. The link's name is the device for the other side to open.
std::unique_ptr<Link> open_pseudo_terminal();

/// Takes connections from this computer only.
class LoopbackListener {
 public:
  /// Port 0 picks a free one.
  explicit LoopbackListener(unsigned short port);
  ~LoopbackListener();

  [[nodiscard]] unsigned short port() const;
  [[nodiscard]] int descriptor() const;
  /// Null if nobody is calling.
  std::unique_ptr<Link> accept();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Whether any of the descriptors got input in that time. A signal ends the wait early.
bool wait_for_input(const std::vector<int>& descriptors, double wait);

}  // namespace foucault
