#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/signals/case_info.h"
#include "foucault/signals/channel_info.h"
#include "foucault/support/numbers.h"

namespace foucault {

/// Readings over (case, sample, position, channel), simulated or measured. A sample is a frequency or a time.
struct Signals {
  std::vector<CaseInfo> cases;
  std::vector<double> frequencies_hz;
  std::vector<double> times_s;  ///< In place of the frequencies: one of the two is empty.
  std::vector<double> x_mm;
  std::vector<double> z_mm;  ///< Empty for a line; for a raster, one per x.
  std::vector<ChannelInfo> channels;
  /// The reading over the sound specimen, which may vary along the scan; NaN where it is not known.
  std::vector<Complex> base;
  std::vector<Complex> delta;  ///< What the defect adds; NaN where nothing was read.

  std::string scenario;                 ///< The resolved scenario as TOML, if there was one.
  std::map<std::string, double> probe;  ///< The probe's fixed numbers by scenario key, if recorded.
  std::vector<std::string> history;     ///< Each import and correction, for people to read.
  std::string source;                   ///< The file that messages should name; not stored.

  [[nodiscard]] bool is_over_time() const { return !times_s.empty(); }
  [[nodiscard]] const std::vector<double>& samples() const {
    return is_over_time() ? times_s : frequencies_hz;
  }
  /// Such as "900 Hz" or "0.001 s".
  [[nodiscard]] std::string sample_name(std::size_t sample) const;
  [[nodiscard]] std::size_t values_per_case() const {
    return samples().size() * x_mm.size() * channels.size();
  }
  [[nodiscard]] std::size_t index(std::size_t case_index, std::size_t sample, std::size_t position,
                                  std::size_t channel) const {
    return ((case_index * samples().size() + sample) * x_mm.size() + position) * channels.size() + channel;
  }

  /// Its key in a case's `series`.
  [[nodiscard]] std::pair<std::string, double> series_key(std::size_t sample, std::size_t channel) const {
    return {channels[channel].name, is_over_time() ? 0 : frequencies_hz[sample]};
  }
  /// An empty one if nothing is known.
  [[nodiscard]] SeriesInfo series_info(std::size_t case_index, std::size_t sample, std::size_t channel) const;
};

/// The given cases alone, in that order.
Signals select_cases(const Signals& signals, const std::vector<std::size_t>& chosen);

/// Adds to a joined set's history those steps of a part that it lacks, up to a number that people will read.
void add_steps(std::vector<std::string>& history, const std::vector<std::string>& steps);

/// Refuses signals over time. `user` is what cannot take them, such as "training".
void require_frequencies(const Signals& signals, std::string_view user);

/// Whether there are cases, and all are so.
bool is_simulated(const Signals& signals);
bool is_measured(const Signals& signals);
/// Whether any case came from an instrument, or from the virtual bench.
bool has_measurements(const Signals& signals);
/// "simulated", "measured" or, if the cases differ or do not say, "unknown".
std::string_view origin_word(const Signals& signals);

/// Whether any case has that reference. Joined files may differ; see `CaseInfo::reference`.
bool has_reference(const Signals& signals, Reference reference);

}  // namespace foucault
