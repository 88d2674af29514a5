#pragma once

#include "foucault/fem/probe/cores/core_grid.h"

namespace foucault::probes {

/// Cores in free space, under fields of one order round their axis.
///
/// A field falls on them as a "drive": its coefficients on the outline, of A round the axis at order 0 and
/// else of -μ0 ψ. They answer with "sources" on the outline: rings of current, or of magnetic charge. The
/// product of sources and a drive is the flux between the two.
class CoreOrder {
 public:
  CoreOrder(const CoreGrid& grid, int order, Complex s);

  /// The sources for each drive. It is symmetric.
  [[nodiscard]] const Eigen::MatrixXcd& response() const { return response_; }
  /// The coefficients of the sources' A or μ0 ψ, over the functions of radius and of level.
  [[nodiscard]] Eigen::MatrixXd field_of(const Eigen::VectorXd& sources) const;

  /// The few patterns of sources that the world outside can drive and see.
  struct Modes {
    Eigen::MatrixXd sources;
    Eigen::MatrixXd
        drives;  ///< For each, one that sends a unit of flux through it and none through the others.
  };
  /// Their amplitudes, for the flux that each receives.
  [[nodiscard]] Eigen::MatrixXcd response_of(const Modes& modes) const;
  /// The world is all that lies at and behind the lookouts, which are half their distance from the cores
  /// apart. A mode is kept if a mirror there would send back more than `faintest` of it.
  [[nodiscard]] Modes modes_seen_from(std::span<const Meridian> lookouts, double faintest) const;

 private:
  /// The inverse of free space's form, between shape functions given by their factors in the axes' modes.
  [[nodiscard]] Eigen::MatrixXd half_inverse(const Eigen::MatrixXd& across, const Eigen::MatrixXd& up) const;

  const CoreGrid& grid_;
  double round_;  ///< The integral of the square of the factor round the axis.
  std::array<AxisModes, 2> modes_;
  Eigen::ArrayXXd inverse_form_;
  std::array<Eigen::MatrixXd, 2> outline_;  ///< Over (unknown, mode of the axis).
  Eigen::MatrixXd outline_inverse_;         ///< Their half_inverse().
  Eigen::MatrixXcd response_;
};

}  // namespace foucault::probes
