#pragma once

#include <filesystem>

#include "foucault/inspection/keys/keys.h"
#include "foucault/inspection/problem/setup.h"

// Magnetic laws, bias currents and harmonics as the file gives them.

namespace foucault {

struct ScenarioSpec;
struct SetupSpec;
struct Values;

struct HysteresisSpec {
  Quantity saturation;
  Quantity shape;
  Quantity pinning;
  Quantity reversibility;
  Quantity coupling;
};

/// What a layer, a core or a filled body may have in place of its permeability.
struct LawSpec {
  Curve curve;
  HysteresisSpec hysteresis;

  [[nodiscard]] bool has_curve() const { return !curve.points.empty() || !curve.name.empty(); }
  [[nodiscard]] bool is_given() const { return has_curve() || hysteresis.saturation.has_value(); }
};

Keys keys_of(HysteresisSpec& hysteresis);
/// They follow the `relative_permeability` among `keys`.
Keys with_law_keys(LawSpec& law, Keys keys);

/// Gives a steady field its frequency of 0, fills in named curves, and checks all of it. Tables are looked
/// for beside the scenario's file.
void complete_magnetism(ScenarioSpec& spec, const std::filesystem::path& scenario);

/// Whether it has a law, or reads anything but its drives' own frequencies.
bool is_nonlinear(ScenarioSpec& spec);

Material with_law(Material linear, const LawSpec& law, const Values& values);
/// Turns the drives' frequencies into those of their harmonics.
Drive with_harmonics(Drive drive, const SetupSpec& setup);

}  // namespace foucault
