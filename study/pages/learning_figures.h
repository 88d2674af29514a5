#pragma once

#include <optional>

#include "foucault/report/plot.h"
#include "foucault/study/run.h"

// Pictures of what a model learnt and how it scored.
namespace foucault::study {

/// The loss over the iterations, if the estimator is a network.
std::optional<report::Plot> training_curve(const inverse::Estimator& estimator);

/// The pairs of readings that an LVQ classifies, with its prototypes and the single test cases, if the model
/// classifies by a pair.
std::optional<report::Plot> class_map(const Study& study);

/// The scans over two kernel-PCA components, counted from 0, if the model has so many.
std::optional<report::Plot> component_scatter(const inverse::Model& model, const Signals& signals,
                                              learning::Index across, learning::Index up);

/// For a comparison over noise levels or training shares, a plot of each target's score; else none.
std::vector<report::Plot> score_curves(const Study& study, std::size_t comparison);

report::HeatMap confusion_matrix(const inverse::ClassScore& score, std::string title);
report::Plot estimates_over_truth(const inverse::NumberScore& score, std::string title);

/// The line with its prediction band, over the peaks that it was fitted to.
report::Plot sizing_plot(const inverse::SizingFit& fit, const inverse::ModelInputs& inputs);
report::Plot sizing_residuals(const inverse::SizingFit& fit);

/// "R", "X", "|Z|" for impedances; else such as "real part".
std::string component_title(inverse::Component component, const inverse::ModelInputs& inputs);

}  // namespace foucault::study
