// Any bytes as a file to import: every format, the table reader and the signal table.
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "foucault/hardware/import.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/support/error.h"

namespace {

void import_and_check(const std::string& bytes, const foucault::ImportOptions& options) {
  using namespace foucault;
  try {
    const Signals signals = import_text(Lines("fuzz", bytes), options);
    if (signals.delta.empty() || signals.delta.size() != signals.cases.size() * signals.values_per_case())
      std::abort();
    for (const double frequency_hz : signals.frequencies_hz)
      if (!(frequency_hz > 0) || std::isinf(frequency_hz)) std::abort();
    resample_on_grid(signals, {0, 1, 2});
  } catch (const InputError&) {
    // A clear refusal is a right answer; any other exception is a finding.
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  import_and_check(bytes, {});
  if (size % 4 == 1) import_and_check(bytes, {.frequency_hz = 2.6e6, .channel = "pickup.V"});
  if (size % 4 == 2) import_and_check(bytes, {.tank_capacitance = 1e-9});
  if (size % 4 == 3) import_and_check(bytes, {.frequency_hz = 2.6e6});
  if (size % 4 == 0) import_and_check(bytes, {.columns = {"x_mm", "r", "x"}, .frequency_hz = 1e3});
  return 0;
}
