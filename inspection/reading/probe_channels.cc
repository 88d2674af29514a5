#include <algorithm>
#include <set>

#include "foucault/inspection/reading/probe_placement.h"
#include "foucault/support/spelling.h"

namespace foucault {
namespace {

/// A port is called by its channel's name and, if it is a coil, by its own with any of its suffixes.
bool is_called(const Probe& probe, const Channel& port, std::string_view name) {
  if (!port.is_coil()) return name == port.name;
  const std::string& own = probe.coils[port.part].name;
  return name == own || name == own + ".Z" || name == own + ".V";
}

std::vector<Term> terms_of(const WeightedNames& sum, const Probe& probe, std::span<const Channel> ports,
                           const std::string& path) {
  const auto find = [&](std::string_view name) {
    return std::ranges::find_if(ports, [&](const Channel& port) { return is_called(probe, port, name); });
  };
  std::vector<Term> terms;
  for (const auto& [name, weight] : sum.terms) {
    const bool is_negated = find(name) == ports.end() && name.starts_with('-');
    const auto port = find(std::string_view(name).substr(is_negated ? 1 : 0));
    if (port == ports.end()) {
      std::vector<std::string> known;
      for (const Channel& each : ports)
        known.push_back(each.is_coil() ? probe.coils[each.part].name : each.name);
      throw KeyError(path, "names '{}', which the probe does not have{}", name, suggestion(name, known));
    }
    const auto index = static_cast<std::size_t>(port - ports.begin());
    if (std::ranges::count(terms, index, &Term::index) > 0) throw KeyError(path, "names '{}' twice", name);
    if (weight != 0) terms.push_back({index, is_negated ? -weight : weight});
  }
  if (terms.empty()) throw KeyError(path, "is empty; name a coil, with a weight other than 0");
  std::ranges::sort(terms, {}, &Term::index);
  return terms;
}

std::vector<Term> drive_of(const ChannelSpec& channel, const Probe& probe, std::span<const Channel> ports,
                           const std::string& path) {
  std::vector<Term> drive;
  if (!channel.drive.terms.empty())
    drive = terms_of(channel.drive, probe, ports.first(probe.coils.size()), path);
  for (std::size_t i = 0; i < probe.coils.size() && channel.drive.terms.empty(); ++i)
    if (probe.coils[i].current != 0) drive.push_back({i, 1});
  if (drive.empty()) throw KeyError(path, "is missing, and no coil has a current_a; name the coils to drive");
  for (Term& term : drive)
    if (const double current = probe.coils[term.index].current; current != 0) term.weight *= current;
  return drive;
}

void check_one_unit(const TimeSlot& slot, std::span<const Channel> ports, const std::string& path) {
  const auto unit_of = [&](const Term& term) -> std::string_view {
    if (!ports[term.index].is_coil()) return "a sensor's field";
    return std::ranges::count(slot.drive, term.index, &Term::index) > 0 ? "a driven coil's impedance"
                                                                        : "a pick-up's voltage";
  };
  for (const Term& term : slot.read)
    if (unit_of(term) != unit_of(slot.read.front()))
      throw KeyError(path, "adds {} to {}; read them in two channels", unit_of(term),
                     unit_of(slot.read.front()));
}

}  // namespace

std::vector<TimeSlot> make_slots(const ProbeSpec& spec, const Setup& setup) {
  if (spec.channels.empty()) return {};
  if (setup.drive.pulse && setup.drive.pulse->source)
    throw KeyError("probe.channel", "needs given currents, and cannot go with a pulse's voltage source");
  const std::vector<Channel> ports = ports_of(setup);
  std::set<std::string> names;
  std::vector<TimeSlot> slots;
  for (const ChannelSpec& channel : spec.channels) {
    const std::string path = fmt::format("probe.channel[{}]", slots.size());
    if (channel.name.empty() || !names.insert(channel.name).second)
      throw KeyError(path + ".name", "is '{}'; each channel needs a name of its own", channel.name);
    slots.push_back({channel.name, drive_of(channel, setup.probe, ports, path + ".drive"),
                     terms_of(channel.read, setup.probe, ports, path + ".read")});
    check_one_unit(slots.back(), ports, path + ".read");
  }
  return slots;
}

}  // namespace foucault
