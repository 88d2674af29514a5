#include "foucault/fem/probe/surface/wall.h"

#include <algorithm>

namespace foucault::probes {

void WaveSupport::unite(const WaveSupport& other) {
  for (const auto axis : {&WaveSupport::x, &WaveSupport::z}) {
    std::vector<Eigen::Index> both;
    std::ranges::set_union(this->*axis, other.*axis, std::back_inserter(both));
    this->*axis = std::move(both);
  }
}

std::vector<Eigen::Index> WaveSupport::among(const SurfaceWaves& waves) const {
  std::vector<Eigen::Index> places;
  places.reserve(x.size() * z.size());
  for (const Eigen::Index across : z)
    for (const Eigen::Index along : x) places.push_back(across * waves.x.waves() + along);
  return places;
}

Eigen::ArrayXd wavenumbers_of(const SurfaceWaves& waves) {
  Eigen::ArrayXd all(waves.size());
  for (Eigen::Index j = 0; j < waves.z.waves(); ++j)
    if (auto own = all.segment(j * waves.x.waves(), waves.x.waves()); waves.are_polar())
      own = waves.radial_of(j).wavenumbers;
    else
      own = (waves.x.wavenumbers.array().square() + std::pow(waves.z.wavenumbers[j], 2)).sqrt();
  return all;
}

}  // namespace foucault::probes
