#include "foucault/fem/section/cores/cored_field.h"

#include "foucault/support/dense/factorisations.h"

namespace foucault::section {
namespace {

/// The error of the waves' skeleton, over the tolerance.
constexpr double wave_share = 0.02;

/// left · middle · leftᵀ, for a real matrix with these blocks on its diagonal.
Eigen::MatrixXcd congruent(const std::vector<Eigen::MatrixXd>& blocks, const Eigen::MatrixXcd& middle) {
  Eigen::Index rows = 0;
  for (const Eigen::MatrixXd& block : blocks) rows += block.rows();
  Eigen::MatrixXcd left = Eigen::MatrixXcd::Zero(rows, middle.rows());
  for (Eigen::Index row = 0, column = 0; const Eigen::MatrixXd& block : blocks) {
    left.block(row, column, block.rows(), block.cols()) = block;
    row += block.rows();
    column += block.cols();
  }
  return rows == 0 ? Eigen::MatrixXcd() : times_transposed(times(left, middle), left);
}

/// A row for each wave, and a column for each chosen one.
Eigen::MatrixXd scaled_mixture(const Setup& setup, const CoreWaves& waves, const CoreWaves::Family& family) {
  return waves.scales(setup, family).asDiagonal() * family.mixture.transpose();
}

std::vector<Eigen::MatrixXd> leading_modes(const Setup& setup, const CoreWaves& waves,
                                           const ComplexRows& couplings, double least_gain) {
  std::vector<Eigen::MatrixXd> bases;
  std::vector<Eigen::MatrixXd> coordinates;
  for (const CoreWaves::Family& family : waves.families()) {
    const Eigen::MatrixXd mixture = scaled_mixture(setup, waves, family);
    coordinates.push_back(transposed_times(bases.emplace_back(orthonormalised(mixture)), mixture));
  }
  const Eigen::MatrixXcd echo =
      congruent(coordinates, couplings.bottomRightCorner(waves.chosen(), waves.chosen()));
  for (std::size_t i = 0; i < bases.size(); ++i) {
    const auto rows = echo.middleRows(waves.families()[i].first, bases[i].cols());
    Eigen::MatrixXd parts(rows.rows(), 2 * rows.cols());
    parts << rows.real(), rows.imag();
    const SingularValues gains = singular_values(std::move(parts));
    // At least one, so that no matrix is empty.
    bases[i] =
        times(bases[i],
              gains.left.leftCols(std::max<Eigen::Index>(1, (gains.values.array() > least_gain).count())));
  }
  return bases;
}

std::optional<CoreWaves> waves_for(const Setup& setup, CoreCoupling coupling, Accuracy accuracy) {
  if (coupling == CoreCoupling::by_mesh) return std::nullopt;
  return CoreWaves(setup, core_bars(setup),
                   wave_share * accuracy.tolerance * (accuracy.is_cross_check ? 0.3 : 1));
}

}  // namespace

CoreCoupling core_coupling_for(const Problem& problem) {
  // From here on some 120 modes cost as much as meshing a short scan position by position.
  constexpr double most_slender = 40;
  const std::vector<CoreBars> cores = core_bars(problem.setup);
  if (cores.empty()) return CoreCoupling::by_modes;
  const SectionBox box = box_of(problem.bodies);
  const double wall = problem.setup.specimen.wall_thickness();
  const auto is_approached = [&](const CoreBars& core) {
    constexpr double rounding = 1e-12;
    return core.is_beyond ? box.bottom > wall + rounding : box.top < -rounding;
  };
  const bool is_sweep = problem.bodies.empty() && problem.setup.scan.x_mm.size() == 1;
  return is_sweep || core_slenderness(cores) > most_slender || std::ranges::any_of(cores, is_approached)
             ? CoreCoupling::by_mesh
             : CoreCoupling::by_modes;
}

CoredField::Shared::Shared(const Setup& setup, CoreCoupling coupling, Accuracy wanted,
                           WindingsField& windings)
    : accuracy(wanted),
      waves(waves_for(setup, coupling, wanted)),
      response(setup, windings, any_waves(), wanted) {
  const std::optional<Frequency::Shared> shared = setup.drive.frequencies().front().shared;
  // A mode of this gain could change a signal by as much only if a body sent all of it back, and nothing
  // else.
  if (waves)
    modes = leading_modes(setup, *waves, response.couplings(),
                          std::min(accuracy.tolerance, shared ? shared->noise : infinity));
}

CoredField::CoredField(const Setup& setup, CoreCoupling coupling, Accuracy accuracy, AirLinkages& in_air)
    : windings_(setup, accuracy.is_cross_check, in_air),
      shared_(std::make_shared<Shared>(setup, coupling, accuracy, windings_)),
      network_(setup) {
  take(setup, shared_->response.couplings());
}

CoredField::CoredField(const Setup& setup, const CoredField& centre, AirLinkages& in_air)
    : windings_(setup, centre.shared_->accuracy.is_cross_check, in_air),
      shared_(centre.shared_),
      network_(setup) {
  take(setup, shared_->response.nearby(setup, windings_, shared_->any_waves()));
}

void CoredField::take(const Setup& setup, const ComplexRows& couplings) {
  const Eigen::Index ports = network_.sources();
  readings_ = network_.fluxes(windings_.linkages() + under_drives(network_, couplings).topRows(ports));
  emitters_.resize(ports);
  if (!shared_->waves) return;
  const CoreWaves& waves = *shared_->waves;
  LayerWaves& layers = layer_waves_.emplace(setup, waves.rule(), shared_->accuracy.is_cross_check);
  std::vector<Eigen::MatrixXd> coordinates;
  for (const CoreWaves::Family& family : waves.families()) {
    const Eigen::VectorXd scales = waves.scales(setup, family);
    const Eigen::MatrixXd mixture = scaled_mixture(setup, waves, family);
    const ComplexRows sent = times(mixture, couplings.block(ports + family.first, 0, mixture.cols(), ports));
    for (Eigen::Index port = 0; port < ports; ++port)
      emitters_[port].push_back(layers.add(waves.emitter(scales, family, sent.col(port))));
    const Eigen::MatrixXd& modes = shared_->modes[coordinates.size()];
    for (const auto& mode : modes.colwise())
      emitters_.push_back({layers.add(waves.emitter(scales, family, mode.cast<Complex>()))});
    coordinates.push_back(transposed_times(modes, mixture));
  }
  network_ = ProbeNetwork(
      setup, congruent(coordinates, couplings.bottomRightCorner(waves.chosen(), waves.chosen())));
}

void CoredField::evaluate(std::size_t source, std::span<const SurfacePoint> points,
                          std::span<const double> depths, Values values) {
  if (static_cast<Eigen::Index>(source) < windings_.network().sources())
    windings_.evaluate(source, points, depths, values);
  else
    std::ranges::fill(values.z, 0);
  if (!layer_waves_) return;
  for (const std::size_t emitter : emitters_[source])
    for (std::size_t k = 0; k < depths.size(); ++k)
      layer_waves_->add_passed_field(emitter, points, depths[k], values.z.subspan(k), depths.size());
}

}  // namespace foucault::section
