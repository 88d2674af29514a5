#pragma once

#include <Eigen/Core>
#include <vector>

#include "foucault/inspection/problem/setup.h"

namespace foucault {

/// How the flux linkages between a probe's sources make its channels.
///
/// The sources are ports_of(), each with the cores' answer to it over the bare layers, and then some modes of
/// the cores. What bodies change is a matrix of linkages at each position: a row for each source, and a
/// column for each of `excitations`. Those of several bodies add. Readings do not, as the cores send the
/// bodies' field back to them.
class ProbeNetwork {
 public:
  /// `echo` gives the modes' amplitudes from their linkages with a field that arrives from the layers.
  explicit ProbeNetwork(const Setup& setup, Eigen::MatrixXcd echo = {});

  [[nodiscard]] Eigen::Index channels() const { return std::ssize(slots_); }
  [[nodiscard]] Eigen::Index modes() const { return echo_.rows(); }
  [[nodiscard]] Eigen::Index sources() const { return ports_ + modes(); }
  [[nodiscard]] Eigen::Index drives() const { return std::ssize(excitations_) - modes(); }
  /// The size of one position's matrix.
  [[nodiscard]] Eigen::Index linkages() const { return sources() * std::ssize(excitations_); }
  /// As sums of sources: each distinct drive, then each mode.
  [[nodiscard]] const std::vector<std::vector<Term>>& excitations() const { return excitations_; }
  [[nodiscard]] const Eigen::MatrixXcd& echo() const { return echo_; }

  using Linkages = Eigen::Ref<const Eigen::MatrixXcd>;

  /// Each channel's flux, for reading_per_flux(), from a row for each port and a column for each drive.
  [[nodiscard]] Eigen::VectorXcd fluxes(const Linkages& linkages) const;
  /// What bodies add to that, with all echoes between them and the cores.
  [[nodiscard]] Eigen::VectorXcd change(const Linkages& added) const;
  /// Likewise where other bodies are there already. No two readings are subtracted.
  [[nodiscard]] Eigen::VectorXcd change(const Linkages& added, const Linkages& there) const;

 private:
  /// The modes' amplitudes under each drive.
  [[nodiscard]] Eigen::MatrixXcd amplitudes(const Linkages& linkages) const;
  [[nodiscard]] Eigen::MatrixXcd echoed(const Linkages& linkages, const Eigen::MatrixXcd& arriving) const;

  struct Slot {
    Eigen::Index drive;
    std::vector<Term> read;
  };
  Eigen::Index ports_;
  Eigen::MatrixXcd echo_;
  std::vector<std::vector<Term>> excitations_;
  std::vector<Slot> slots_;
};

}  // namespace foucault
