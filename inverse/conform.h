#pragma once

#include "foucault/inverse/inputs.h"

// Brings signals into the form that a model takes, or refuses them with the difference.
namespace foucault::inverse {

/// The model's frequencies and channels, from the same probe, at the signals' own positions.
Signals select_model_readings(const ModelInputs& inputs, Signals signals);

/// How a gap in a scan is filled.
enum class Bridge { spline, chord };

/// `select_model_readings`, resampled to the model's positions. Readings that no reference has been taken
/// from need a model that ignores offsets.
Signals conform(const ModelInputs& inputs, Signals signals, bool ignores_offsets,
                Bridge bridge = Bridge::spline);

/// The line scans that, within the model's positions, take a step well over the model's own.
std::vector<std::size_t> cases_with_gaps(const ModelInputs& inputs, const Signals& signals);

/// Whether a case is a scan's whole readings, from which no reference has been taken.
bool lacks_reference(const ModelInputs& inputs, const Signals& signals, std::size_t case_index);

// The steps that training shares.

/// These frequencies or times and channels, with differences formed where they are wanted.
Signals with_readings(Signals signals, const std::vector<double>& samples,
                      const std::vector<ChannelInfo>& channels, std::string_view user);
/// Each scan of a line at the wanted positions.
Signals resample_line(Signals signals, const std::vector<double>& x_mm, Bridge bridge = Bridge::spline);
/// Names the first reading that is missing.
void check_complete(const Signals& signals, std::string_view remedy);
/// Whether a case's base changes along the scan.
bool has_varying_base(const Signals& signals, std::size_t case_index);
/// Splits a case's whole readings by a constant, so that the offset which a model takes out is all that
/// changes.
void take_ends_as_reference(Signals& signals, std::size_t case_index);
/// As `ModelInputs::sound_readings` holds them.
std::vector<double> mean_sound_readings(const Signals& signals);

/// The widest step that a scan may take and still be resampled to these positions.
double widest_step(const std::vector<double>& x_mm);

}  // namespace foucault::inverse
