#include "foucault/inspection/problem/channel_places.h"

#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault {

std::vector<Placement> channel_places(const Setup& setup) {
  std::vector<Placement> of_ports;
  for (const Channel& port : ports_of(setup))
    of_ports.push_back(port.is_coil() ? setup.probe.coils[port.part].place
                                      : setup.probe.sensors[port.part].place);
  if (setup.probe.slots.empty()) return of_ports;
  std::vector<Placement> places;
  for (const TimeSlot& slot : setup.probe.slots) {
    // From the first driven coil, so that a pair at 350° and 10° does not look at 180°.
    const double first_angle = of_ports[slot.drive.front().index].around;
    Placement& mean = places.emplace_back(Placement{.around = first_angle});
    for (const std::vector<Term>* terms : {&slot.drive, &slot.read}) {
      const double share = 0.5 / static_cast<double>(terms->size());
      for (const Term& term : *terms) {
        const Placement& own = of_ports[term.index];
        mean = {mean.x + share * own.x, mean.y + share * own.y, mean.z + share * own.z,
                mean.around + share * std::remainder(own.around - first_angle, 2 * pi)};
      }
    }
  }
  return places;
}

}  // namespace foucault
