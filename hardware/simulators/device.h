#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "foucault/hardware/simulators/carriage.h"
#include "foucault/hardware/simulators/faults.h"
#include "foucault/support/numbers.h"

// The instruments' own sides of their protocols. They share no code with the drivers, which they test.
namespace foucault {

/// Takes bytes and gives bytes, as time passes.
class VirtualDevice {
 public:
  explicit VirtualDevice(FaultPlan faults) : faults_(std::move(faults)) {}
  virtual ~VirtualDevice() = default;

  /// Moves on to that time, with the bytes that have come since, and returns those now due.
  std::string advance(double now, std::string_view input);
  [[nodiscard]] bool is_busy() const { return !output_.empty() || !lines_.empty() || is_waiting(); }
  /// Whether it wants the link dropped, which also forgets the conversation.
  bool hangs_up() { return std::exchange(hangs_up_, false); }
  void forget_conversation();

 protected:
  virtual void run_line(const std::string& line) = 0;
  /// Whether the byte acted at once, instead of joining a line.
  virtual bool run_byte(char /*byte*/) { return false; }
  virtual void tick() {}
  /// While it waits, lines queue up.
  [[nodiscard]] virtual bool is_waiting() const { return false; }
  [[nodiscard]] virtual bool ends_line(char byte) const { return byte == '\n'; }

  void say(std::string_view text, double delay = 0);
  /// Says the reply to the `count`-th reading, with any fault of the link that is planned for it.
  void say_reading(std::string_view text, std::size_t count);

  FaultPlan faults_;
  double now_ = 0;

 private:
  std::string line_;
  std::deque<std::string> lines_;
  std::deque<std::pair<double, std::string>> output_;
  bool hangs_up_ = false;
};

/// The probe's impedance where it now is; nothing at a frequency that was not simulated.
using VirtualProbe = std::function<std::optional<Complex>(double frequency_hz)>;

/// What a 6500B may answer to a setting. With `space`, its replies also lack their LF.
enum class Acknowledgement { none, space, line };

struct VirtualController {
  bool is_homed = true;     ///< Else it is just switched on, and counts from where the carriage stands.
  bool is_core_xy = false;  ///< Marlin then counts the steps of two motors, not of two axes.
};

std::unique_ptr<VirtualDevice> make_virtual_6500b(VirtualProbe probe, Acknowledgement acknowledgement,
                                                  const FaultPlan& faults);
std::unique_ptr<VirtualDevice> make_virtual_e4980a(VirtualProbe probe, const FaultPlan& faults);
std::unique_ptr<VirtualDevice> make_virtual_grbl(Carriage& carriage, VirtualController controller,
                                                 const FaultPlan& faults);
std::unique_ptr<VirtualDevice> make_virtual_marlin(Carriage& carriage, VirtualController controller,
                                                   const FaultPlan& faults);

}  // namespace foucault
