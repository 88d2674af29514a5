#pragma once

#include <string_view>

#include "foucault/inspection/study_plan.h"
#include "foucault/inverse/bench/wobble_filter.h"
#include "foucault/inverse/raster_thinning.h"
#include "foucault/learning/core/archive.h"
#include "foucault/learning/transforms/scan_view.h"
#include "foucault/signals/signals.h"

namespace foucault::inverse {

using learning::Index;
using learning::Matrix;

enum class Component { real, imaginary, magnitude, both };

/// The place of a word in one of the lists of names in study_plan.h.
int place_of(const std::vector<std::string_view>& names, std::string_view word);

/// The parts that a channel must read to tell that component.
ChannelInfo::Parts parts_for(Component component);
/// Whether a channel that reads these parts tells that component.
bool tells(ChannelInfo::Parts parts, Component component);

/// Which readings a model takes, and how they become a row of numbers: one series along the scan for each
/// frequency or time, channel and part, in that order.
struct ModelInputs {
  std::vector<double> frequencies_hz;
  std::vector<double> times_s;        ///< In place of the frequencies.
  std::vector<ChannelInfo> channels;  ///< Their names, what they read, and the parts that the model needs.
  std::vector<double> x_mm;
  std::vector<double> z_mm;
  std::map<std::string, double> probe;
  Component component = Component::both;
  /// Whether the readings themselves count, as when conductivity is learnt, and not what a defect adds.
  bool uses_whole_readings = false;
  /// The sound specimen's real and imaginary part for each frequency and channel, or 0 if unknown.
  /// A change of magnitude is measured from it.
  std::vector<double> sound_readings;
  /// Whether the sound specimen's reading varied along the training scans, as it does past a fastener.
  bool has_features = false;
  RasterThinning thinning;
  WobbleFilter wobble_filter;

  [[nodiscard]] bool is_over_time() const { return !times_s.empty(); }
  [[nodiscard]] const std::vector<double>& samples() const {
    return is_over_time() ? times_s : frequencies_hz;
  }
  [[nodiscard]] Index parts() const { return component == Component::both ? 2 : 1; }
  [[nodiscard]] Index series_count() const { return parts() * std::ssize(samples()) * std::ssize(channels); }
  /// Of a series in a row.
  [[nodiscard]] Index length() const {
    return thinning.empty() ? std::ssize(x_mm) : thinning.coarse_length();
  }
  /// What the first or the second series of a channel holds.
  [[nodiscard]] Component component_of(Index part) const {
    return component == Component::both ? static_cast<Component>(part) : component;
  }
  /// A view of the whole rows, with nothing taken out.
  [[nodiscard]] learning::ScanView::Options view() const;

  /// One part of a reading of the `pair`th frequency and channel.
  [[nodiscard]] double part_of(Complex reading, Component part, std::size_t pair) const;
  /// A case of signals that `conform` has returned, with a row for each series and a column for each
  /// position.
  [[nodiscard]] Matrix series_of(const Signals& conformed, Index scan) const;
  /// One row for each case of such signals, thinned and with its wobble shrunk, and a last column
  /// of zeros for the located x.
  [[nodiscard]] Matrix rows_of(const Signals& conformed) const;
  /// One of those rows with its wobble restored, and a row for each series.
  [[nodiscard]] Matrix readings_of(const learning::Row& row) const;
  /// Takes the mean or the straight line out of each series.
  void level(Matrix& readings, learning::ScanView::Baseline baseline) const;

  void exchange(const learning::Archive& archive);
};

void exchange_channels(const learning::Archive& archive, std::vector<ChannelInfo>& channels);

}  // namespace foucault::inverse
