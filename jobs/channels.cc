#include "foucault/signals/channels.h"
#include "foucault/jobs/jobs.h"
#include "foucault/signals/processing/scans.h"

namespace foucault::jobs {
namespace {

/// The signals of --NAME FILE, or of the input, cut down to the cases of --NAME-case.
std::optional<Signals> calibration_signals(const Request& request, const std::string& name,
                                           const Signals& input) {
  const auto file = request.text(name);
  const auto chosen = request.text(name + "-case");
  std::optional<Signals> signals;
  if (file) signals = request.signals(*file);
  const Signals& source = signals ? *signals : input;
  return chosen ? select_cases(source, find_cases(source, *chosen)) : signals;
}

}  // namespace

Signals channels(const Request& request) {
  Signals signals = request.signals(request.operands.at(0));
  ChannelPlan plan{.kept = request.words("keep"),
                   .ring = calibration_signals(request, "ring", signals),
                   .lift_off = calibration_signals(request, "lift-off", signals)};
  for (const std::string& pair : request.all("difference")) {
    const auto coils = option_parts("difference", pair, "COIL,COIL");
    plan.differences.emplace_back(coils[0], coils[1]);
  }
  if (request.has("mix")) {
    const std::vector<double> frequencies = request.numbers("mix", "PRIMARY_HZ,AUXILIARY_HZ");
    plan.mix_hz = {frequencies[0], frequencies[1]};
  }
  derive_channels(signals, std::move(plan));
  return signals;
}

}  // namespace foucault::jobs
