#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "foucault/report/page.h"
#include "foucault/signals/signals.h"

namespace foucault::report {

enum class Component { real, imaginary, magnitude };

/// Complex readings of one channel along a scan or a sweep, in SI.
struct Trace {
  std::string name;
  std::vector<double> along;  ///< x in mm, the frequency in Hz or the time in s.
  std::vector<Complex> values;
  Series::Style style = Series::Style::line;
  std::string group;  ///< As in Series.
};

/// Traces of one channel to be shown together. The plots choose the unit's prefix, such as mΩ or µT.
struct TraceSet {
  std::string title;
  ChannelInfo channel;    ///< It sets the symbols and the unit.
  bool is_change = true;  ///< What a defect adds (ΔR), not the whole reading (R).
  bool is_sweep = false;  ///< Along frequency or time, and not along the scan.
  bool is_over_time = false;
  std::vector<Trace> traces;
};

/// The part that was read, if it is only one. Nothing else of such a channel is drawn.
std::optional<Component> only_component(const ChannelInfo& channel);

/// The trace of a scan's or a sweep's values, in rising order, at the places where `guide` was read. Of a
/// raster it is the line through the guide's peak.
Trace trace_of(const Signals& signals, const std::vector<Complex>& values, const std::vector<Complex>& guide,
               bool is_sweep);

/// The scans of the chosen cases: their deviations, or the whole readings where none has a deviation.
/// Of a raster, the line through each case's peak. Cases of one label share a colour when there are many.
TraceSet scan_traces(const Signals& signals, std::span<const std::size_t> cases, std::size_t frequency,
                     std::size_t channel);

/// Likewise along frequency or time, at one position.
TraceSet sweep_traces(const Signals& signals, std::span<const std::size_t> cases, std::size_t position,
                      std::size_t channel);

Plot deviation_curves(const TraceSet& set, Component component);

/// The size of pulses that span decades, on logarithmic axes.
std::optional<Plot> decay_curves(const TraceSet& set);

/// The imaginary part over the real part at equal scales, so that phase angles read true. A change of
/// impedance or voltage along a sweep is divided by ω, or its highest frequencies would hide all others.
Plot impedance_plane(const TraceSet& set);

/// The phase, and the logarithm of the amplitude, of the scans' whole readings over their base: what
/// remote-field sizing reads. None unless the channel is a receiver's whose reading changes by a good part of
/// itself.
std::vector<Plot> phase_and_log_amplitude(const Signals& signals, std::span<const std::size_t> cases,
                                          std::size_t frequency, std::size_t channel);

/// Adds both parts, the impedance plane and the residual of a set of two traces: a model's, then the data's
/// at the same places.
void add_overlay(Page& page, const TraceSet& set);

/// A set's only trace, which has a value for each position of the raster.
Image c_scan(const Signals& raster, const TraceSet& set, Component component);

/// One case of a raster scan.
Image c_scan(const Signals& signals, std::size_t case_index, std::size_t frequency, std::size_t channel,
             Component component);

/// At most `count` cases, spread evenly over the labels and over each label's cases.
std::vector<std::size_t> representative_cases(const Signals& signals, std::size_t count);

/// Such as "900 Hz" or "1.5 MHz".
std::string frequency_text(double frequency_hz);
/// Such as "250 µs".
std::string prefixed(double value, std::string_view unit);
/// One of their frequencies or times.
std::string sample_text(const Signals& signals, std::size_t sample);

}  // namespace foucault::report
