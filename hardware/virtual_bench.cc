#include "foucault/hardware/virtual_bench.h"

#include <algorithm>

#include "foucault/hardware/drivers/baud_rate.h"
#include "foucault/hardware/formats/column_map.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

Signals coil_over_specimen(const Signals& signals, const std::optional<std::string>& coil) {
  const auto driven = std::ranges::find_if(signals.channels, is_impedance);
  if (driven == signals.channels.end() || signals.cases.empty())
    throw InputError("{}: there is no impedance in it for an analyzer to read", signals.source);
  Signals specimen =
      select_readings(select_cases(signals, {0}), signals.frequencies_hz,
                      {coil ? channel_called(full_channel_name(*coil)) : *driven}, "the virtual bench");
  if (std::ranges::none_of(specimen.base, is_known))
    throw InputError("{}: it holds changes, and an analyzer reads whole impedances", signals.source);
  return specimen;
}

}  // namespace

VirtualBench::VirtualBench(const Signals& specimen, const VirtualBenchOptions& options)
    : options_(options),
      specimen_(coil_over_specimen(specimen, options.coil)),
      random_(options.seed),
      carriage_(options.mechanics, {options.mechanics.travel_mm / 2, options.mechanics.travel_mm / 2}),
      start_(carriage_.target()),
      listener_(options.port),
      terminal_(open_pseudo_terminal()) {
  const VirtualProbe probe = [this](double frequency_hz) { return probe_impedance(frequency_hz); };
  if (options.analyzer == "wk6500b")
    analyzer_ = make_virtual_6500b(probe, options.acknowledgement, options.faults);
  if (options.analyzer == "e4980a") analyzer_ = make_virtual_e4980a(probe, options.faults);
  if (options.stage == "grbl") stage_ = make_virtual_grbl(carriage_, options.controller, options.faults);
  if (options.stage == "marlin") stage_ = make_virtual_marlin(carriage_, options.controller, options.faults);
  if (!analyzer_)
    throw InputError("the analyzer is {}; it must be wk6500b or e4980a", excerpt(options.analyzer));
  if (!stage_) throw InputError("the stage is {}; it must be grbl or marlin", excerpt(options.stage));
}

std::string VirtualBench::analyzer_address() const {
  return fmt::format("{}://127.0.0.1:{}", options_.analyzer, listener_.port());
}

std::string VirtualBench::stage_address() const {
  return fmt::format("{}:{}", options_.stage, terminal_->name());
}

std::optional<Complex> VirtualBench::probe_impedance(double frequency_hz) {
  const auto frequency = match_frequencies({frequency_hz}, specimen_.frequencies_hz).front();
  if (!frequency) return std::nullopt;
  const Carriage::Point at = carriage_.position(terminal_->now());
  const auto [x, z] = carriage_.nearest_step({at[0] - start_[0], at[1] - start_[1]});
  const Signals here =
      resample(specimen_, {x}, specimen_.z_mm.empty() ? std::vector<double>() : std::vector{z});
  const Complex reading = here.base[*frequency] + here.delta[*frequency];
  const Complex noise{random_.normal(), random_.normal()};
  const Complex impedance =
      is_known(reading) ? reading : specimen_.base[specimen_.index(0, *frequency, 0, 0)];
  return is_known(impedance) ? std::optional(impedance + options_.noise_ohm * noise) : std::nullopt;
}

void VirtualBench::serve_analyzer() {
  if (!caller_) caller_ = listener_.accept();
  if (!caller_) return;
  try {
    const std::string input = caller_->receive(0);
    if (const std::string reply = analyzer_->advance(caller_->now(), input); !reply.empty())
      caller_->send(reply);
    if (!analyzer_->hangs_up()) return;
  } catch (const Error&) {
    // The caller has gone, which is no fault of the bench.
  }
  caller_.reset();
  analyzer_->forget_conversation();
}

void VirtualBench::serve(const StopRequest& stop) {
  while (!stop) {
    const bool is_busy = analyzer_->is_busy() || stage_->is_busy();
    wait_for_input({terminal_->descriptor(), caller_ ? caller_->descriptor() : listener_.descriptor()},
                   is_busy ? 0.002 : 0.1);
    std::string input = terminal_->receive(0);
    if (options_.baud && baud_rate(terminal_->descriptor()) != options_.baud) input.clear();
    if (const std::string reply = stage_->advance(terminal_->now(), input); !reply.empty())
      terminal_->send(reply);
    serve_analyzer();
  }
}

}  // namespace foucault
