// Each driver against its simulator, with any bytes in place of some replies, and the simulator against those
// bytes. The input's first byte picks the instrument, the second the reply at which the rest takes over, and
// each ~ ends one reply.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "foucault/hardware/drivers/analyzer.h"
#include "foucault/hardware/drivers/stage.h"
#include "foucault/hardware/simulators/device.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

/// Time passes only while the driver waits, so timeouts cost nothing.
class ScriptedLink : public Link {
 public:
  ScriptedLink(VirtualDevice& device, int true_replies, std::string_view script)
      : Link("fuzz"), device_(device), true_replies_(true_replies), script_(script) {}

  void send(std::string_view bytes) override { sent_ += bytes; }
  [[nodiscard]] double now() const override { return now_; }

  std::string receive(double wait) override {
    if (now_ > 1e3) std::abort();  // a hang: all timeouts together are far shorter
    std::string reply = device_.advance(now_, std::exchange(sent_, {}));
    now_ += reply.empty() ? std::max(wait, 1e-3) : 1e-3;
    if (reply.empty() || true_replies_-- > 0 || script_.empty()) return reply;
    reply = script_.substr(0, script_.find('~'));
    script_.remove_prefix(std::min(reply.size() + 1, script_.size()));
    return reply;
  }

 private:
  VirtualDevice& device_;
  int true_replies_;
  std::string_view script_;
  std::string sent_;
  double now_ = 0;
};

void drive(Analyzer& analyzer) {
  analyzer.set_up({});
  static_cast<void>(analyzer.corrections());
  analyzer.set_frequency(1e3);
  for (int i = 0; i < 2; ++i)
    if (const auto reading = analyzer.measure();
        reading.doubt.empty() && !(std::abs(reading.impedance) < 2e38))
      std::abort();
}

void drive(Stage& stage) {
  const StagePoint start = stage.connect().position;
  stage.move_to({start[0] + 1, start[1]});
  stage.confirm();
  stage.stop();
}

void exchange(int instrument, int true_replies, std::string_view script) {
  const VirtualProbe probe = [](double) { return Complex(3, 4); };
  Carriage carriage({.travel_mm = 100, .pace = 1e6}, {50, 50});
  const auto device = instrument == 0   ? make_virtual_6500b(probe, Acknowledgement::none, {})
                      : instrument == 1 ? make_virtual_6500b(probe, Acknowledgement::space, {})
                      : instrument == 2 ? make_virtual_e4980a(probe, {})
                      : instrument == 3 ? make_virtual_grbl(carriage, {}, {})
                                        : make_virtual_marlin(carriage, {}, {});
  Dialogue dialogue(std::make_unique<ScriptedLink>(*device, true_replies, script), 0.5);
  try {
    if (instrument < 3)
      drive(*(instrument < 2 ? make_wayne_kerr_6500b : make_keysight_e4980a)(std::move(dialogue)));
    else
      drive(*(instrument == 3 ? make_grbl_stage : make_marlin_stage)(std::move(dialogue), 5));
  } catch (const Error&) {
    // A clear failure is a right answer; any other exception is a finding.
  }
  device->advance(2e3, script);
}

}  // namespace
}  // namespace foucault

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size >= 2)
    foucault::exchange(data[0] % 5, data[1] % 32, {reinterpret_cast<const char*>(data) + 2, size - 2});
  return 0;
}
