#include "foucault/signals/tables/time_headings.h"

#include <map>
#include <set>

#include "foucault/signals/tables/text.h"

namespace foucault {
namespace {

/// In brackets, or else the last word.
std::string stated_unit(const Heading& heading) {
  return heading.unit.empty() ? heading.key.substr(heading.key.rfind('_') + 1) : lower_case(heading.unit);
}

std::optional<double> scale_among(const std::map<std::string, double>& units, const std::string& unit) {
  const auto found = units.find(unit);
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::optional<double> seconds_in(std::string_view unit) {
  static const std::map<std::string, double> units{
      {"s", 1},       {"sec", 1},     {"secs", 1},           {"second", 1},          {"seconds", 1},
      {"ms", 1e-3},   {"msec", 1e-3}, {"millisecond", 1e-3}, {"milliseconds", 1e-3}, {"us", 1e-6},
      {"usec", 1e-6}, {"ns", 1e-9},   {"microsecond", 1e-6}, {"microseconds", 1e-6}, {"nsec", 1e-9}};
  // Instruments write µ as a single byte that is not UTF-8.
  return scale_among(units, replaced(parse_heading(unit).key, "\ufffd", "u"));
}

std::optional<double> time_unit(const Heading& heading) { return seconds_in(stated_unit(heading)); }

std::optional<double> current_unit(const Heading& heading) {
  static const std::map<std::string, double> units{{"a", 1},     {"amp", 1},   {"amps", 1}, {"ampere", 1},
                                                   {"ma", 1e-3}, {"ua", 1e-6}, {"ka", 1e3}};
  return scale_among(units, stated_unit(heading));
}

bool is_time(const Heading& heading) {
  static const std::set<std::string> names{"t",     "time",         "times",     "zeit",   "temps",
                                           "delay", "elapsed_time", "timestamp", "second", "seconds"};
  if (!time_unit(heading)) return heading.unit.empty() && names.contains(heading.key);
  const std::string stem =
      heading.unit.empty() ? heading.key.substr(0, heading.key.rfind('_')) : heading.name;
  // An oscilloscope calls its time base x.
  return names.contains(stem) || stem.ends_with("_time") || stem == "time_in" ||
         (!heading.unit.empty() && heading.unit != "S" && heading.unit != "mS" && heading.unit != "uS" &&
          (stem.empty() || stem == "x" || stem == "x_axis"));
}

}  // namespace foucault
