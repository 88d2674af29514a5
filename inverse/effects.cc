#include "foucault/inverse/effects.h"

#include "foucault/inverse/bench/careful_bench.h"
#include "foucault/inverse/bench/disturber.h"
#include "foucault/support/error.h"

namespace foucault::inverse {
namespace {

constexpr std::size_t max_disturbed_values = 40'000'000;

void visit_sizes(const Keys& keys, const std::string& prefix,
                 const std::function<void(const std::string&, double&)>& visit) {
  for (const Key& key : keys) {
    const std::string name = prefix + std::string(key.name);
    if (double* const* size = std::get_if<double*>(&key.target)) visit(name, **size);
    if (const Table* nested = std::get_if<Table>(&key.target)) visit_sizes(nested->keys(), name + ".", visit);
  }
}

bool has_more_than_noise(MeasurementEffects effects) {
  effects.noise = {};
  bool has_more = false;
  for_each_size(effects, [&](const std::string& /*key*/, double& size) { has_more |= size > 0; });
  return has_more;
}

}  // namespace

Signals with_effects(Signals signals, const MeasurementEffects& stated, std::uint64_t seed) {
  const MeasurementEffects effects =
      bench_for(signals, stated) == Bench::careful ? on_careful_bench(signals, stated) : stated;
  if (describe(effects).empty()) return signals;
  if (effects.repeats > 1 && signals.delta.size() * effects.repeats > max_disturbed_values)
    throw InputError("{}: {} repeats of {} readings exceed the limit of {}; use fewer repeats",
                     signals.source, effects.repeats, signals.delta.size(), max_disturbed_values);

  std::vector<std::size_t> originals;
  for (std::size_t i = 0; i < signals.cases.size(); ++i)
    originals.insert(originals.end(), signals.cases[i].is_test ? 1 : effects.repeats, i);
  Signals measured = Disturber(signals).measure(originals, effects, seed);
  for (std::size_t i = 0, repeat = 0; i < originals.size() && effects.repeats > 1; ++i) {
    CaseInfo& info = measured.cases[i];
    repeat = i > 0 && originals[i] == originals[i - 1] ? repeat + 1 : 1;
    if (info.group.empty()) {
      info.group = info.name;
      info.group_kind = GroupKind::partial;
    }
    if (!info.is_test) info.name += fmt::format("/{}", repeat);
  }
  if (has_more_than_noise(effects))
    for (CaseInfo& info : measured.cases) info.is_disturbed = true;
  measured.history.push_back("measurement effects: " + describe(effects));
  return measured;
}

void for_each_size(MeasurementEffects& effects,
                   const std::function<void(const std::string&, double&)>& visit) {
  visit_sizes(keys_of(effects), "", visit);
}

std::string describe(MeasurementEffects effects) {
  std::string text = effects.repeats > 1 ? fmt::format("repeats = {}", effects.repeats) : "";
  for_each_size(effects, [&](const std::string& name, double size) {
    if (size > 0) text += fmt::format("{}{} = {:g}", text.empty() ? "" : ", ", name, size);
  });
  return text;
}

}  // namespace foucault::inverse
