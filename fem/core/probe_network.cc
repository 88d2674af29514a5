#include "foucault/fem/core/probe_network.h"

#include <algorithm>

#include "foucault/support/dense/factorisations.h"

namespace foucault {

ProbeNetwork::ProbeNetwork(const Setup& setup, Eigen::MatrixXcd echo)
    : ports_(std::ssize(ports_of(setup))), echo_(std::move(echo)) {
  const std::vector<Channel> channels = channels_of(setup);
  for (TimeSlot& slot : slots_of(setup)) {
    const Eigen::Index drive = std::ranges::find(excitations_, slot.drive) - excitations_.begin();
    if (drive == std::ssize(excitations_)) excitations_.push_back(slot.drive);
    // reading_per_flux() divides by the current only where a channel is one coil.
    if (!setup.probe.slots.empty() && channels[slots_.size()].quantity == Channel::Quantity::impedance)
      for (Term& term : slot.read)
        term.weight /= std::ranges::find(slot.drive, term.index, &Term::index)->weight;
    slots_.push_back({drive, std::move(slot.read)});
  }
  for (Eigen::Index mode = ports_; mode < sources(); ++mode)
    excitations_.push_back({{static_cast<std::size_t>(mode), 1}});
}

Eigen::VectorXcd ProbeNetwork::fluxes(const Linkages& linkages) const {
  Eigen::VectorXcd sums = Eigen::VectorXcd::Zero(channels());
  for (Eigen::Index channel = 0; channel < channels(); ++channel)
    for (const Term& term : slots_[channel].read)
      sums[channel] += term.weight * linkages(term.index, slots_[channel].drive);
  return sums;
}

Eigen::MatrixXcd ProbeNetwork::echoed(const Linkages& linkages, const Eigen::MatrixXcd& arriving) const {
  const auto among_modes = linkages.bottomRightCorner(modes(), modes());
  // Most defects send back a few per cent, so that a few echoes cost far less than a factorisation.
  constexpr int most_echoes = 16;
  constexpr double faintest_echo = 1e-11;
  Eigen::MatrixXcd latest = times(echo_, arriving);
  Eigen::MatrixXcd sum = latest;
  for (int count = 0; count < most_echoes; ++count) {
    if ((latest.colwise().squaredNorm().array() <=
         faintest_echo * faintest_echo * sum.colwise().squaredNorm().array())
            .all())
      return sum;
    sum += latest = times(echo_, times(among_modes, latest));
  }
  Eigen::MatrixXcd loop = -times(among_modes, echo_);
  loop.diagonal().array() += 1;
  return times(echo_, Lu<Complex>(std::move(loop)).solve(arriving));
}

Eigen::MatrixXcd ProbeNetwork::amplitudes(const Linkages& linkages) const {
  return echoed(linkages, linkages.bottomLeftCorner(modes(), drives()));
}

Eigen::VectorXcd ProbeNetwork::change(const Linkages& added) const {
  if (modes() == 0) return fluxes(added);
  return fluxes(added.leftCols(drives()) + times(added.rightCols(modes()), amplitudes(added)));
}

// With L for `there`, Δ for `added` and T for the echo, the difference of two sums of echoes is
// (1 - L T)⁻¹ Δ (1 - T (L + Δ))⁻¹.
Eigen::VectorXcd ProbeNetwork::change(const Linkages& added, const Linkages& there) const {
  if (modes() == 0) return fluxes(added);
  const Eigen::MatrixXcd first =
      added.leftCols(drives()) + times(added.rightCols(modes()), amplitudes(added + there));
  return fluxes(first + times(there.rightCols(modes()), echoed(there, first.bottomRows(modes()))));
}

}  // namespace foucault
