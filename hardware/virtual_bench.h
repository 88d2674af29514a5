#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "foucault/hardware/drivers/link.h"
#include "foucault/hardware/simulators/device.h"
#include "foucault/signals/signals.h"
#include "foucault/support/random.h"

namespace foucault {

struct VirtualBenchOptions {
  std::string analyzer = "wk6500b";  ///< Or "e4980a".
  std::string stage = "grbl";        ///< Or "marlin".
  unsigned short port = 0;           ///< 0 picks a free one.
  Acknowledgement acknowledgement = Acknowledgement::none;
  std::optional<std::string> coil;  ///< By default the first driven one.
  double noise_ohm = 0;             ///< The standard deviation of R and of X.
  std::uint64_t seed = 1;
  Carriage::Mechanics mechanics;
  VirtualController controller;
  std::optional<unsigned> baud;  ///< The only rate at which the stage hears; by default any.
  FaultPlan faults;
};

/// A simulated analyzer on a loopback port and a simulated stage on a pseudo-terminal, with a probe between
/// them that reads the first case of `specimen`. The stage starts in the middle of its travel, over x = 0;
/// beyond the scan, metal is sound.
class VirtualBench {
 public:
  VirtualBench(const Signals& specimen, const VirtualBenchOptions& options);
  VirtualBench(const VirtualBench&) = delete;
  VirtualBench& operator=(const VirtualBench&) = delete;

  /// As `connect_analyzer` and `connect_stage` take them.
  [[nodiscard]] std::string analyzer_address() const;
  [[nodiscard]] std::string stage_address() const;

  /// Serves one caller after another until a stop is requested.
  void serve(const StopRequest& stop);

 private:
  std::optional<Complex> probe_impedance(double frequency_hz);
  void serve_analyzer();

  VirtualBenchOptions options_;
  Signals specimen_;
  Random random_;
  Carriage carriage_;
  Carriage::Point start_;
  LoopbackListener listener_;
  std::unique_ptr<Link> caller_;
  std::unique_ptr<Link> terminal_;
  std::unique_ptr<VirtualDevice> analyzer_;
  std::unique_ptr<VirtualDevice> stage_;
};

}  // namespace foucault
