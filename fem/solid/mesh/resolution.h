#pragma once

#include "foucault/fem/solid/geometry/scene.h"

namespace foucault::solid {

/// How finely a mesh, with all its functions, resolves a scene.
struct Resolution {
  int order = 2;         ///< The highest of the elements of the plan.
  double cell = 0;       ///< The size of coarse cells on a body, over the detail of the probe's field there.
  double growth = 0;     ///< Of that size with the distance from the bodies.
  double edge_cell = 0;  ///< The thinnest layer along a wall, over the wall's height.
  double skin_cell = 0;  ///< The same over the skin depth.
  double ladder = 0;     ///< From one rate of decay in depth to the next.
  double reach = 0;      ///< How many of its decay lengths from a wall a function of depth is first tried.
  double far = 0;        ///< The distance of the boundary, over the scene's size.
  int depth_degree = 2;  ///< Of the polynomials in depth.
  double darkness = 0;   ///< Behind how many nepers of metal the field is held at 0.
  double layer_ratio = 0;  ///< From one layer along a wall to the next, at most.
};

inline constexpr int finest_attempt = 3;
Resolution resolution_of(int attempt);
/// A slightly finer one that shares none of its choices.
Resolution unrelated_to(Resolution resolution);

/// The lengths that a resolution gives a scene.
class Sizes {
 public:
  Sizes(const Scene& scene, const Resolution& resolution);

  [[nodiscard]] const Resolution& resolution() const { return resolution_; }
  [[nodiscard]] double far() const { return far_; }
  /// The part of the plan that is meshed.
  [[nodiscard]] const PlanBox& domain() const { return domain_; }
  [[nodiscard]] bool is_tube() const { return scene_.girth() > 0; }
  /// Whether its lower and upper sides are one line of a tube.
  [[nodiscard]] bool has_seam() const { return is_tube() && !scene_.mirror; }

  /// Of a coarse cell, which is halved afterwards.
  [[nodiscard]] double cell_at(Point point) const;
  /// The same on a piece, for the probe's field alone.
  [[nodiscard]] double cell_for_probe(const Piece& piece, Point point) const;
  /// Whether a point lies in a body so wide that the probe's field sets the size of its cells.
  [[nodiscard]] bool is_lit_body(Point point) const;
  /// The thinnest layer along the walls of the piece with that index.
  [[nodiscard]] double finest_at(std::size_t piece) const { return finest_[piece]; }

 private:
  const Scene& scene_;
  Resolution resolution_;
  double scale_ = 0;
  double far_ = 0;
  PlanBox domain_;
  std::vector<double> finest_;
};

}  // namespace foucault::solid
