#include <algorithm>
#include <cmath>

#include "foucault/inverse/outline/form.h"

namespace foucault::outline {
namespace {

/// Between two lobes a profile keeps this share of its depth, as a mesh needs some room.
constexpr double shallowest_share = 0.01;

/// An envelope times the exponential of a cosine series, so that it may have lobes and is never negative.
class Profile : public Form {
 public:
  enum class Ends {
    tapered,  ///< As (1 - x²)^q, from an ellipse's to a parabola's.
    upright,
    upright_first  ///< As a crack's at a hole, whose other end tapers.
  };

  Profile(std::vector<double> places, Ends ends, double roughness) : places_(std::move(places)), ends_(ends) {
    // Lobes a quarter of the length long are common, and finer ripples ever rarer.
    for (std::size_t order = 1; order + 3 < places_.size(); ++order)
      prior_.add(0, roughness / (1 + std::pow(order / 5.0, 2)), true);
    orders_ = prior_.size();
    if (ends != Ends::upright) prior_.add(std::log(usual_taper), 0.5);
  }

  [[nodiscard]] Polygon outline(std::span<const double> parameters) const override {
    const double taper = ends_ == Ends::upright ? 0 : std::exp(parameters.back());
    Polygon corners{{-1, 0}};
    for (const double x : places_) {
      const double depth = envelope(x, taper);
      if (depth == 0) continue;
      double log_share = 0;
      for (std::size_t k = 0; k < orders_; ++k) log_share += parameters[k] * wave(k, x);
      corners.push_back({x, shallowest_share + depth * std::exp(log_share)});
    }
    corners.push_back({1, 0});
    return corners;
  }

  [[nodiscard]] std::vector<double> resembling(const Polygon& outline) const override {
    constexpr int samples = 32;
    std::vector<double> parameters = prior_.means;
    // With upright ends it starts flat: it is there for defects that are.
    for (int i = 0; i < samples && ends_ != Ends::upright; ++i) {
      const double x = (2 * i + 1.0) / samples - 1;
      const double log_share =
          std::log(std::clamp(reach_at(outline, x) / envelope(x, usual_taper), 0.2, 1.5));
      for (std::size_t k = 0; k < orders_; ++k) parameters[k] += 2 * log_share * wave(k, x) / samples;
    }
    return parameters;
  }

 private:
  static constexpr double usual_taper = 0.6;

  static double wave(std::size_t index, double x) { return std::cos((index + 1) * pi * (x + 1) / 2); }

  [[nodiscard]] double envelope(double x, double taper) const {
    const double run = ends_ == Ends::upright_first ? (x + 1) / 2 : x;
    return std::pow(1 - run * run, taper);
  }

  std::vector<double> places_;
  Ends ends_;
  std::size_t orders_ = 0;
};

/// Straight walls between a few corners, each of which strays along the mouth and in depth.
class Faceted : public Form {
 public:
  Faceted(Polygon corners, double stray_along, double stray_down) : corners_(std::move(corners)) {
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      prior_.add(0, stray_along);
      prior_.add(0, stray_down);
    }
  }

  [[nodiscard]] Polygon outline(std::span<const double> parameters) const override {
    Polygon corners{{-1, 0}};
    for (std::size_t i = 0; i < corners_.size(); ++i)
      corners.push_back(
          {corners_[i].x + parameters[2 * i], corners_[i].depth * std::exp(parameters[2 * i + 1])});
    corners.push_back({1, 0});
    return corners;
  }

  [[nodiscard]] std::vector<double> resembling(const Polygon& /*outline*/) const override {
    return prior_.means;
  }

 private:
  Polygon corners_;
};

/// From -1 to 1: evenly, or closer towards the ends, where a profile bends most.
std::vector<double> profile_places(int steps, bool is_even) {
  std::vector<double> places;
  for (int i = 0; i <= steps; ++i) {
    const double even = 2.0 * i / steps - 1;
    places.push_back(is_even ? even : (even + std::sin(pi / 2 * even)) / 2);
  }
  return places;
}

}  // namespace

double reach_at(const Polygon& outline, double x) {
  const std::vector<double> depths = crossings_at(outline, x);
  return depths.empty() ? 0 : depths.back();
}

std::vector<FormChoice> open_forms(Limits::Kind kind, bool pays_for_slopes) {
  using enum Profile::Ends;
  constexpr double grown = 0.22, machined = 0.03;  // the ripple of the depth's logarithm
  if (kind != Limits::Kind::wall_loss) {
    const std::vector<double> places = profile_places(pays_for_slopes ? 8 : 16, true);
    return {{std::make_shared<Profile>(places, kind == Limits::Kind::crack ? tapered : upright_first, grown),
             0.6},
            {std::make_shared<Profile>(places, upright, machined), 0.4}};
  }
  std::vector<FormChoice> forms{
      {std::make_shared<Profile>(profile_places(pays_for_slopes ? 8 : 22, false), tapered, grown), 0.55},
      {std::make_shared<Faceted>(Polygon{{-1, 1}, {1, 1}}, machined, machined), 0.2}};
  if (pays_for_slopes) return forms;
  forms.push_back({std::make_shared<Faceted>(Polygon{{0, 1}}, 0.5, machined), 0.1});
  forms.push_back({std::make_shared<Faceted>(Polygon{{-0.6, 1}, {0.6, 1}}, 0.35, 0.25), 0.15});
  return forms;
}

}  // namespace foucault::outline
