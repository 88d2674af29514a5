#pragma once

#include "foucault/inverse/inputs.h"

// Brings signals into the form that a model takes, or refuses them with the difference.
namespace foucault::inverse {

/// Cuts training signals down to the readings that the plan asks for, and describes those. Every case must
/// have every reading.
ModelInputs choose_inputs(Signals& signals, const TrainingPlan& plan);

/// The model's frequencies and channels, from the same probe, at the signals' own positions.
Signals select_model_readings(const ModelInputs& inputs, Signals signals);

/// `select_model_readings`, resampled to the model's positions. Readings that no reference has been taken
/// from need a model that ignores offsets.
Signals conform(const ModelInputs& inputs, Signals signals, bool ignores_offsets);

/// Whether the signals are a scan's whole readings, from which no reference has been taken.
bool lacks_reference(const Signals& signals);

/// The widest step that a scan may take and still be resampled to these positions.
double widest_step(const std::vector<double>& x_mm);

}  // namespace foucault::inverse
