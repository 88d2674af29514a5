#include "foucault/fem/crack/sheet_kernel.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/dense/products.h"

namespace foucault::crack {
namespace {

/// The depth problems are solved at this many wavenumbers to a factor e, and interpolated to 0.3 %.
constexpr double waves_per_neper = 4;
/// The integral across the crack has a tail of 1/κ², so this many waves to a cell leave 0.3 %.
constexpr double highest_wave = 600;

/// Linear elements through all the layers: fine where the dipoles are, and widening from there.
class DepthElements {
 public:
  DepthElements(const Lattice& lattice, const Specimen& specimen, Complex s) : s_(s) {
    const std::vector<double> kinks = lattice.kinks();
    double finest = lattice.row_step() / 5, most_conducting = 0;
    for (const Layer& layer : specimen.layers) {
      finest = std::min(finest, layer.material.skin_depth(std::abs(s) / (2 * pi)) / 3);
      most_conducting = std::max(most_conducting, layer.material.conductivity);
    }
    finest = std::max(finest, lattice.row_step() / 40);
    std::vector<double> depths = specimen.interface_depths();
    const double wall = depths.back();
    for (std::size_t i = 0; i + 1 < kinks.size(); ++i) {
      const int steps = static_cast<int>(std::ceil((kinks[i + 1] - kinks[i]) / finest - 1e-6));
      for (int k = 0; k <= steps; ++k) depths.push_back(std::lerp(kinks[i], kinks[i + 1], 1.0 * k / steps));
    }
    for (double gap = finest; gap < wall; gap = 1.3 * gap + finest)
      depths.insert(depths.end(), {std::max(kinks.front() - gap, 0.0), std::min(kinks.back() + gap, wall)});
    std::ranges::sort(depths);
    depths.erase(
        std::unique(depths.begin(), depths.end(), [&](double a, double b) { return b - a < 1e-4 * finest; }),
        depths.end());

    te_loads_.setZero(std::ssize(depths), Lattice::rows);
    tm_loads_ = te_loads_;
    for (Eigen::Index i = 0; i + 1 < std::ssize(depths); ++i) {
      const Material material = specimen.material_at((depths[i] + depths[i + 1]) / 2);
      // An insulator is a conductor too poor to matter.
      cells_.push_back({depths[i + 1] - depths[i], mu0 * material.relative_permeability,
                        std::max(material.conductivity, 1e-7 * most_conducting)});
      add_loads(lattice, i, depths[i], depths[i + 1]);
    }
  }

  using Block = Eigen::Matrix<Complex, Lattice::rows, Lattice::rows>;

  [[nodiscard]] Block transverse_electric(double wave) const {
    return mass_.cast<Complex>() - s_ * inverse_form(te_loads_, wave / mu0, [&](const Cell& cell) {
                                     return std::pair(1 / cell.permeability, wave * wave / cell.permeability +
                                                                                 s_ * cell.conductivity);
                                   });
  }
  [[nodiscard]] Block transverse_magnetic(double wave) const {
    constexpr double no_current_leaves = 1e30;
    return inverse_form(tm_loads_, no_current_leaves, [&](const Cell& cell) {
      return std::pair(1 / cell.conductivity, wave * wave / cell.conductivity + s_ * cell.permeability);
    });
  }

 private:
  struct Cell {
    double length;
    double permeability;
    double conductivity;
  };
  using Row = Eigen::Matrix<double, 1, Lattice::rows>;

  void add_loads(const Lattice& lattice, Eigen::Index index, double top, double bottom) {
    const Cell& cell = cells_.back();
    for (const double place : {0.5 - std::sqrt(1.0 / 12), 0.5 + std::sqrt(1.0 / 12)}) {
      Row hats;
      for (int row = 0; row < Lattice::rows; ++row)
        hats[row] = lattice.hat(row, std::lerp(top, bottom, place));
      mass_ += cell.length / 2 / cell.conductivity * hats.transpose() * hats;
      te_loads_.row(index) += cell.length / 2 * (1 - place) * hats;
      te_loads_.row(index + 1) += cell.length / 2 * place * hats;
      tm_loads_.row(index) -= hats / (2 * cell.conductivity);
      tm_loads_.row(index + 1) += hats / (2 * cell.conductivity);
    }
  }

  /// Bᵀ K⁻¹ B, where K has a stiffness and a mass in each cell, and `at_faces` at both ends. K is
  /// tridiagonal, so this is one sweep of its LDLᵀ factorisation.
  template <class Coefficients>
  [[nodiscard]] Block inverse_form(const RealRows& loads, double at_faces, const Coefficients& of) const {
    Block form = Block::Zero();
    Complex pivot = at_faces;
    Eigen::Matrix<Complex, 1, Lattice::rows> load = loads.row(0);
    for (Eigen::Index i = 0; const Cell& cell : cells_) {
      const auto [stiffness, mass] = of(cell);
      const Complex own = stiffness / cell.length + mass * cell.length / 3.0;
      const Complex shared = mass * cell.length / 6.0 - stiffness / cell.length;
      pivot += own;
      form.noalias() += (load / pivot).transpose() * load;
      load = (loads.row(++i) - shared / pivot * load).eval();
      pivot = own - shared * shared / pivot;
    }
    return form + (load / (pivot + at_faces)).transpose() * load;
  }

  Complex s_;
  std::vector<Cell> cells_;
  Eigen::Matrix<double, Lattice::rows, Lattice::rows> mass_ = decltype(mass_)::Zero();
  RealRows te_loads_;
  RealRows tm_loads_;
};

}  // namespace

SheetKernel::SheetKernel(const Lattice& lattice, const Specimen& specimen, Complex s, double width) {
  const double step = lattice.column_step();
  const int columns = 2 * lattice.last_column() + 1;
  // The sum over waves along the crack repeats it at this distance, where its dipole field has gone.
  const double period = 4 * std::max(columns * step, 2 * Lattice::rows * lattice.row_step());
  const double wave_step = 2 * pi / period, lowest = wave_step / 2;
  const double highest = highest_wave / std::min(step, lattice.row_step());
  const auto waves = static_cast<Eigen::Index>(waves_per_neper * std::log(highest / lowest)) + 2;
  const auto waves_along = static_cast<Eigen::Index>(2 * period / step);  // to the hats' second zero

  // Each wave along the crack, summed over those across it, as weights of the two fields' depth problems.
  RealRows weights = RealRows::Zero(waves_along, 2 * waves), cosines(columns, waves_along);
  for (Eigen::Index i = 0; i < waves_along; ++i) {
    const double along = (i + 0.5) * wave_step;
    const double hat = step * std::pow(std::sin(along * step / 2) / (along * step / 2), 2);
    for (int column = 0; column < columns; ++column)
      cosines(column, i) = hat * hat * std::cos(along * column * step) * wave_step / (pi * pi);
    // With the wave across as `along` sinh t, the steps are even in t.
    constexpr double t_step = 0.25;
    for (double t = t_step / 2; along * std::cosh(t) < highest; t += t_step) {
      const double stretch = std::cosh(t), wave = along * stretch;
      const double place = waves_per_neper * std::log(wave / lowest);
      const auto before = static_cast<Eigen::Index>(place);
      // A Lorentzian has the integral of the width's own spectrum, and does not ripple.
      const double weight = wave * t_step / (1 + (wave * wave - along * along) * width * width / 4);
      const double electric = 1 / (stretch * stretch);
      for (const auto& [k, share] : {std::pair{before, before + 1 - place}, {before + 1, place - before}}) {
        weights(i, k) += share * weight * electric;
        weights(i, waves + k) += share * weight * (1 - electric);
      }
    }
  }
  const DepthElements elements(lattice, specimen, s);
  ComplexRows fields(2 * waves, Lattice::rows * Lattice::rows);
  for (Eigen::Index k = 0; k < waves; ++k) {
    const double wave = lowest * std::exp(k / waves_per_neper);
    fields.row(k) = elements.transverse_electric(wave).reshaped();
    fields.row(waves + k) = elements.transverse_magnetic(wave).reshaped();
  }
  table_ = times(times(cosines, weights), fields);
}

}  // namespace foucault::crack
