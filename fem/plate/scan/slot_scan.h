#pragma once

#include <Eigen/Core>
#include <span>

#include "foucault/fem/plate/grid/slot_plan.h"
#include "foucault/fem/plate/incident/lights.h"

namespace foucault::plate {

struct SlotScan {
  Eigen::MatrixXcd delta;  ///< Over (channel, place).
  Eigen::MatrixXcd
      echoes;  ///< Likewise: what the cores add to that, by sending the slots' field back to them.
  std::size_t unknowns = 0;
};

/// What the slots add to each reading on one plan's grid, with the probe at each of `places` in x and z.
SlotScan scan_slots(const Setup& setup, const Frequency& frequency, const SlotPlan& plan, const Light& light,
                    std::span<const SurfacePoint> places);

/// The fields of the network's excitations at each place, from those of its sources over (place, source).
Eigen::MatrixXcd driving_fields(const ProbeNetwork& network, const Eigen::MatrixXcd& source_fields);

}  // namespace foucault::plate
