#include <Eigen/LU>
#include <algorithm>

#include "foucault/fem/core/bessel.h"
#include "foucault/fem/probe/surface/wall.h"

// A wave varies as exp(j (k x + m θ)). In a layer A = a M + c N, where M = curl(x̂ Z) is transverse electric
// to the axis, N = curl M is transverse magnetic, and Z is I or K of order m at κρ, with κ² = k² + sμσ. The
// faces couple the two kinds.
namespace foucault::probes {
namespace {

using Pair = Eigen::Vector2cd;
using Square = Eigen::Matrix2cd;

/// I or K of all orders up to some highest, at one argument. They overflow, but their ratios do not.
class CylinderFunctions {
 public:
  CylinderFunctions(bool grows, Complex z, int highest) : grows_(grows), z_(z), steps_(highest + 1) {
    const BesselPair lowest = grows ? scaled_bessel_i(z) : scaled_bessel_k(z);
    scaled_ = lowest.order0;
    const Complex two_over_z = 2.0 / z;
    if (!grows) {
      steps_[0] = lowest.order1 / lowest.order0;
      for (int m = 1; m <= highest; ++m) steps_[m] = 1.0 / steps_[m - 1] + 1.0 * m * two_over_z;
      return;
    }
    // Downwards the recurrence forgets its start, to 1e-12 over this many steps.
    const int start = 12 + std::sqrt(highest * highest + 60 * std::abs(z));
    Complex step = z / (start + 1.0 + std::sqrt((start + 1.0) * (start + 1.0) + z * z));
    for (int m = start; m > 0; --m) {
      step = 1.0 / (1.0 * m * two_over_z + step);
      if (m <= highest + 1) steps_[m - 1] = step;
    }
  }

  /// The derivative by the argument, over the value.
  [[nodiscard]] Complex slope(int m) const { return 1.0 * m / z_ + (grows_ ? steps_[m] : -steps_[m]); }

  /// Each order's value here, over that at another argument where it is larger.
  [[nodiscard]] std::vector<Complex> over(const CylinderFunctions& other) const {
    std::vector<Complex> ratios(steps_.size());
    Complex ratio = scaled_ / other.scaled_ * std::exp(grows_ ? z_ - other.z_ : other.z_ - z_);
    for (std::size_t m = 0; m < ratios.size() && std::norm(ratio) > 1e-120; ++m) {
      ratios[m] = ratio;
      ratio *= steps_[m] / other.steps_[m];
    }
    return ratios;
  }

 private:
  bool grows_;
  Complex z_;
  Complex scaled_;
  std::vector<Complex> steps_;  ///< The next order over each.
};

/// A layer or the air beyond, at one wavenumber along the axis. Its faces are named as seen from the source.
struct Shell {
  double near;
  double far;  ///< 0 or infinite for the last.
  double permeability;
  Complex loss;  ///< sμσ.
  double k = 0;
  Complex decay;                  ///< κ.
  std::vector<Pair> advancing;    ///< (a, c) for each order, of the wave that is 1 at the near face,
  std::vector<Square> returning;  ///< and from those to the ones of the wave that is 1 at the far face.

  [[nodiscard]] bool is_last() const { return far == 0 || std::isinf(far); }
  [[nodiscard]] CylinderFunctions functions(bool advances, double radius, int highest) const {
    return {advances == (far < near), decay * radius, highest};
  }
  /// From (a, c) to A round and along the tube, and to μ0 H, where Z is 1.
  [[nodiscard]] Square a_of(const CylinderFunctions& z, int m, double radius) const {
    return (Square() << -decay * z.slope(m), -m * k / radius, 0, -decay * decay).finished();
  }
  [[nodiscard]] Square h_of(const CylinderFunctions& z, int m, double radius) const {
    return (Square() << -m * k / radius, loss * decay * z.slope(m), -decay * decay, 0).finished() /
           permeability;
  }
};

class TubeWall : public Wall {
 public:
  TubeWall(const Specimen& specimen, Complex s, const Surface& surface, const SurfaceWaves& waves)
      : surface_(surface),
        bore_(specimen.tube_inner_radius),
        highest_(static_cast<int>(waves.z.waves() / 2)) {
    // Without any loss, the part of A that is a gradient would be undefined between two insulators.
    const double least_loss = 1e-8 / (surface.radius * surface.radius);
    std::vector<Shell> shells;
    const std::vector<double> depths = specimen.interface_depths();
    for (std::size_t i = 0; const Layer& layer : specimen.layers) {
      const double permeability = layer.material.relative_permeability;
      Shell& shell = shells.emplace_back(
          Shell{bore_ + depths[i], bore_ + depths[i + 1], permeability,
                s * mu0 * permeability * layer.material.conductivity + Complex(0, least_loss)});
      if (surface.is_far) std::swap(shell.near, shell.far);
      ++i;
    }
    if (surface.is_far) std::ranges::reverse(shells);
    if (!shells.back().is_last())
      shells.push_back({shells.back().far, surface.is_far ? 0 : infinity, 1, Complex(0, least_loss)});

    reflected.resize(waves.size());
    transmitted = Eigen::ArrayXcd::Zero(waves.size());
    mirrored.resize(waves.size());
    shells_.assign(waves.x.waves(), shells);
    for (Eigen::Index i = 0; i < waves.x.waves(); ++i) solve(i, waves.x.wavenumbers[i]);
  }

  [[nodiscard]] Potentials potentials(std::span<const double> depths) const override {
    Potentials all;
    all.fill(Eigen::MatrixXcd::Zero(std::ssize(depths), reflected.size()));
    for (Eigen::Index i = 0; i < std::ssize(shells_); ++i)
      for (const Shell& shell : shells_[i])
        for (const bool advances : {true, false})
          if (advances || !shell.is_last()) add_potentials(i, shell, advances, depths, all);
    return all;
  }

 private:
  /// Calls `visit(wave)` for the cosine and the sine of an order.
  template <class Visit>
  void for_waves(Eigen::Index along, int m, const Visit& visit) const {
    for (int round = std::max(2 * m - 1, 0); round <= 2 * m; ++round)
      visit(round * std::ssize(shells_) + along);
  }

  /// From the last shell back, each face's admittance fixes the returning wave for a given advancing one.
  void solve(Eigen::Index along, double k) {
    std::vector<Shell>& shells = shells_[along];
    std::vector<Square> admittances(highest_ + 1);
    // Per advancing amplitude, for each shell and order: A at the near face and at the far one.
    std::vector<std::vector<std::array<Square, 2>>> faces(shells.size(),
                                                          std::vector<std::array<Square, 2>>(highest_ + 1));
    std::vector<Square> surface_h(highest_ + 1);
    for (std::size_t i = shells.size(); i-- > 0;) {
      Shell& shell = shells[i];
      shell.k = k;
      shell.decay = std::sqrt(k * k + shell.loss);
      const CylinderFunctions forth = shell.functions(true, shell.near, highest_);
      for (int m = 0; m <= highest_; ++m) {
        faces[i][m][0] = shell.a_of(forth, m, shell.near);
        surface_h[m] = shell.h_of(forth, m, shell.near);
      }
      if (!shell.is_last()) {
        const CylinderFunctions forth_far = shell.functions(true, shell.far, highest_);
        const CylinderFunctions back = shell.functions(false, shell.near, highest_);
        const CylinderFunctions back_far = shell.functions(false, shell.far, highest_);
        const std::vector<Complex> passed = forth_far.over(forth);
        const std::vector<Complex> returned = back.over(back_far);
        for (int m = 0; m <= highest_; ++m) {
          const Square a_forth = shell.a_of(forth_far, m, shell.far);
          const Square a_back = shell.a_of(back_far, m, shell.far);
          const Square echo = passed[m] *
                              (shell.h_of(back_far, m, shell.far) - admittances[m] * a_back).inverse() *
                              (admittances[m] * a_forth - shell.h_of(forth_far, m, shell.far));
          shell.returning.push_back(echo);
          faces[i][m][1] = passed[m] * a_forth + a_back * echo;
          faces[i][m][0] += returned[m] * shell.a_of(back, m, shell.near) * echo;
          surface_h[m] += returned[m] * shell.h_of(back, m, shell.near) * echo;
        }
      }
      for (int m = 0; m <= highest_; ++m) admittances[m] = surface_h[m] * faces[i][m][0].inverse();
    }
    meet_air(along, faces, surface_h);
  }

  /// In the air μ0 H = -∇ψ, and a wave that fades at the rate α has B·n = α ψ.
  void meet_air(Eigen::Index along, const std::vector<std::vector<std::array<Square, 2>>>& faces,
                const std::vector<Square>& surface_h) {
    std::vector<Shell>& shells = shells_[along];
    const double k = shells.front().k;
    const double way = surface_.is_far ? -1 : 1;
    const double radius = surface_.radius;
    const double exit = shells.back().near;
    const std::array<CylinderFunctions, 4> air{{{surface_.is_far, k * radius, highest_},
                                                {!surface_.is_far, k * radius, highest_},
                                                {surface_.is_far, k * exit, highest_},
                                                {!surface_.is_far, k * exit, highest_}}};
    for (int m = 0; m <= highest_; ++m) {
      const auto rate = [&](int which) { return k * std::abs(air.at(which).slope(m).real()); };
      const auto normal = [&](const Pair& a, double at) {
        return Complex(0, way) * (m / at * a[1] - k * a[0]);
      };
      Pair amplitudes = surface_h[m].inverse() * Pair(Complex(0, -m / radius), Complex(0, -k));
      const Complex wall_rate = normal(faces[0][m][0] * amplitudes, radius);
      const double arriving = rate(0);
      const double leaving = rate(1);
      amplitudes *= (arriving + leaving) / (arriving * (leaving + wall_rate));
      for (std::size_t i = 0; i < shells.size(); ++i) {
        if (i > 0) amplitudes = faces[i][m][0].inverse() * (faces[i - 1][m][1] * amplitudes);
        shells[i].advancing.push_back(amplitudes);
      }
      const double mirror = (1 + leaving / arriving) / arriving * radius / surface_.arc_radius / mu0;
      const Complex through = normal(faces.back()[m][0] * amplitudes, exit) * (1 / rate(2) + 1 / rate(3));
      for_waves(along, m, [&](Eigen::Index wave) {
        mirrored[wave] = mirror * std::min(1.0, arriving / leaving);
        reflected[wave] = mirror * (wall_rate - arriving) / (leaving + wall_rate);
        if (bore_ > 0) transmitted[wave] = -through * exit / surface_.arc_radius / mu0;
      });
    }
  }

  void add_potentials(Eigen::Index along, const Shell& shell, bool advances, std::span<const double> depths,
                      Potentials& all) const {
    std::optional<CylinderFunctions> at_face;
    for (Eigen::Index row = 0; row < std::ssize(depths); ++row) {
      const double given = std::max(bore_ + depths[row], 1e-9 * surface_.radius);
      const double radius =
          surface_.is_far ? std::min(given, surface_.radius) : std::max(given, surface_.radius);
      const auto holder = std::ranges::find_if(shells_[along], [&](const Shell& each) {
        return surface_.is_far ? radius >= each.far : radius <= each.far;
      });
      if (&*holder != &shell) continue;
      if (!at_face) at_face = shell.functions(advances, advances ? shell.near : shell.far, highest_);
      const CylinderFunctions here = shell.functions(advances, radius, highest_);
      const std::vector<Complex> faded = here.over(*at_face);
      for (int m = 0; m <= highest_ && faded[m] != 0.0; ++m) {
        const Pair own =
            faded[m] * (advances ? shell.advancing[m] : Pair(shell.returning[m] * shell.advancing[m]));
        const Pair tangential = shell.a_of(here, m, radius) * own;
        const Complex outward =
            Complex(0, 1) * (m / radius * own[0] + shell.k * shell.decay * here.slope(m) * own[1]);
        const Complex per_x_slope(0, -1 / shell.k);
        const Complex per_z_slope(0, m > 0 ? -surface_.arc_radius / m : 0);
        for_waves(along, m, [&](Eigen::Index wave) {
          all[0](row, wave) += tangential[1] * per_z_slope;
          all[1](row, wave) += tangential[0] * per_x_slope;
          all[2](row, wave) += outward * per_x_slope * per_z_slope;
        });
      }
    }
  }

  Surface surface_;
  double bore_;
  int highest_;
  std::vector<std::vector<Shell>> shells_;  ///< For each wave along x, from the source's side on.
};

}  // namespace

std::unique_ptr<Wall> tube_wall(const Specimen& specimen, Complex s, const Surface& surface,
                                const SurfaceWaves& waves) {
  return std::make_unique<TubeWall>(specimen, s, surface, waves);
}

}  // namespace foucault::probes
