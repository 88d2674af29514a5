#pragma once

#include <string_view>

#include "foucault/inspection/study_plan.h"
#include "foucault/learning/core/archive.h"
#include "foucault/learning/transforms/scan_view.h"
#include "foucault/signals/signals.h"

namespace foucault::inverse {

using learning::Index;
using learning::Matrix;

enum class Component { real, imaginary, magnitude, both };

/// The place of a word in one of the lists of names in study_plan.h.
int place_of(const std::vector<std::string_view>& names, std::string_view word);

/// Which readings a model takes, and how they become a row of numbers: one series along the scan for each
/// frequency, channel and part, in that order.
struct ModelInputs {
  std::vector<double> frequencies_hz;
  std::vector<std::string> channels;
  std::vector<double> x_mm;
  std::vector<double> z_mm;
  std::map<std::string, double> probe;
  Component component = Component::both;
  /// Whether the readings themselves count, as when conductivity is learnt, and not what a defect adds.
  bool uses_whole_readings = false;
  /// The sound specimen's real and imaginary part for each frequency and channel, or 0 if unknown.
  /// A change of magnitude is measured from it.
  std::vector<double> sound_readings;

  [[nodiscard]] Index parts() const { return component == Component::both ? 2 : 1; }
  [[nodiscard]] Index series_count() const {
    return parts() * std::ssize(frequencies_hz) * std::ssize(channels);
  }
  /// A view of the whole rows, with nothing taken out.
  [[nodiscard]] learning::ScanView::Options view() const;

  /// One part of a reading of the `pair`th frequency and channel.
  [[nodiscard]] double part_of(Complex reading, Component part, std::size_t pair) const;
  /// One row for each case of signals that `conform` has returned, and a last column of zeros for the located
  /// x.
  [[nodiscard]] Matrix rows_of(const Signals& conformed) const;

  void exchange(const learning::Archive& archive);
};

}  // namespace foucault::inverse
