#include <algorithm>

#include "foucault/fem/core/layer_wave.h"
#include "foucault/fem/probe/surface/wall.h"

namespace foucault::probes {
namespace {

/// The layers' answer is smooth in log k: cubics through this many samples in a neper meet it to 1e-6.
constexpr double samples_per_neper = 24;

class FlatWall : public Wall {
 public:
  FlatWall(const Specimen& specimen, Complex s, bool is_far, const SurfaceWaves& waves)
      : is_far_(is_far), thickness_(specimen.wall_thickness()), k_(wavenumbers_of(waves)) {
    Setup seen{specimen};
    if (is_far) std::ranges::reverse(seen.specimen.layers);
    Frequency frequency;
    frequency.s = s;
    places_ = samples_per_neper * k_.log();
    const double first = std::floor(places_.minCoeff()) - 1;
    places_ -= first;
    for (int i = 0; i < places_.maxCoeff() + 3; ++i)
      samples_.emplace_back(seen, frequency, std::exp((first + i) / samples_per_neper));

    Eigen::MatrixXcd ends(2, std::ssize(samples_));
    for (Eigen::Index i = 0; i < ends.cols(); ++i)
      ends.col(i) << samples_[i].reflection(), -samples_[i].at(thickness_).potential;
    mirrored = 2 / (mu0 * k_);
    const Eigen::MatrixXcd both = interpolated(ends, mirrored);
    reflected = both.row(0).transpose();
    transmitted = both.row(1).transpose();
  }

  [[nodiscard]] Potentials potentials(std::span<const double> depths) const override {
    Eigen::MatrixXcd passed(std::ssize(depths), std::ssize(samples_));
    for (Eigen::Index i = 0; i < passed.cols(); ++i)
      for (Eigen::Index j = 0; j < passed.rows(); ++j)
        passed(j, i) = samples_[i].at(std::max(is_far_ ? thickness_ - depths[j] : depths[j], 0.0)).potential;
    return {interpolated(passed, (is_far_ ? -1 : 1) / k_.square())};
  }

 private:
  /// From a column for each sample to one for each wave, times a factor.
  [[nodiscard]] Eigen::MatrixXcd interpolated(const Eigen::MatrixXcd& sampled,
                                              const Eigen::ArrayXd& factors) const {
    Eigen::MatrixXcd all(sampled.rows(), k_.size());
    for (Eigen::Index wave = 0; wave < k_.size(); ++wave) {
      const auto i = static_cast<Eigen::Index>(places_[wave]);
      const double t = places_[wave] - static_cast<double>(i);
      const double outer = factors[wave] * t * (t - 1) / 6;
      const double inner = factors[wave] * (t + 1) * (t - 2) / 2;
      all.col(wave) = outer * (2 - t) * sampled.col(i - 1) + inner * (t - 1) * sampled.col(i) -
                      inner * t * sampled.col(i + 1) + outer * (t + 1) * sampled.col(i + 2);
    }
    return all;
  }

  bool is_far_;
  double thickness_;
  Eigen::ArrayXd k_;
  Eigen::ArrayXd places_;  ///< Of the waves among the samples.
  std::vector<LayerWave> samples_;
};

}  // namespace

std::unique_ptr<Wall> flat_wall(const Specimen& specimen, Complex s, const Surface& surface,
                                const SurfaceWaves& waves) {
  return std::make_unique<FlatWall>(specimen, s, surface.is_far, waves);
}

}  // namespace foucault::probes
