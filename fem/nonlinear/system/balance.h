#pragma once

#include <optional>

#include "foucault/fem/nonlinear/system/gmres.h"
#include "foucault/fem/nonlinear/system/steel.h"

namespace foucault::nonlinear {

class Balance;

/// Memory that one Balance at a time works in, and that outlasts it.
struct Workspace {
  const Balance* user = nullptr;  ///< Whose factors these are.
  LaneFactors by_instant;
  LaneFactors by_harmonic;
  Gmres gmres;
};

/// What the last Newton steps tell of the way that is left.
struct Doubt {
  double share =
      1;          ///< Of the last step, that is still to come. At 1 or more the steps are not yet quadratic.
  RealRows last;  ///< That step's change of the readings.
  RealRows earlier;  ///< The one before.
  double flux = 0;   ///< Its RMS change of B in the steel.

  /// Of the difference between two stages.
  [[nodiscard]] Doubt less(const Doubt& other) const {
    return {std::max(share, other.share), last - other.last, earlier - other.earlier,
            std::max(flux, other.flux)};
  }
};

/// Newton's method for the periodic steady state of one stage: harmonic balance, with the equations held at
/// each instant of a Period. Its unknown is a field, with a column for each instant.
///
/// A step solves (K(t) + M d/dt) δ = -r by GMRES. Two simpler problems precondition it in turn. The mean of K
/// parts it into harmonics, and is exact for a linear material; a constant α in place of d/dt parts it into
/// instants, and is exact without eddy currents:
///
///   δ ≈ (K(t) + αM)⁻¹ (mean K + αM) (mean K + M d/dt)⁻¹ (-r).
class Balance {
 public:
  Balance(const Space& space, Stage stage, const Period& period, bool remembers, RealRows start,
          Workspace& workspace);

  /// Throws Error once so many have been taken that it will not converge.
  void step();

  [[nodiscard]] const RealRows& field() const { return field_; }
  /// Of each port at each instant.
  [[nodiscard]] RealRows readings() const { return transposed_times(space_.numbering->weights(), field_); }
  /// None while the steps tell nothing.
  [[nodiscard]] const std::optional<Doubt>& doubt() const { return doubt_; }

  /// The answer to a vanishing drive round this steady field, as its real and imaginary part.
  [[nodiscard]] RealRows small_signal(double frequency_hz);

  /// How much a source at each unknown and instant would move a reading with these weights, roughly. It is
  /// the weights' own field with time running backwards, and without a loop's memory.
  [[nodiscard]] RealRows influence(const RealRows& weights);
  /// The inverse of that, exactly.
  [[nodiscard]] RealRows weights_of(const RealRows& influence) const;
  /// What the reading would lose without each unknown, roughly: the unknown, times its influence, times its
  /// stiffness. It needs the factors of influence().
  [[nodiscard]] Eigen::VectorXd parts_of(const RealRows& influence) const;
  /// The same for a port in the last small_signal().
  [[nodiscard]] Eigen::VectorXcd small_signal_parts_of(Eigen::Index port, const RealRows& answer);

 private:
  /// The preconditioner's matrices, for time that runs forwards or backwards.
  struct Sense {
    Sense(const Period& period, double rate, bool backwards);

    bool is_backwards;
    RealRows to_spectrum;
    RealRows excess;           ///< α - d/dt.
    RealRows spectral_excess;  ///< The same from a spectrum.
  };

  void linearise(bool is_limited);
  [[nodiscard]] double linear_tolerance() const;
  /// Returns the share of the residual that is left.
  double solve_linearised(const Sense& sense, const RealRows& side, double tolerance, RealRows& change);
  void factorise_instants();
  void factorise_harmonics();
  void precondition(const Sense& sense, const RealRows& scaled, RealRows& change, RealRows& image);
  void search_line(const RealRows& change);

  const Space& space_;
  const Space::Medium& medium_;
  const Period& period_;
  Workspace& workspace_;
  Steel steel_;
  Eigen::VectorXd drive_;
  Eigen::VectorXd bias_;
  double rate_;  // α
  RealRows start_;
  RealRows field_;
  RealRows residual_;
  RealRows spectrum_;
  RealRows product_;
  Sense forwards_;
  Eigen::VectorXd scales_;  // of the equations, so that air and steel count alike
  Steel::Surprise surprise_;
  bool needs_instants_ = true;
  bool needs_harmonics_ = true;
  int steps_ = 0;
  RealRows last_change_;
  std::optional<Doubt> doubt_;
};

}  // namespace foucault::nonlinear
