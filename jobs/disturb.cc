#include "foucault/inspection/keys/toml_keys.h"
#include "foucault/inverse/effects.h"
#include "foucault/jobs/jobs.h"
#include "foucault/jobs/study_of.h"

namespace foucault::jobs {

MeasurementEffects asked_effects(const Request& request, const std::optional<Scenario>& scenario) {
  MeasurementEffects effects = scenario ? scenario->study().training.effects : MeasurementEffects();
  if (const auto bench = request.choice("bench", bench_names)) effects.bench = bench_names[*bench];
  for (const std::string& line : request.all("set")) read_toml(line, "--set", keys_of(effects), [] {});
  MeasurementEffects stated;
  inverse::for_each_size(stated, [](const std::string& /*key*/, double& size) { size = not_a_number; });
  for (const std::string& line : request.all("set")) read_toml(line, "--set", keys_of(stated), [] {});
  inverse::for_each_size(stated, [&](const std::string& key, double& size) {
    if (size == 0 && effects.bench != bench_names[static_cast<int>(Bench::ideal)])
      request.progress.warn(
          fmt::format("{} = 0 leaves that effect at a careful bench's size; to add only the effects that you "
                      "state, give --bench ideal",
                      key));
  });
  return effects;
}

Signals disturb(const Request& request) {
  Signals signals = request.signals(request.operands.at(0));
  const std::optional<Scenario> scenario = study_of(request, signals);
  const std::size_t earlier_steps = signals.history.size();
  const std::string source = signals.source;
  signals = inverse::with_effects(std::move(signals), asked_effects(request, scenario),
                                  request.count("seed").value_or(scenario ? scenario->seed() : 0));
  if (signals.history.size() == earlier_steps)
    throw InputError("{}: no effect is asked for; give one, such as --set noise_of_peak=0.01", source);
  return signals;
}

}  // namespace foucault::jobs
