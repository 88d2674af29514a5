#pragma once

#include "foucault/inspection/scenario.h"
#include "harness.h"

namespace foucault::testing {

/// 14 lines: a coil 1 mm over 10 mm of metal.
inline const std::string planar_text = R"(geometry = "planar"
frequencies_hz = [1000]
[[layer]]
thickness_mm = 10
conductivity_s_per_m = 1e7
[probe]
lift_off_mm = 1
[[probe.coil]]
name = "coil"
inner_radius_mm = 2
outer_radius_mm = 4
height_mm = 3
turns = 100
current_a = 1
)";

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

/// The defect stands on line 16.
inline std::string with_defect(const std::string& keys, const std::string& setup = planar_text) {
  return setup + "[[case]]\ndefects = [{ " + keys + " }]\n";
}

inline Scenario parsed(const std::string& text) { return parse_scenario(text, "s.toml"); }

}  // namespace foucault::testing
