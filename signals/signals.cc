#include "foucault/signals/signals.h"

namespace foucault {

Signals select_cases(const Signals& signals, const std::vector<std::size_t>& chosen) {
  Signals part{.frequencies_hz = signals.frequencies_hz,
               .x_mm = signals.x_mm,
               .z_mm = signals.z_mm,
               .channels = signals.channels,
               .origin = signals.origin,
               .scenario = signals.scenario,
               .probe = signals.probe,
               .history = signals.history,
               .source = signals.source};
  const std::size_t count = signals.values_per_case();
  for (const std::size_t i : chosen) {
    part.cases.push_back(signals.cases.at(i));
    part.base.insert(part.base.end(), signals.base.begin() + i * count,
                     signals.base.begin() + (i + 1) * count);
    part.delta.insert(part.delta.end(), signals.delta.begin() + i * count,
                      signals.delta.begin() + (i + 1) * count);
  }
  return part;
}

}  // namespace foucault
