#include "foucault/fem/section/mesh/skin_layers.h"

#include <optional>
#include <unordered_map>

#include "foucault/fem/section/mesh/fading.h"

namespace foucault::section {
namespace {

/// Cuts the patches along a contour of a field's fading.
class ContourCutter {
 public:
  ContourCutter(const Fading& fading, double contour, Mesh& mesh, std::vector<Patch>& patches)
      : fading_(fading), contour_(contour), mesh_(mesh), patches_(patches), known_(mesh.vertices.size()) {
    for (const Region& region : mesh.coarse.regions) skins_.push_back(fading.skin(region));
  }

  void cut() {
    // Twice, as an edge from one face to another crosses the contour at both ends.
    if (cut_edges()) cut_edges();
    for (std::size_t index = patches_.size(); index-- > 0;) {
      const int region = region_of(patches_[index]);
      while (std::isfinite(skins_[region]) &&
             cut_off_run(index, [&](int vertex) { return side_of(vertex, region); })) {
      }
    }
  }

 private:
  [[nodiscard]] int region_of(const Patch& patch) const {
    return mesh_.coarse.triangles[patch.parent].region;
  }

  /// -1 on the face's side of the contour, 1 beyond it, and 0 on it or near enough to stand for it.
  int side_of(int vertex, int region) {
    if (vertex >= std::ssize(known_)) return 0;
    if (known_[vertex].region != region)
      known_[vertex] = {region, fading_.at(mesh_.position(vertex), mesh_.coarse.regions[region])};
    return known_[vertex].fading < contour_ / 1.25 ? -1 : known_[vertex].fading > contour_ * 1.4 ? 1 : 0;
  }

  /// The fraction of an edge at which the fading first reaches the contour, roughly; 1 if it does not.
  [[nodiscard]] double crossing(int from, int to, int region) const {
    const double start = known_[from].fading;
    const Point along = mesh_.vector(from, to);
    double fraction = (contour_ - start) * skins_[region] / length(along);
    for (int step = 0; step < 8 && fraction < 1; ++step) {
      const double gained =
          fading_.at(mesh_.position(from) + fraction * along, mesh_.coarse.regions[region]) - start;
      const double shortfall = (contour_ - start) / std::max(gained, 1e-30);
      fraction *= std::min(shortfall, 30.0);
      if (std::abs(shortfall - 1) < 0.05) return fraction;
    }
    return 1;
  }

  std::optional<Mesh::Cut> choose_cut(int from, int to, int region) {
    if (std::pair(side_of(to, region), to) < std::pair(side_of(from, region), from)) std::swap(from, to);
    if (side_of(from, region) >= 0) return std::nullopt;
    const double fraction = crossing(from, to, region);
    // Along an interface the field fades with distance alone, which the far rings resolve.
    if (mesh_.vector(from, to).imag() == 0 &&
        fraction * length(mesh_.vector(from, to)) > 10 * contour_ * skins_[region])
      return std::nullopt;
    if (side_of(to, region) > 0) return Mesh::Cut{from, to, std::min(fraction, 0.8)};
    if (fraction < (side_of(to, region) < 0 ? 0.4 : 0.6)) return Mesh::Cut{from, to, fraction};
    return std::nullopt;
  }

  /// Puts a vertex on each edge that crosses the contour, in the patches on both sides. False if none does.
  bool cut_edges() {
    const auto key = [](int a, int b) { return std::int64_t{std::min(a, b)} << 32 | std::max(a, b); };
    std::unordered_map<std::int64_t, int> cut_between;
    for (const Patch& patch : patches_) {
      if (!std::isfinite(skins_[region_of(patch)])) continue;
      int from = patch.vertices.back();
      for (const int to : patch.vertices) {
        const std::optional<Mesh::Cut> cut = choose_cut(from, to, region_of(patch));
        if (cut && !cut_between.contains(key(from, to))) cut_between[key(from, to)] = add_cut(mesh_, *cut);
        from = to;
      }
    }
    if (cut_between.empty()) return false;
    for (Patch& patch : patches_) {
      int to = patch.vertices.front();
      for (std::size_t i = patch.vertices.size(); i-- > 0;) {
        const auto cut = cut_between.find(key(patch.vertices[i], to));
        to = patch.vertices[i];
        if (cut != cut_between.end()) patch.vertices.insert(patch.vertices.begin() + i + 1, cut->second);
      }
    }
    return true;
  }

  /// Cuts off one run of a patch's vertices on the face's side of the contour, if it has one to spare.
  template <class Side>
  bool cut_off_run(std::size_t index, const Side& side) {
    auto vertices = patches_[index].vertices;
    if (vertices.size() < 4) return false;
    for (std::size_t turn = 0; turn < vertices.size(); ++turn) {
      std::rotate(vertices.begin(), vertices.begin() + 1, vertices.end());
      if (side(vertices[0]) != 0 || side(vertices[1]) >= 0) continue;
      const auto end =
          std::find_if(vertices.begin() + 1, vertices.end(), [&](int vertex) { return side(vertex) >= 0; });
      if (end == vertices.end() || side(*end) != 0) continue;
      Patch run{{vertices.begin(), end + 1}, patches_[index].parent};
      Patch rest{{end, vertices.end()}, run.parent};
      rest.vertices.push_back(vertices[0]);
      if (!has_area(run) || !has_area(rest)) continue;
      patches_[index] = std::move(rest);
      patches_.push_back(std::move(run));
      return true;
    }
    return false;
  }

  /// Whether it is more than vertices along its closing edge.
  [[nodiscard]] bool has_area(const Patch& patch) const {
    const Point chord = mesh_.vector(patch.vertices.front(), patch.vertices.back());
    return std::ranges::any_of(patch.vertices, [&](int vertex) {
      return std::abs(cross(chord, mesh_.vector(patch.vertices.front(), vertex))) > 1e-13 * std::norm(chord);
    });
  }

  struct KnownFading {
    int region = -1;
    double fading = 0;
  };

  const Fading& fading_;
  double contour_;
  Mesh& mesh_;
  std::vector<Patch>& patches_;
  std::vector<double> skins_;       // by region
  std::vector<KnownFading> known_;  // for each vertex from before this contour
};

}  // namespace

void cut_skin_layers(const Problem& problem, const MeshPlan& plan, Mesh& mesh, std::vector<Patch>& patches) {
  if (!plan.skin_contours.empty()) {
    const ScatteredFading total(problem, plan, mesh.coarse.outline);
    for (const double contour : plan.skin_contours) ContourCutter(total, contour, mesh, patches).cut();
    return;
  }
  // Past this contour too little energy is left to matter.
  const double inner = 0.5 * std::log(1 / plan.tolerance) + 1.2;
  // The incident field needs more: it is interpolated, which spreads a skin's tail over a whole cell.
  const IncidentFading incident(problem, plan);
  for (const double share : {0.27, 0.65, 1.2, 2.2})
    ContourCutter(incident, share * inner, mesh, patches).cut();
  // In a body many skins deep, that last cell weighs the tail by its whole height.
  double skins_deep = 0;
  for (const SectionBody& body : std::span(problem.bodies).subspan(problem.first_driven()))
    skins_deep = std::max(skins_deep, incident.from_surface(bounding_box(body).bottom) -
                                          incident.from_surface(bounding_box(body).top));
  if (const double last = 2.5 * inner + std::log(1 + skins_deep); skins_deep > 2 * last)
    ContourCutter(incident, last, mesh, patches).cut();
  const ScatteredFading scattered(problem, plan, mesh.coarse.outline);
  for (const double share : {0.3, 1.0}) ContourCutter(scattered, share * inner, mesh, patches).cut();
  // The lower frequencies of a band have thicker skins.
  const double thickening = std::sqrt(plan.frequency.highest_hz / plan.frequency.lowest_hz);
  for (int share = 3; share < 2 * thickening; share *= 3) {
    ContourCutter(incident, 1.7 * share * inner, mesh, patches).cut();
    ContourCutter(scattered, share * inner, mesh, patches).cut();
  }
}

}  // namespace foucault::section
