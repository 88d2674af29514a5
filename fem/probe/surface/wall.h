#pragma once

#include <array>
#include <memory>
#include <span>

#include "foucault/fem/probe/surface/surface.h"
#include "foucault/fem/probe/surface/wave_axis.h"
#include "foucault/inspection/problem/setup.h"

namespace foucault::probes {

/// The waves on a surface are products of those along x and along z. Lists of them run along x fastest.
struct SurfaceWaves {
  WaveAxis x;
  WaveAxis z;
  /// Under a round probe over a plate they are polar instead, and some hundred times fewer. Then z is the
  /// angle, and each order round it has its own waves along the radius; x is those of order 0.
  std::vector<WaveAxis> radial;

  [[nodiscard]] bool are_polar() const { return !radial.empty(); }
  [[nodiscard]] const WaveAxis& radial_of(Eigen::Index wave_round) const {
    return radial[(wave_round + 1) / 2];
  }
  [[nodiscard]] Eigen::Index size() const { return x.waves() * z.waves(); }
};

/// The waves that a source has: all products of some along x and some along z.
struct WaveSupport {
  std::vector<Eigen::Index> x;
  std::vector<Eigen::Index> z;

  void unite(const WaveSupport& other);
  /// Their places in a list of all waves.
  [[nodiscard]] std::vector<Eigen::Index> among(const SurfaceWaves& waves) const;
};

/// The bare layers' answer to each wave of B·n that a source in free space would have on one of their faces.
class Wall {
 public:
  virtual ~Wall() = default;

  /// The flux between two sources, for the product of their waves: by reflection, where both face one side,
  Eigen::ArrayXcd reflected;
  /// and through the layers where they face each other.
  Eigen::ArrayXcd transmitted;
  /// The size of `reflected` before a perfect mirror.
  Eigen::ArrayXd mirrored;

  /// For a wave f, A along x is ∂f/∂z times the first of these, A along z is ∂f/∂x times the second, and A in
  /// depth is ∂²f/∂x∂z times the third. Each is over (depth, wave). Flat layers give the first alone, as the
  /// second is its negative and the third is 0.
  using Potentials = std::array<Eigen::MatrixXcd, 3>;
  [[nodiscard]] virtual Potentials potentials(std::span<const double> depths) const = 0;
};

/// The waves must outlive it.
std::unique_ptr<Wall> flat_wall(const Specimen& specimen, Complex s, const Surface& surface,
                                const SurfaceWaves& waves);
std::unique_ptr<Wall> tube_wall(const Specimen& specimen, Complex s, const Surface& surface,
                                const SurfaceWaves& waves);

/// The length of each wave's vector.
Eigen::ArrayXd wavenumbers_of(const SurfaceWaves& waves);

}  // namespace foucault::probes
