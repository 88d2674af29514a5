#include "foucault/fem/plate/scan/slot_scan.h"

#include <algorithm>

#include "foucault/fem/core/skeleton.h"
#include "foucault/fem/core/solver.h"
#include "foucault/fem/plate/system/projector.h"
#include "foucault/fem/plate/system/slot_system.h"

namespace foucault::plate {
namespace {

/// Zeroes the parts of fields that are zero by symmetry, so that rounding causes neither work nor signal.
void drop_rounding(std::vector<Eigen::MatrixXcd>& classes) {
  for (Eigen::Index column = 0; column < classes.front().cols(); ++column) {
    double whole = 0;
    for (const Eigen::MatrixXcd& fields : classes) whole += fields.col(column).squaredNorm();
    for (Eigen::MatrixXcd& fields : classes)
      if (fields.col(column).squaredNorm() < 1e-18 * whole) fields.col(column).setZero();
  }
}

/// The fields of a raster's thousands of places span only some tens of dimensions, so only those are solved.
Eigen::MatrixXcd loads_from(const SlotSystem& system, const Eigen::MatrixXcd& driving) {
  constexpr Eigen::Index few = 512;
  if (driving.cols() <= few) return system.solve(driving).loads;
  const Skeleton skeleton = column_skeleton(driving, (1e-6 * driving.colwise().norm()).cwiseMax(1e-100));
  return times(system.solve(driving(Eigen::all, skeleton.columns)).loads, skeleton.mixture);
}

}  // namespace

Eigen::MatrixXcd driving_fields(const Setup& setup, const Eigen::MatrixXcd& channel_fields) {
  const Eigen::Index channels = std::ssize(channels_of(setup));
  Eigen::MatrixXcd fields = Eigen::MatrixXcd::Zero(channel_fields.rows(), channel_fields.cols() / channels);
  for (Eigen::Index coil = 0; coil < std::ssize(setup.probe.coils); ++coil)
    if (const double current = setup.probe.coils[coil].current; current != 0)
      fields += current * channel_fields(Eigen::all, Eigen::seqN(coil, fields.cols(), channels));
  return fields;
}

SlotScan scan_slots(const Setup& setup, const Frequency& frequency, const SlotPlan& plan,
                    IncidentField& incident, std::span<const SurfacePoint> places) {
  const std::vector<SlotGrid> classes = symmetry_classes(plan.layout, plan.recipe);
  const Projector projector(setup, frequency, plan.recipe, classes);
  const Eigen::Index channels = std::ssize(channels_of(setup));
  SlotScan scan{Eigen::MatrixXcd::Zero(channels, places.size()), classes.front().unknowns().size()};

  // Very long scans go in batches, each factorised again, to bound the memory of their fields.
  const std::size_t columns = std::clamp<std::size_t>((3 << 20) / scan.unknowns, 1024, 4096);
  const std::size_t batch = 1 + columns / channels;
  for (std::size_t first = 0; first < places.size(); first += batch) {
    std::vector<SurfacePoint> local;
    for (const SurfacePoint& place : places.subspan(first, std::min(batch, places.size() - first)))
      local.push_back(plan.layout.local(place));
    std::vector<Eigen::MatrixXcd> received = projector.project(incident, local);
    std::vector<Eigen::MatrixXcd> driving;
    driving.reserve(received.size());
    for (const Eigen::MatrixXcd& fields : received) driving.push_back(driving_fields(setup, fields));
    drop_rounding(received);
    drop_rounding(driving);
    for (std::size_t symmetry = 0; symmetry < classes.size(); ++symmetry) {
      if (driving[symmetry].isZero(0)) continue;
      const Eigen::MatrixXcd loads = loads_from(SlotSystem(classes[symmetry], frequency), driving[symmetry]);
      for (Eigen::Index column = 0; column < received[symmetry].cols(); ++column)
        scan.delta(column % channels, first + column / channels) +=
            received[symmetry].col(column).cwiseProduct(loads.col(column / channels)).sum();
    }
  }
  // Each class was solved on its own half or quarter of space.
  Eigen::Index row = 0;
  for (const Channel& channel : channels_of(setup))
    scan.delta.row(row++) *= -(classes.size() / mu0) * reading_per_flux(setup.probe, channel, frequency);
  return scan;
}

}  // namespace foucault::plate
