#pragma once

#include "foucault/inspection/problem/setup.h"

namespace foucault {

inline void set_currents(const TimeSlot& slot, std::vector<Coil>& coils) {
  for (Coil& coil : coils) coil.current = 0;
  for (const Term& term : slot.drive) coils[term.index].current = term.weight;
}

/// With the currents of one of channels_of(), and without time slots.
inline Setup in_time_slot(Setup setup, std::size_t channel) {
  if (setup.probe.slots.empty()) return setup;
  set_currents(setup.probe.slots.at(channel), setup.probe.coils);
  setup.probe.slots.clear();
  return setup;
}

}  // namespace foucault
