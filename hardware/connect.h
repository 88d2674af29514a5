#pragma once

#include <memory>
#include <string>

#include "foucault/hardware/drivers/analyzer.h"
#include "foucault/hardware/drivers/stage.h"

namespace foucault {

struct ConnectOptions {
  double timeout_s = 10;  ///< For one reply.
  double speed_mm_per_s = 5;
  unsigned baud = 115200;
  const StopRequest* stop = nullptr;
};

/// "wk6500b://HOST:PORT" or "e4980a://HOST:PORT".
std::unique_ptr<Analyzer> connect_analyzer(const std::string& address, const ConnectOptions& options);

/// "grbl:DEVICE" or "marlin:DEVICE".
std::unique_ptr<Stage> connect_stage(const std::string& address, const ConnectOptions& options);

}  // namespace foucault
