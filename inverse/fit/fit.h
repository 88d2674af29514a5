#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/inverse/fit/forward_model.h"
#include "foucault/signals/signals.h"

namespace foucault::fit {

/// How well the mean of some repeats is known.
struct Repeatability {
  double error = 0;    ///< Its standard error, over the coil's whole impedance.
  double freedom = 0;  ///< Of that estimate; 0 if there were no repeats.
};

struct FitOptions {
  /// Whether `delta` is the change from air, and so holds the sound metal's signal too. The models' `base`
  /// must then be a change from air as well.
  bool is_change_from_air = false;

  /// How far any real probe is from its model, relative to the signal: a smooth error in gain and phase,
  /// which the intervals count even where the residual does not show it.
  double model_error = 0;
  /// A notch measured with the same probe has taken that error out of the defect's signal.
  bool is_calibrated = false;
  /// An error in gain alone, the same for all readings, which the intervals also count.
  double gain_error = 0;

  /// Tells a fit with the probe's errors the noise, where the residual cannot.
  Repeatability repeatability;

  /// The instrument's gain and phase by (frequency, channel), which multiply the defect's signal. Empty: 1.
  std::vector<Complex> gains;
  /// Finds them instead, on a defect of known size.
  bool fit_gains = false;

  /// Fits the sound metal's signal even if no unknown acts on it, as a standard's must be.
  bool fits_level = false;

  /// Fits what a defect adds even if no unknown acts on it, as a free outline's may be all that is open.
  bool fits_defect = false;

  /// Leaves each coil's own inductance free in whole readings, where the data can spare it.
  bool frees_inductance = false;

  /// How wobble moves the readings, by (frequency, channel). Any amount of it is fitted at each position.
  /// Empty: none.
  std::vector<Complex> wobble;

  /// A first guess by key, which saves the search if it leads to a fit that leaves only noise.
  std::map<std::string, double> start;

  /// Called, from any thread, as each of a candidate's `rounds_of_search` ends.
  std::function<void()> on_searched = [] {};
};

inline constexpr std::size_t rounds_of_search = 2;

/// A fitted number and its 90 % interval, in the unit of its key.
struct Estimate {
  std::string key;
  double value = 0;
  double low = 0;
  double high = 0;
};

std::vector<double> values_of(const std::vector<Estimate>& estimates);

struct Doubt {
  enum class Kind {
    on_bound,
    undetermined,
    model_error,
    confounded,
    second_solution,
    similar_shapes,
    unsolved_shape,
    poor_fit,
    poor_standard,
    coil_mismatch,
    unchecked,
    not_converged,
    wobble
  };

  Kind kind;
  std::vector<std::string> keys;
  std::string message;
};

/// As reports and JSON give it, such as "on-bound".
std::string_view word_for(Doubt::Kind kind);

/// The data and the fit along one scan, or along frequency.
struct FittedCurve {
  std::size_t channel = 0;
  std::size_t frequency = 0;  ///< Of a scan.
  bool is_sweep = false;
  bool is_level = false;       ///< The sound metal's signal, not what the defect adds.
  bool is_change = true;       ///< From air or from sound metal, not the whole reading.
  bool is_about_mean = false;  ///< The scan's mean is taken out, for want of a reference on sound metal.
  /// For each position of a scan, or each frequency of a sweep; NaN where nothing was read.
  std::vector<Complex> measured;
  std::vector<Complex> fitted;
};

struct Fit {
  std::size_t candidate = 0;  ///< Its place among the models given.
  std::vector<Estimate> estimates;
  std::vector<Doubt> doubts;
  double rms_of_peak = 0;      ///< The residual's RMS over the data's peak, pooled over the curves.
  bool is_only_noise = false;  ///< Neither the model nor the scans hold a signal, so their peak is noise too.
  double support = 1;          ///< Its share of the evidence among the candidates, from 0 to 1.
  std::map<std::string, double> resistance_offsets_ohm;  ///< By channel: drift, or the wire's resistance.
  std::vector<Complex> gains;                            ///< With `fit_gains`.
  std::vector<Estimate> probe_errors;                    ///< If they were fitted too.
  std::vector<FittedCurve> curves;                       ///< Of the best candidate only.
  std::vector<Complex> wobble;  ///< For the options of a second fit, if the residual calls for one.
  std::size_t solves = 0;
};

struct Ranking {
  std::vector<Fit> fits;                        ///< The best first.
  std::map<std::size_t, std::string> failures;  ///< Why a candidate could not be solved, by its place.
};

/// Fits each candidate model to one case by bounded least squares; one that is far behind only on rough
/// meshes. If none can be solved, the first one's Error is thrown. More unknowns than data is an InputError.
Ranking fit_case(std::span<const ForwardModel* const> candidates, const Signals& signals,
                 std::size_t case_index, const FitOptions& options = {});

/// Whether the positions lie on more than one line along x.
bool is_raster(const Signals& signals);

}  // namespace foucault::fit
