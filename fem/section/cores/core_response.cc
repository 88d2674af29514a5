#include "foucault/fem/section/cores/core_response.h"

#include "foucault/fem/section/mesh/morph.h"
#include "foucault/fem/section/system/scattering.h"
#include "foucault/support/error.h"

namespace foucault::section {
namespace {

Problem cores_alone(const Setup& setup) { return features_alone(with_cores_as_features({setup}, 0)); }

/// One matrix for each order, from `lowest_order` to the plan's.
std::vector<ComplexRows> core_couplings(const Problem& problem, const MeshPlan& plan, const Mesh& mesh,
                                        WindingsField& windings, const CoreWaves* waves, int lowest_order) {
  const FeSpace space(mesh, plan.order);
  const Discretisation discrete{problem, plan.frequency, mesh, space};
  const Eigen::Index ports = windings.network().sources();
  const FieldColumns chosen_waves = waves != nullptr ? waves->chosen_waves(problem.setup) : nullptr;
  const FieldColumns fields = [&](Point place, std::span<Complex> values) {
    for (Eigen::Index port = 0; port < ports; ++port)
      windings.evaluate(port, std::array{SurfacePoint{place.real()}}, std::array{place.imag()},
                        {.z = values.subspan(port, 1)});
    if (chosen_waves) chosen_waves(place, values.subspan(ports));
  };
  const Eigen::Index columns = ports + (waves != nullptr ? waves->chosen() : 0);
  const SymmetricMatrix system = assemble_system(discrete);
  std::vector<ComplexRows> couplings;
  for (const ContrastSource& source : contrast_sources(
           discrete, interpolate(discrete, scattering_cells(discrete), fields, columns), lowest_order)) {
    const bool is_lower = lowest_order + std::ssize(couplings) < plan.order;
    couplings.emplace_back(
        SymmetricSolution(is_lower ? one_order_less(system, space) : system, {source.loads}).inverse_form() -
        source.direct);
  }
  return couplings;
}

/// Of the linkages that the channels read, each over its own size. One that is 0 by symmetry has none, so it
/// counts as at least `least_share` of what the cores would add if its two ports were one.
double reading_error(const Setup& setup, const WindingsField& windings, const ComplexRows& coarser,
                     const ComplexRows& finer, double least_share) {
  const std::vector<Channel> ports = ports_of(setup);
  const ProbeNetwork& network = windings.network();
  const Eigen::ArrayXXd sizes =
      (windings.linkages() + under_drives(network, finer).topRows(ports.size())).cwiseAbs();
  const Eigen::ArrayXXd errors = under_drives(network, finer - coarser).cwiseAbs();
  const auto strength = [&](std::size_t port) { return std::sqrt(std::abs(finer(port, port))); };
  double worst = 0;
  for (const TimeSlot& slot : slots_of(setup)) {
    const Eigen::Index drive =
        std::ranges::find(network.excitations(), slot.drive) - network.excitations().begin();
    double of_drive = 0;
    for (const Term& coil : slot.drive) of_drive += std::abs(coil.weight) * strength(coil.index);
    for (const Term& read : slot.read) {
      const Channel& port = ports[read.index];
      const std::size_t other_component =
          port.is_coil() ? read.index : read.index + (port.quantity == Channel::Quantity::bx ? 1 : -1);
      const double size = std::max({sizes(read.index, drive), sizes(other_component, drive),
                                    least_share * of_drive * strength(read.index)});
      if (errors(read.index, drive) != 0) worst = std::max(worst, errors(read.index, drive) / size);
    }
  }
  return worst;
}

/// Of what the cores send to the layers for each port, over its energy.
double wave_error(const Setup& setup, const CoreWaves& waves, const ComplexRows& coarser,
                  const ComplexRows& finer) {
  const Eigen::Index ports = finer.rows() - waves.chosen();
  Eigen::ArrayXd errors = Eigen::ArrayXd::Zero(ports);
  Eigen::ArrayXd sizes = Eigen::ArrayXd::Constant(ports, 1e-200);
  for (const CoreWaves::Family& family : waves.families()) {
    const Eigen::MatrixXd scaled = family.mixture * waves.scales(setup, family).asDiagonal();
    const auto energies = [&](const ComplexRows& couplings) -> Eigen::ArrayXd {
      return times(couplings.block(0, ports + family.first, ports, scaled.rows()), scaled)
          .rowwise()
          .squaredNorm();
    };
    errors += energies(finer - coarser);
    sizes += energies(finer);
  }
  return std::sqrt((errors / sizes).maxCoeff());
}

}  // namespace

Eigen::MatrixXcd under_drives(const ProbeNetwork& network, const ComplexRows& couplings) {
  Eigen::MatrixXcd driven = Eigen::MatrixXcd::Zero(couplings.rows(), network.drives());
  for (Eigen::Index drive = 0; drive < driven.cols(); ++drive)
    for (const Term& coil : network.excitations()[drive])
      driven.col(drive) += coil.weight * couplings.col(coil.index);
  return driven;
}

CoreResponse::CoreResponse(const Setup& setup, WindingsField& windings, const CoreWaves* waves,
                           Accuracy accuracy)
    : problem_(cores_alone(setup)) {
  const Frequency frequency = setup.drive.frequencies().front();
  const auto solve = [&](int level, bool with_lower_order) {
    // What a specimen changes is often a small part of a cored probe's reading.
    plan_ = plan_mesh(problem_, std::array{0.0}, frequency, {accuracy.tolerance / 3, accuracy.is_cross_check},
                      level);
    if (waves != nullptr)
      plan_.lamps.push_back({{-table_reach, table_reach, 0, setup.specimen.wall_thickness()},
                             std::ranges::min(waves->families(), {}, &CoreWaves::Family::gap).gap});
    mesh_ = make_mesh(problem_, plan_);
    check_unknowns(mesh_, plan_);
    order_ = plan_.order;
    return core_couplings(problem_, plan_, mesh_, windings, waves, plan_.order - (with_lower_order ? 1 : 0));
  };
  if (frequency.shared) {  // its levels 0 and 1 are the two orders on the first mesh
    couplings_ = solve(std::max(frequency.shared->level - 1, 0), frequency.shared->level == 0).front();
    order_ -= frequency.shared->level == 0 ? 1 : 0;
    return;
  }
  for (int level = 0; level <= finest_level; ++level) {
    const std::vector<ComplexRows> orders = solve(level, level == 0);
    const ComplexRows coarser = level == 0 ? orders.front() : couplings_;
    couplings_ = orders.back();
    // A reading that a shield leaves faint looks like one that symmetry cancels. Both get two refinements.
    error_ = reading_error(setup, windings, coarser, couplings_, level < 2 ? 1e-6 : 1e-2);
    if (waves != nullptr) error_ = std::max(error_, wave_error(setup, *waves, coarser, couplings_));
    if (error_ <= accuracy.tolerance) return;
  }
  throw Error(
      "cannot reach the tolerance of {:g} at {:g} Hz: the cores' finest mesh leaves an error of about {:.1e}",
      accuracy.tolerance, frequency.highest_hz, error_);
}

ComplexRows CoreResponse::nearby(const Setup& setup, WindingsField& windings, const CoreWaves* waves) const {
  const Problem other = cores_alone(setup);
  return core_couplings(other, plan_, morph(mesh_, problem_, other), windings, waves, order_).front();
}

}  // namespace foucault::section
