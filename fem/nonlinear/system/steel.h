#pragma once

#include "foucault/fem/nonlinear/laws/periodic_loop.h"
#include "foucault/fem/nonlinear/system/lane_factors.h"
#include "foucault/fem/nonlinear/system/period.h"
#include "foucault/fem/nonlinear/system/space.h"

namespace foucault::nonlinear {

/// The laws at every point and instant, each replaced by its tangent at some point of it.
class Steel {
 public:
  /// How a new field differs from what the last tangents foresaw.
  struct Surprise {
    double missed = 0;     ///< ∫ |H - foreseen H| |change of B|, summed over the instants.
    double foreseen = 0;   ///< ∫ foreseen change of H · change of B, likewise.
    double flux_step = 0;  ///< The RMS change of B.
    bool is_lost = false;  ///< A hysteresis loop was not found.
  };

  /// Without `remembers`, a hysteretic steel follows its curve.
  Steel(const Space& space, Stage stage, const Period& period, bool remembers);

  [[nodiscard]] bool has_memory() const { return !loops_.empty(); }

  /// Takes new tangents, and adds ∫ H · curl v to the residual.
  ///
  /// A Newton step from below the knee lands far beyond it, although the H that it foresaw is about right.
  /// With `is_limited` the tangent is taken at that H or at the new B, whichever moves it less, much as
  /// circuit simulators treat a diode. Steps then need no damping, which a few points would force on all.
  Surprise linearise(const RealRows& field, bool is_limited, RealRows& residual);

  /// Adds the tangents' stiffness at each instant.
  void add_stiffness(LaneFactors& factors) const;
  /// Adds its mean over the instants.
  void add_mean_stiffness(std::vector<double>& values) const;
  /// Adds what a small signal meets round a steady field.
  void add_incremental_stiffness(std::vector<double>& values) const;
  /// Adds what a small change does to the residual at its own instant.
  void add_tangents(const RealRows& change, RealRows& image) const;
  /// Adds what earlier instants of a small change do to the residual.
  void add_memory(const RealRows& change, RealRows& image) const;

 private:
  template <class Reluctivity>
  void add_one_stiffness(const Reluctivity& reluctivity_at, std::vector<double>& values) const;
  [[nodiscard]] bool has_loops(const Law& law) const { return has_memory() && law.hysteresis; }

  const Space& space_;
  const Space::Medium& medium_;
  int samples_;
  int points_;        // of each cell
  LaneBuffer state_;  // by point: the tangent's B, H and dH/dB, each part with all its instants
  std::vector<PeriodicLoop> loops_;
};

}  // namespace foucault::nonlinear
