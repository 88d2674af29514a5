#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "foucault/indications/calibration.h"
#include "foucault/indications/pull.h"

// Finds the indications of long pulls and rasters, and reads them as an analyst does.
namespace foucault::indications {

struct SurveyOptions {
  /// By default the differences and mixes, or else all channels. Two coils alone are taken as a differential
  /// pair.
  std::optional<std::string> channel;
  /// The one to report. By default the one that spreads the standard's flaws best, or else the highest.
  std::optional<double> frequency_hz;
  double longest_mm = 100;  ///< The two ends of anything longer are listed apart.
  double threshold = 0;     ///< Fainter indications are left out. With a standard it is in volts.

  std::optional<Signals> standard;
  /// For a standard whose cases do not give their depths: its indications in order, each such as "100", "60",
  /// "near-20", "support", or "-" for one to pass over.
  std::vector<std::string> standard_flaws;
  double volts = 4;          ///< Of the through-wall hole, peak to peak.
  bool is_reversed = false;  ///< The pull's x runs the other way than the standard's.
};

/// `other` has a phase that no flaw has, as a deposit or a dent may. `unknown` could not be judged.
enum class Kind { unknown, flaw, support, other };

std::string_view name_of(Kind kind);

/// An indication in one channel at one frequency.
struct Reading {
  std::size_t series = 0;   ///< Counts the channels of each frequency in turn.
  double peak_to_peak = 0;  ///< In volts if that series is calibrated, else in the channel's unit.
  double phase_deg = 0;
  double signal_to_noise = 0;
};

struct Indication {
  std::size_t case_index = 0;
  double x_mm = 0;
  std::optional<double> z_mm;
  double length_mm = 0;  ///< Of its signal, which the probe's width adds to.
  Kind kind = Kind::unknown;
  Reading reading;  ///< The one that is reported.
  std::vector<Reading> all_readings;
  std::optional<Depth> depth;
  double depth_noise_percent = 0;  ///< Nine times in ten, noise moves the depth by less.
  std::vector<std::string> doubts;

  std::vector<Complex> figure;  ///< As it was measured, about its null, and calibrated like the reading.
  std::pair<Complex, Complex> chord;
};

struct Survey {
  Signals header;                  ///< The cases, frequencies and channels, without readings.
  std::size_t given_channels = 0;  ///< Those after them are differences that were added.
  std::vector<Pull> pulls;         ///< One for each case.
  std::vector<Pull> without_supports;
  std::vector<std::size_t> reported_series;
  std::map<std::size_t, Calibration> calibrations;  ///< By series.
  std::vector<Indication> indications;              ///< By case, then by x.
  std::vector<std::string> notes;

  [[nodiscard]] const ChannelInfo& channel(std::size_t series) const {
    return header.channels[series % header.channels.size()];
  }
  [[nodiscard]] double frequency_hz(std::size_t series) const {
    return header.frequencies_hz[series / header.channels.size()];
  }
  /// Such as "lead-trail.Z at 400 kHz".
  [[nodiscard]] std::string series_name(std::size_t series) const;
  [[nodiscard]] std::string unit(std::size_t series) const {
    return calibrations.contains(series) ? "V" : channel(series).unit();
  }
};

Survey find_indications(Signals signals, const SurveyOptions& options = {}, const Progress& progress = {});

}  // namespace foucault::indications
