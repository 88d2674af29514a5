#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "foucault/signals/signals.h"

// The channels that inspectors work with, from simulated and measured signals alike. Each step renames what
// it changes, so that no model or comparison takes it for a plain reading, and records what it did.
namespace foucault {

/// Adds the channel "lead-trail.Z" for the coils, or the channels, "lead" and "trail".
void add_difference(Signals& signals, const std::string& first, const std::string& second);
/// Adds those of the wanted channels that are missing, and whose names make them differences of two that are
/// there.
void add_named_differences(Signals& signals, const std::vector<std::string>& wanted);

/// Turns each channel at each frequency so that the readings of `lift_off`, two or more over sound metal at
/// growing gaps, run flat to the left. Each case goes by the readings of its own probe. "coil.Z" becomes
/// "coil-rotated.Z".
void rotate_lift_off_flat(Signals& signals, const Signals& lift_off);

/// Leaves, at `primary_hz` alone, that frequency's signal minus the real 2 x 2 map of the auxiliary one's
/// that best cancels the scan of `ring`. "coil.Z" becomes "coil-mix.Z".
void mix_frequencies(Signals& signals, const Signals& ring, double primary_hz, double auxiliary_hz);

/// Signals without cases, at the positions of `derived`, with the plain channels and the frequencies that its
/// channels were made from. A mix's auxiliary frequency comes after its own.
Signals plain_sources(const Signals& derived);
/// Does to each case of `plain` what was done to make the channels of one case of `derived`, so that a
/// model's readings can stand beside it. `plain` has at least the channels and frequencies of
/// `plain_sources`.
Signals derive_like(const Signals& plain, const Signals& derived, std::size_t case_index);

struct ChannelPlan {
  std::vector<std::pair<std::string, std::string>> differences;
  std::vector<std::string> kept;  ///< Of the plain channels and the differences; empty for all.
  std::optional<Signals> ring;
  std::optional<std::pair<double, double>>
      mix_hz;  ///< Of two frequencies, by default the higher and the lower.
  std::optional<Signals> lift_off;
};

/// Differences, then the mix, then the rotation. The ring and the lift-off go through the steps before
/// theirs.
void derive_channels(Signals& signals, ChannelPlan plan);

}  // namespace foucault
