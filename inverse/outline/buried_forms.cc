#include <algorithm>
#include <cmath>

#include "foucault/inverse/outline/form.h"

namespace foucault::outline {
namespace {

/// A polygon of this many corners has 99 % of its circle's area, and shows harmonics up to the eleventh.
constexpr int rounded_corners = 24;
/// Lower harmonics of the radius are the outline's place and its ellipse.
constexpr int lowest_harmonic = 3;
constexpr int highest_harmonic = 10;

SectionPoint polar_point(double radius, double angle) {
  return {radius * std::cos(angle), radius * std::sin(angle)};
}

/// The radius at which a regular polygon has the unit circle's area.
double corner_radius(int corners) { return std::sqrt(2 * pi / (corners * std::sin(2 * pi / corners))); }

double log_radius_at(const Polygon& outline, double angle) {
  return std::log(std::max(reach_along(outline, {}, std::polar(1.0, angle)), 0.1));
}

/// The cosine's and the sine's share in the logarithm of the radius, as a real and an imaginary part.
Complex harmonic_of(const Polygon& outline, int order) {
  constexpr int rays = 48;
  Complex sum;
  for (int i = 0; i < rays; ++i)
    sum += log_radius_at(outline, 2 * pi * i / rays) * std::polar(2.0 / rays, 2 * pi * order * i / rays);
  return sum;
}

/// The logarithm of its radius is a Fourier series, so it may have lobes.
class Rounded : public Form {
 public:
  Rounded() {
    // The spectrum of polygons with three to eight corners, which falls a little slower than that of one.
    for (int order = lowest_harmonic; order <= highest_harmonic; ++order)
      for (int part = 0; part < 2; ++part) prior_.add(0, 0.07 * std::pow(3.0 / order, 1.7), true);
  }

  [[nodiscard]] Polygon outline(std::span<const double> parameters) const override {
    Polygon corners;
    for (int i = 0; i < rounded_corners; ++i) {
      const Complex step = std::polar(1.0, 2 * pi * i / rounded_corners);
      Complex wave = std::pow(step, lowest_harmonic);
      double log_radius = 0;
      for (std::size_t k = 0; k < parameters.size(); k += 2, wave *= step)
        log_radius += parameters[k] * wave.real() + parameters[k + 1] * wave.imag();
      corners.push_back(polar_point(std::exp(log_radius), 2 * pi * i / rounded_corners));
    }
    return corners;
  }

  [[nodiscard]] std::vector<double> resembling(const Polygon& outline) const override {
    std::vector<double> parameters;
    for (int order = lowest_harmonic; order <= highest_harmonic; ++order) {
      const Complex harmonic = harmonic_of(outline, order);
      parameters.insert(parameters.end(), {harmonic.real(), harmonic.imag()});
    }
    return parameters;
  }
};

/// A regular polygon that is turned, and whose corners each stray round it and outwards.
class Cornered : public Form {
 public:
  /// Without an `angle` it is turned any way.
  Cornered(int corners, double irregularity, std::optional<double> angle = {})
      : corners_(corners), angle_(angle.value_or(0)) {
    // A normal density that is as high at its middle as the even one over a sector.
    prior_.add(0, angle ? irregularity : sector() / std::sqrt(2 * pi));
    if (!angle) prior_.periodic = {0};
    // Stretching and shearing alone make every triangle.
    for (int i = 0; corners > 3 && i < corners; ++i) {
      prior_.add(0, irregularity * sector());
      prior_.add(0, irregularity);
    }
  }

  [[nodiscard]] double shear_deviation() const override {
    return prior_.periodic.empty() ? prior_.deviations[0] : Form::shear_deviation();
  }

  [[nodiscard]] Polygon outline(std::span<const double> parameters) const override {
    Polygon corners;
    for (int i = 0; i < corners_; ++i) {
      const bool strays = parameters.size() > 1;
      corners.push_back(
          polar_point(corner_radius(corners_) * (strays ? std::exp(parameters[2 * i + 2]) : 1),
                      angle_ + parameters[0] + i * sector() + (strays ? parameters[2 * i + 1] : 0)));
    }
    return corners;
  }

  [[nodiscard]] std::vector<double> resembling(const Polygon& outline) const override {
    std::vector<double> parameters(prior_.size());
    if (!prior_.periodic.empty()) parameters[0] = std::arg(harmonic_of(outline, corners_)) / corners_;
    return parameters;
  }

 private:
  [[nodiscard]] double sector() const { return 2 * pi / corners_; }

  int corners_;
  double angle_;
};

}  // namespace

double reach_along(const Polygon& outline, SectionPoint from, Complex direction) {
  double reach = 0;
  const auto seen = [&](SectionPoint point) {
    return Complex(point.x - from.x, point.depth - from.depth) * std::conj(direction) / std::norm(direction);
  };
  Complex last = seen(outline.back());
  for (const SectionPoint& corner : outline) {
    const Complex next = seen(corner);
    if ((last.imag() > 0) != (next.imag() > 0))
      reach = std::max(reach, std::lerp(last.real(), next.real(), last.imag() / (last - next).imag()));
    last = next;
  }
  return reach;
}

std::vector<FormChoice> buried_forms() {
  constexpr double irregular = 0.16;  // as `random-polygon` draws them
  constexpr double machined = 0.02;
  std::vector<FormChoice> forms{{std::make_shared<Rounded>(), 0.4},
                                {std::make_shared<Cornered>(4, machined, pi / 4), 0.15}};
  for (int corners = 3; corners <= 6; ++corners)
    forms.push_back({std::make_shared<Cornered>(corners, irregular), 0.11});
  return forms;
}

}  // namespace foucault::outline
