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

/// Likewise each sample. Across a narrow slot, a straight line serves.
GridRecipe sampled_for_echoes(const SlotPlan& plan) {
  GridRecipe recipe = plan.recipe;
  for (const Direction axis : {along, across})
    if (int& samples = recipe[axis].front().samples; plan.layout.mirrored[axis])
      samples = std::max(1, samples - 2);
  return recipe;
}

/// The fields of a raster's thousands of places span only some tens of dimensions, so only those are solved.
Eigen::MatrixXcd loads_from(const SlotSystem& system, const Eigen::MatrixXcd& driving) {
  constexpr Eigen::Index few = 512;
  if (driving.cols() <= few) return system.solve(driving).loads;
  const Skeleton skeleton = column_skeleton(driving, (1e-6 * driving.colwise().norm()).cwiseMax(1e-100));
  return times(system.solve(driving(Eigen::all, skeleton.columns)).loads, skeleton.mixture);
}

Eigen::MatrixXcd first_excitations(const ProbeNetwork& network, const Eigen::MatrixXcd& source_fields,
                                   Eigen::Index count) {
  const Eigen::Index places = source_fields.cols() / network.sources();
  Eigen::MatrixXcd fields = Eigen::MatrixXcd::Zero(source_fields.rows(), places * count);
  for (Eigen::Index i = 0; i < count; ++i)
    for (const Term& term : network.excitations()[i])
      fields(Eigen::all, Eigen::seqN(i, places, count)) +=
          term.weight * source_fields(Eigen::all, Eigen::seqN(term.index, places, network.sources()));
  return fields;
}

/// The slots under the probe at some places. Fluxes are over (channel, place).
class LitSlots {
 public:
  /// `received` are the sources' fields in each class.
  LitSlots(const std::vector<SlotGrid>& classes, const Frequency& frequency, const ProbeNetwork& network,
           std::vector<Eigen::MatrixXcd> received)
      : classes_(classes),
        frequency_(frequency),
        network_(network),
        received_(std::move(received)),
        places_(received_.front().cols() / network.sources()),
        systems_(network.modes() > 0 ? classes.size() : 1) {
    drop_rounding(received_);
    direct_ = of_excitations(network.drives());
  }

  [[nodiscard]] Eigen::MatrixXcd direct() const { return fluxes(direct_); }

  /// From the linkages between all modes.
  Eigen::MatrixXcd all_echoes() {
    const Eigen::Index count = std::ssize(network_.excitations());
    const Eigen::MatrixXcd linked = of_excitations(count);
    Eigen::MatrixXcd sum = -direct();
    for (Eigen::Index place = 0; place < places_; ++place)
      sum.col(place) += network_.change(linked.middleCols(place * count, count));
    return sum;
  }

  /// One echo after another. Most slots send back a few per cent, so that few are needed.
  Eigen::MatrixXcd echo_series() {
    constexpr int most_echoes = 12;
    constexpr double faintest =
        1e-3;  // of the first; the next is then too faint to upset a difference quotient
    const Eigen::Index drives = network_.drives(), modes = network_.modes();
    Eigen::MatrixXcd linked = direct_;
    Eigen::MatrixXcd sum = Eigen::MatrixXcd::Zero(network_.channels(), places_);
    Eigen::ArrayXd first;
    for (int echo = 0; echo < most_echoes; ++echo) {
      const Eigen::MatrixXcd amplitudes = times(network_.echo(), linked.bottomRows(modes));
      linked = linkages([&](const Eigen::MatrixXcd& sources) {
        Eigen::MatrixXcd fields(sources.rows(), amplitudes.cols());
        for (Eigen::Index place = 0; place < places_; ++place)
          multiply(sources.middleCols((place + 1) * network_.sources() - modes, modes),
                   amplitudes.middleCols(place * drives, drives), fields.middleCols(place * drives, drives));
        return fields;
      });
      sum += fluxes(linked);
      const Eigen::ArrayXd sizes =
          amplitudes.colwise().norm().eval().reshaped(drives, places_).rowwise().maxCoeff();
      if (echo == 0) first = sizes;
      if ((sizes <= faintest * first).all()) return sum;
    }
    return all_echoes();
  }

 private:
  /// A row for each source, and a column for each field that `mix` makes of the sources' at each place.
  Eigen::MatrixXcd linkages(const std::function<Eigen::MatrixXcd(const Eigen::MatrixXcd&)>& mix) {
    std::vector<Eigen::MatrixXcd> driving(received_.size());
    std::ranges::transform(received_, driving.begin(), mix);
    drop_rounding(driving);
    const Eigen::Index sources = network_.sources(), count = driving.front().cols() / places_;
    Eigen::MatrixXcd linked = Eigen::MatrixXcd::Zero(sources, driving.front().cols());
    for (std::size_t symmetry = 0; symmetry < classes_.size(); ++symmetry) {
      if (driving[symmetry].isZero(0)) continue;
      // Without echoes each is used once, and one at a time is kept.
      std::optional<SlotSystem>& system = systems_[symmetry % systems_.size()];
      if (network_.modes() == 0) system.reset();
      const Eigen::MatrixXcd loads =
          loads_from(system ? *system : system.emplace(classes_[symmetry], frequency_), driving[symmetry]);
      for (Eigen::Index place = 0; place < places_; ++place)
        multiply(received_[symmetry].middleCols(place * sources, sources).transpose(),
                 loads.middleCols(place * count, count), linked.middleCols(place * count, count), 1);
    }
    // Each class was solved on its own half or quarter of space.
    return linked * -(classes_.size() / mu0);
  }

  Eigen::MatrixXcd of_excitations(Eigen::Index count) {
    return linkages(
        [&](const Eigen::MatrixXcd& sources) { return first_excitations(network_, sources, count); });
  }

  [[nodiscard]] Eigen::MatrixXcd fluxes(const Eigen::MatrixXcd& linked) const {
    Eigen::MatrixXcd all(network_.channels(), places_);
    for (Eigen::Index place = 0; place < places_; ++place)
      all.col(place) = network_.fluxes(linked.middleCols(place * network_.drives(), network_.drives()));
    return all;
  }

  const std::vector<SlotGrid>& classes_;
  const Frequency& frequency_;
  const ProbeNetwork& network_;
  std::vector<Eigen::MatrixXcd> received_;
  Eigen::Index places_;
  std::vector<std::optional<SlotSystem>> systems_;
  Eigen::MatrixXcd direct_;
};

}  // namespace

Eigen::MatrixXcd driving_fields(const ProbeNetwork& network, const Eigen::MatrixXcd& source_fields) {
  return first_excitations(network, source_fields, std::ssize(network.excitations()));
}

SlotScan scan_slots(const Setup& setup, const Frequency& frequency, const SlotPlan& plan, const Light& light,
                    std::span<const SurfacePoint> places) {
  const std::vector<SlotGrid> classes = symmetry_classes(plan.layout, plan.recipe);
  const ProbeNetwork& network = light.network;
  const Projector projector = network.modes() > 0 && !frequency.shared
                                  ? Projector(setup, frequency, sampled_for_echoes(plan), classes,
                                              accuracy_for_echoes(setup.specimen))
                                  : Projector(setup, frequency, plan.recipe, classes);
  const Eigen::Index sources = network.sources();
  const Eigen::MatrixXcd zeros = Eigen::MatrixXcd::Zero(network.channels(), std::ssize(places));
  SlotScan scan{zeros, zeros, classes.front().unknowns().size()};

  // Very long scans go in batches, each factorised again, to bound the memory of their fields.
  const std::size_t columns = std::clamp<std::size_t>((3 << 20) / scan.unknowns, 1024, 4096);
  const std::size_t batch = 1 + columns / sources;
  for (std::size_t first = 0; first < places.size(); first += batch) {
    std::vector<SurfacePoint> local;
    for (const SurfacePoint& place : places.subspan(first, std::min(batch, places.size() - first)))
      local.push_back(plan.layout.local(place));
    LitSlots slots(classes, frequency, network, projector.project(*light.field, sources, local));
    scan.delta.middleCols(first, local.size()) = slots.direct();
    // Frequencies that share a grid are combined with large weights, and bear no series cut short.
    if (network.modes() > 0)
      scan.echoes.middleCols(first, local.size()) =
          frequency.shared ? slots.all_echoes() : slots.echo_series();
  }
  for (Eigen::Index row = 0; const Channel& channel : channels_of(setup)) {
    const Complex factor = reading_per_flux(setup.probe, channel, frequency);
    scan.delta.row(row) *= factor;
    scan.echoes.row(row++) *= factor;
  }
  return scan;
}

}  // namespace foucault::plate
