#pragma once

#include <Eigen/Core>
#include <span>

#include "foucault/fem/plate/grid/slot_plan.h"
#include "foucault/fem/plate/incident/receivers.h"

namespace foucault::plate {

struct SlotScan {
  Eigen::MatrixXcd delta;  ///< Over (channel, place).
  std::size_t unknowns = 0;
};

/// What the slots add to each reading on one plan's grid, with the probe at each of `places` in x and z.
SlotScan scan_slots(const Setup& setup, const Frequency& frequency, const SlotPlan& plan,
                    IncidentField& incident, std::span<const SurfacePoint> places);

/// The driven coils' field at each place, from those of the channels over (place, channel).
Eigen::MatrixXcd driving_fields(const Setup& setup, const Eigen::MatrixXcd& channel_fields);

}  // namespace foucault::plate
