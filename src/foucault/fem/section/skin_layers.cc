#include "foucault/fem/section/skin_layers.h"

#include <optional>
#include <unordered_map>

namespace foucault::section {
namespace {

/// Cuts along contours of the fading of the scattered field, in nepers: the skin depths from the nearest
/// face, plus what the field has lost on its way from the defects to that face.
class SkinCutter {
 public:
  SkinCutter(const Inspection& inspection, const MeshPlan& plan, Mesh& mesh, std::vector<Patch>& patches)
      : plan_(plan), mesh_(mesh), patches_(patches), depths_(inspection.setup.interface_depths()) {
    for (const Region& region : mesh.coarse.regions)
      skins_.push_back(skin_depth_in(region, inspection, plan.frequency_hz));
    for (const double depth : depths_)
      fading_to_interface_.push_back(fading_from_flaws(inspection.setup, depth));
    for (const Outline::Edge& edge : mesh.coarse.outline.edges)
      if (edge.flaw >= 0) flaw_edges_.push_back({mesh.position(edge.from), mesh.position(edge.to)});
  }

  void cut() {
    // Past the inner contour too little energy is left to matter.
    const double inner = 0.5 * std::log(1 / plan_.tolerance) + tune("L", 1.2);
    const double outer = inner / tune("M", 2.8);
    // An edge from face to face needs a vertex between their skins.
    cut_edges([&](int from, int to, double skin) -> std::optional<Mesh::Cut> {
      if (length(mesh_.vector(from, to)) < 2 * outer * skin) return std::nullopt;
      const double middle = fading_at(mesh_.position(from) + mesh_.vector(from, to) / 2.0, skin).total;
      const double least = std::min(fading(from, skin).total, fading(to, skin).total);
      const double most = std::max(fading(from, skin).total, fading(to, skin).total);
      if (least > inner || middle < most + outer * 0.7 || most > inner) return std::nullopt;
      return Mesh::Cut{from, to, 0.5};
    });
    for (const double contour : {outer, inner}) cut_along(contour);
  }

 private:
  struct Fading {
    double total = 0;
    double from_face = 0;
    double skin = 0;  ///< That it was computed for.
  };

  [[nodiscard]] double fading_from_flaws(const Setup& setup, double depth) const {
    const double low = std::min(depth, plan_.focus.bottom);
    const double high = std::max(depth, plan_.focus.top);
    if (depth >= plan_.focus.top && depth <= plan_.focus.bottom) return 0;
    double sum = 0;
    for (std::size_t i = 0; i < setup.layers.size(); ++i)
      sum += std::max(std::min(high, depths_[i + 1]) - std::max(low, depths_[i]), 0.0) /
             setup.layers[i].material.skin_depth(plan_.frequency_hz);
    return sum;
  }

  [[nodiscard]] Fading fading_at(Point point, double skin) const {
    const double spreading =
        0.5 * std::log(std::max(std::abs(point.real() - plan_.centre().real()) / plan_.near_radius(), 1.0));
    Fading least{infinity, 0, skin};
    for (std::size_t i = 0; i < depths_.size(); ++i) {
      const double from_face = std::abs(point.imag() - depths_[i]) / skin;
      if (const double total = from_face + fading_to_interface_[i] + spreading; total < least.total)
        least = {total, from_face, skin};
    }
    if (distance_to_box(point, plan_.focus) > least.total * skin) return least;
    for (const auto& [from, to] : flaw_edges_)
      if (const double total = distance_to_segment(point, from, to) / skin; total < least.total)
        least = {total, total, skin};
    return least;
  }

  Fading fading(int vertex, double skin) {
    if (known_.size() < mesh_.vertices.size()) known_.resize(mesh_.vertices.size());
    if (known_[vertex].skin != skin) known_[vertex] = fading_at(mesh_.position(vertex), skin);
    return known_[vertex];
  }

  [[nodiscard]] double skin_of(const Patch& patch) const {
    return skins_[mesh_.coarse.triangles[patch.parent].region];
  }

  /// Puts a vertex on each edge for which `choose` gives a cut, in the patches on both sides.
  template <class Choose>
  void cut_edges(const Choose& choose) {
    const auto key = [](int a, int b) { return std::int64_t{std::min(a, b)} << 32 | std::max(a, b); };
    std::unordered_map<std::int64_t, int> cut_between;
    for (const Patch& patch : patches_) {
      if (!std::isfinite(skin_of(patch))) continue;
      int from = patch.vertices.back();
      for (const int to : patch.vertices) {
        const std::optional<Mesh::Cut> cut = choose(from, to, skin_of(patch));
        if (cut && !cut_between.contains(key(from, to))) cut_between[key(from, to)] = add_cut(mesh_, *cut);
        from = to;
      }
    }
    if (cut_between.empty()) return;
    for (Patch& patch : patches_) {
      int to = patch.vertices.front();
      for (std::size_t i = patch.vertices.size(); i-- > 0;) {
        const auto cut = cut_between.find(key(patch.vertices[i], to));
        to = patch.vertices[i];
        if (cut != cut_between.end()) patch.vertices.insert(patch.vertices.begin() + i + 1, cut->second);
      }
    }
  }

  /// -1 on the face's side of the contour, 1 beyond it, and 0 near enough to stand for it.
  int side_of(double contour, int vertex, double skin) {
    const double total = fading(vertex, skin).total;
    return total < contour / 1.4 ? -1 : total > contour * 1.4 ? 1 : 0;
  }

  void cut_along(double contour) {
    const int first_new = static_cast<int>(mesh_.vertices.size());
    cut_edges([&](int from, int to, double skin) -> std::optional<Mesh::Cut> {
      if (side_of(contour, from, skin) * side_of(contour, to, skin) >= 0) return std::nullopt;
      if (fading(from, skin).total > contour) std::swap(from, to);
      const Fading low = fading(from, skin);
      const Fading high = fading(to, skin);
      if (high.from_face < low.from_face + 0.3 * contour) return std::nullopt;  // it runs along the face
      return Mesh::Cut{from, to, (contour - low.total) / (high.total - low.total)};
    });
    for (std::size_t index = patches_.size(); index-- > 0;) {
      const double skin = skin_of(patches_[index]);
      if (!std::isfinite(skin)) continue;
      while (cut_off_run(
          index, [&](int vertex) { return vertex >= first_new ? 0 : side_of(contour, vertex, skin); })) {
      }
    }
  }

  /// Cuts off one run of a patch's vertices on the face's side of the contour, if it has one to spare.
  template <class Side>
  bool cut_off_run(std::size_t index, const Side& side) {
    auto vertices = patches_[index].vertices;
    if (vertices.size() < 4 || std::ranges::none_of(vertices, [&](int vertex) { return side(vertex) > 0; }))
      return false;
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

  const MeshPlan& plan_;
  Mesh& mesh_;
  std::vector<Patch>& patches_;
  std::vector<double> depths_;
  std::vector<double> fading_to_interface_;
  std::vector<double> skins_;  // by region
  std::vector<std::array<Point, 2>> flaw_edges_;
  std::vector<Fading> known_;  // by vertex
};

}  // namespace

void cut_skin_layers(const Inspection& inspection, const MeshPlan& plan, Mesh& mesh,
                     std::vector<Patch>& patches) {
  SkinCutter(inspection, plan, mesh, patches).cut();
}

}  // namespace foucault::section
