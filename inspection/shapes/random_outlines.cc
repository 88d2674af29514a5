#include "foucault/inspection/shapes/random_outlines.h"

#include <algorithm>

namespace foucault {

CrossSection random_polygon(std::size_t corners, Random& random) {
  const double start = random.uniform(0, 2 * pi);
  CrossSection flaw;
  for (std::size_t i = 0; i < corners; ++i) {
    const double angle = start + 2 * pi * (i + random.uniform(-0.3, 0.3)) / corners;
    const double radius = random.uniform(0.55, 1);
    flaw.polygon.push_back({radius * std::cos(angle), radius * std::sin(angle)});
  }
  return flaw;
}

CrossSection random_void(Random& random) {
  if (random.below(2) == 0) return random_polygon(3 + random.below(6), random);
  constexpr int points = 28;
  std::vector<Complex> harmonics(6);
  // Falling as the square of their order, as those of any outline with a bounded curvature do.
  for (std::size_t order = 2; order < harmonics.size(); ++order)
    harmonics[order] = Complex{random.normal(), random.normal()} * (0.6 / (order * order));
  CrossSection flaw;
  for (int i = 0; i < points; ++i) {
    const double angle = 2 * pi * i / points;
    double log_radius = 0;
    for (std::size_t order = 2; order < harmonics.size(); ++order)
      log_radius += std::real(harmonics[order] * std::polar(1.0, order * angle));
    flaw.polygon.push_back({std::exp(log_radius) * std::cos(angle), std::exp(log_radius) * std::sin(angle)});
  }
  return flaw;
}

std::vector<double> random_profile(std::size_t points, Random& random) {
  constexpr double shallowest = 0.08;  // of the bridge between two lobes, so that it stays one defect
  std::vector<double> depths(points, shallowest);
  const std::size_t lobes = 1 + random.below(3);
  std::vector<double> joints{0};
  for (std::size_t i = 1; i < lobes; ++i) joints.push_back((i + random.uniform(-0.3, 0.3)) / lobes);
  joints.push_back(1);
  for (std::size_t lobe = 0; lobe < lobes; ++lobe) {
    const double overlap = random.uniform(0.1, 0.5) / lobes;
    const double from = std::max(joints[lobe] - overlap, 0.0), to = std::min(joints[lobe + 1] + overlap, 1.0);
    const double height = random.uniform(0.4, 1), sharpness = random.log_uniform(0.25, 1.5);
    const double skew = random.log_uniform(0.7, 1.4);
    for (std::size_t i = 0; i < points; ++i) {
      const double run = std::pow(std::clamp((i / (points - 1.0) - from) / (to - from), 0.0, 1.0), skew);
      depths[i] = std::max(depths[i], height * std::pow(4 * run * (1 - run), sharpness));
    }
  }
  const double greatest = std::ranges::max(depths);
  for (double& depth : depths) depth /= greatest;
  depths.front() = depths.back() = 0;
  return depths;
}

}  // namespace foucault
