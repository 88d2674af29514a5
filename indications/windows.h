#pragma once

#include "foucault/indications/survey.h"
#include "foucault/inverse/model.h"

namespace foucault::indications {

/// Short scans of the indications that are not supports, one case each, for a fit or a model to take.
struct Windows {
  /// Changes from the sound metal on either side. The supports' signal is taken out, and a neighbour's is
  /// blanked.
  Signals signals;
  /// For each case, what to add to its positions to get the pull's.
  std::vector<double> x_offsets_mm;
  std::vector<double> z_offsets_mm;
  std::vector<bool> is_crowded;  ///< A neighbour's signal reaches into its own.
};

/// Each indication lies in the middle of its window, to the nearest reading. The windows span the given
/// positions.
Windows cut_windows(const Survey& survey, const std::vector<double>& x_mm, const std::vector<double>& z_mm);

/// The model's answer for each window, with places in the pull.
std::vector<inverse::Answer> infer_each(const inverse::Model& model, const Windows& windows);

}  // namespace foucault::indications
