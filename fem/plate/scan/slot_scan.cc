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
      if (fields.col(column).squaredNorm() < 1e-14 * whole) fields.col(column).setZero();
  }
}

/// Echoes need few digits, and each depth costs a table for every mode. In steel, an error in the field's
/// slope counts by the permeability.
double accuracy_for_echoes(const Specimen& specimen) {
  double permeability = 1;
  for (const Layer& layer : specimen.layers)
    permeability = std::max(permeability, layer.material.relative_permeability);
  return 1e-3 / permeability;
}

/// Many fields need no solve each: a raster's thousands span only some tens of dimensions, and the modes of a
/// wide core all those of a coarse grid.
Eigen::MatrixXcd loads_from(const SlotSystem& system, const Eigen::MatrixXcd& driving) {
  constexpr Eigen::Index few = 512;
  constexpr Eigen::Index coarse = 200;  // unknowns, below which a skeleton costs more than it saves
  if (driving.cols() <= few) return system.solve(driving).loads;
  std::vector<Eigen::Index> lit;
  for (Eigen::Index column = 0; column < driving.cols(); ++column)
    if (!driving.col(column).isZero(0)) lit.push_back(column);
  const Eigen::MatrixXcd fields = driving(Eigen::all, lit);
  Eigen::MatrixXcd loads = Eigen::MatrixXcd::Zero(driving.rows(), driving.cols());
  if (fields.rows() < coarse) {
    loads(Eigen::all, lit) =
        times(system.solve(Eigen::MatrixXcd::Identity(fields.rows(), fields.rows())).loads, fields);
  } else {
    const Skeleton skeleton = column_skeleton(fields, (1e-6 * fields.colwise().norm()).cwiseMax(1e-100));
    loads(Eigen::all, lit) =
        times(system.solve(fields(Eigen::all, skeleton.columns)).loads, skeleton.mixture);
  }
  return loads;
}

}  // namespace

Eigen::MatrixXcd driving_fields(const ProbeNetwork& network, const Eigen::MatrixXcd& source_fields) {
  const Eigen::Index places = source_fields.cols() / network.sources();
  const Eigen::Index excitations = std::ssize(network.excitations());
  Eigen::MatrixXcd fields = Eigen::MatrixXcd::Zero(source_fields.rows(), places * excitations);
  for (Eigen::Index i = 0; i < excitations; ++i)
    for (const Term& term : network.excitations()[i])
      fields(Eigen::all, Eigen::seqN(i, places, excitations)) +=
          term.weight * source_fields(Eigen::all, Eigen::seqN(term.index, places, network.sources()));
  return fields;
}

SlotScan scan_slots(const Setup& setup, const Frequency& frequency, const SlotPlan& plan, const Light& light,
                    std::span<const SurfacePoint> places) {
  const std::vector<SlotGrid> classes = symmetry_classes(plan.layout, plan.recipe);
  const ProbeNetwork& network = light.network;
  const Projector projector =
      network.modes() > 0 && !frequency.shared
          ? Projector(setup, frequency, plan.recipe, classes, accuracy_for_echoes(setup.specimen))
          : Projector(setup, frequency, plan.recipe, classes);
  const Eigen::Index sources = network.sources();
  const Eigen::Index excitations = std::ssize(network.excitations());
  const Eigen::MatrixXcd zeros = Eigen::MatrixXcd::Zero(network.channels(), std::ssize(places));
  SlotScan scan{zeros, zeros, classes.front().unknowns().size()};

  // Very long scans go in batches, each factorised again, to bound the memory of their fields.
  const std::size_t columns = std::clamp<std::size_t>((3 << 20) / scan.unknowns, 1024, 4096);
  const std::size_t batch = 1 + columns / sources;
  for (std::size_t first = 0; first < places.size(); first += batch) {
    std::vector<SurfacePoint> local;
    for (const SurfacePoint& place : places.subspan(first, std::min(batch, places.size() - first)))
      local.push_back(plan.layout.local(place));
    std::vector<Eigen::MatrixXcd> received = projector.project(*light.field, sources, local);
    std::vector<Eigen::MatrixXcd> driving;
    driving.reserve(received.size());
    for (const Eigen::MatrixXcd& fields : received) driving.push_back(driving_fields(network, fields));
    drop_rounding(received);
    drop_rounding(driving);
    Eigen::MatrixXcd linkages = Eigen::MatrixXcd::Zero(sources, excitations * std::ssize(local));
    for (std::size_t symmetry = 0; symmetry < classes.size(); ++symmetry) {
      if (driving[symmetry].isZero(0)) continue;
      const Eigen::MatrixXcd loads = loads_from(SlotSystem(classes[symmetry], frequency), driving[symmetry]);
      for (Eigen::Index place = 0; place < std::ssize(local); ++place)
        multiply(received[symmetry].middleCols(place * sources, sources).transpose(),
                 loads.middleCols(place * excitations, excitations),
                 linkages.middleCols(place * excitations, excitations), 1);
    }
    // Each class was solved on its own half or quarter of space.
    linkages *= -(classes.size() / mu0);
    for (Eigen::Index place = 0; place < std::ssize(local); ++place) {
      const auto own = linkages.middleCols(place * excitations, excitations);
      scan.delta.col(first + place) = network.fluxes(own);
      if (network.modes() > 0)
        scan.echoes.col(first + place) = network.change(own) - scan.delta.col(first + place);
    }
  }
  for (Eigen::Index row = 0; const Channel& channel : channels_of(setup)) {
    const Complex factor = reading_per_flux(setup.probe, channel, frequency);
    scan.delta.row(row) *= factor;
    scan.echoes.row(row++) *= factor;
  }
  return scan;
}

}  // namespace foucault::plate
