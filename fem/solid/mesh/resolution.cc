#include "foucault/fem/solid/mesh/resolution.h"

#include <array>

namespace foucault::solid {
namespace {

/// The field at an edge of steel is singular enough to need layers this much thinner.
constexpr double magnetic_thinning = 0.22;

/// So is the current round the front of a crack that is narrower than a layer.
constexpr double crack_thinning = 0.3;

/// A kink within cells errs as the square of their size, by 2 % at the usual share of 0.8.
constexpr double crossed_share = 0.2;

/// Steel carries flux this much further than other metals carry current.
constexpr double magnetic_reach = 3;

/// Along a tube fields fade exponentially, so that the boundary may stand this much nearer.
constexpr double tube_reach = 0.3;

/// The middle of the widest stretch round a tube that holds no piece's middle.
double clearest_z(const Scene& scene) {
  std::vector<double> taken;
  for (const Piece& piece : scene.pieces)
    if (!piece.is_endless) taken.push_back(piece.footprint.origin.imag());
  std::ranges::sort(taken);
  std::pair<double, double> widest{0, scene.girth() / 2};
  for (std::size_t i = 1; i < taken.size(); ++i)
    if (const double middle = (taken[i - 1] + taken[i]) / 2; middle > 0 && middle <= scene.girth())
      widest = std::max(widest, {taken[i] - taken[i - 1], middle});
  return widest.second;
}

}  // namespace

Resolution resolution_of(int attempt) {
  // Tuned on the reference cases and on random ones. With all its functions, a row errs by about 2e-2, 2e-3,
  // 3e-4 and 5e-5.
  constexpr std::array<Resolution, finest_attempt + 1> attempts{
      {{3, 3.2, 1.7, 0.3, 1.5, 5, 1, 10, 2, 3, 16},
       {4, 2.6, 1.5, 0.06, 0.5, 3.6, 1, 15, 3, 4, 10},
       {5, 2.4, 1.4, 0.015, 0.2, 2.9, 2, 35, 4, 5.5, 10},
       {6, 2.0, 1.2, 0.004, 0.07, 2.4, 3, 70, 5, 7, 9}}};
  return attempts.at(attempt);
}

Resolution unrelated_to(Resolution resolution) {
  // No ratio of small whole numbers, so that no line or rate of one falls on one of the other.
  constexpr double factor = 0.83;
  for (double* finer : {&resolution.cell, &resolution.growth, &resolution.edge_cell, &resolution.skin_cell})
    *finer *= factor;
  resolution.far /= factor * factor;
  return resolution;
}

Sizes::Sizes(const Scene& scene, const Resolution& resolution) : scene_(scene), resolution_(resolution) {
  bool is_magnetic = std::ranges::any_of(scene.setup.specimen.layers,
                                         [](const Layer& layer) { return is_ferromagnetic(layer.material); });
  PlanBox held;
  scale_ = is_tube() ? scene.girth() / (2 * pi) : 0;
  for (const Piece& piece : scene.pieces) {
    const Footprint& print = piece.footprint;
    const double height = piece.range.bottom - piece.range.top;
    const double extent = piece.is_endless ? height : std::min(height, 2 * piece.size);
    const double breadth =
        piece.is_endless && !is_tube()
            ? infinity
            : 2 * std::max(length(print.along), piece.is_endless ? 0 : length(print.across));
    finest_.push_back(std::min(resolution.edge_cell * std::min(extent, breadth) *
                                   (scene.is_magnetic_at(piece) ? magnetic_thinning : 1),
                               resolution.skin_cell * scene.skin_depth_at(piece)));
    if (piece.is_narrow && 2 * length(print.across) < finest_.back()) finest_.back() *= crack_thinning;
    // What lies beyond an edge scatters all of the probe's field.
    PlanBox box = print.box();
    double size = piece.is_endless ? 1.5 * scene.probe_size : piece.size;
    if (piece.is_endless && !is_tube()) {
      const Point nearest = print.at(print.nearest((scene.sweep.low + scene.sweep.high) / 2.0));
      box = scene.sweep;
      box.enclose(nearest);
      size = std::max(size, scene.sweep.distance(nearest) / 2);
    }
    held.enclose(box.low);
    held.enclose(box.high);
    scale_ = std::max(scale_, size);
  }
  far_ = resolution.far * scale_ * (is_magnetic ? magnetic_reach : is_tube() ? tube_reach : 1);
  domain_ = held.widened(far_);
  if (is_tube()) {
    domain_.high.imag(scene.mirror ? *scene.mirror + scene.girth() / 2 : clearest_z(scene));
    domain_.low.imag(domain_.high.imag() - scene.girth());
  }
  if (scene.mirror) domain_.low.imag(*scene.mirror);
}

double Sizes::cell_for_probe(const Piece& piece, Point point) const {
  double size = infinity;
  for (const Scene::Pass& pass : scene_.passes)
    size = std::min(size, resolution_.cell * (pass.detail + scene_.cover_over(piece.range)) +
                              resolution_.growth * scene_.distance_to(pass, point));
  return size;
}

bool Sizes::is_lit_body(Point point) const {
  return std::ranges::any_of(scene_.pieces, [&](const Piece& piece) {
    return !piece.is_narrow && piece.footprint.contains(point) &&
           cell_for_probe(piece, point) < 1.5 * cell_at(point);
  });
}

double Sizes::cell_at(Point point) const {
  double size = infinity;
  for (const Piece& piece : scene_.pieces) {
    // The outline parts a ring along x. Round the tube its field changes only as the probe's does.
    if (piece.is_endless && scene_.girth() > 0) {
      for (const Scene::Pass& pass : scene_.passes)
        size = std::min(size, resolution_.cell * (pass.arc + scene_.cover_over(piece.range)) +
                                  resolution_.growth *
                                      (scene_.distance_to(pass, point) + piece.footprint.distance(point)));
      continue;
    }
    const Footprint& print = piece.footprint;
    const double on_piece =
        std::min(cell_for_probe(piece, print.at(print.nearest(point))),
                 piece.is_endless ? infinity
                                  : resolution_.cell * piece.size * (piece.is_crossed ? crossed_share : 0.8));
    // The far field weighs ever less, so cells grow ever faster.
    const double distance = print.distance(point);
    size = std::min(size, on_piece + resolution_.growth * distance * (1 + distance / (8 * scale_)));
  }
  return std::min(size, 4 * far_);
}

}  // namespace foucault::solid
