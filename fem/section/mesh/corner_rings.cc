#include "foucault/fem/section/mesh/corner_rings.h"

#include "foucault/fem/section/mesh/singularity.h"

namespace foucault::section {
namespace {

/// A patch as one of its corners sees it.
struct Sector {
  std::size_t patch;
  int next;      ///< The vertex after the corner, and
  int previous;  ///< the one before it.
};

/// In counterclockwise order: each sector's `previous` is the following one's `next`.
std::vector<Sector> sectors_around(int corner, const std::vector<std::size_t>& touching,
                                   const std::vector<Patch>& patches) {
  std::vector<Sector> sectors;
  for (const std::size_t index : touching) {
    const auto& vertices = patches[index].vertices;
    const std::size_t at = std::ranges::find(vertices, corner) - vertices.begin();
    sectors.push_back({index, vertices[(at + 1) % vertices.size()],
                       vertices[(at + vertices.size() - 1) % vertices.size()]});
  }
  for (auto sector = sectors.begin(); sector + 1 < sectors.end(); ++sector)
    std::iter_swap(sector + 1, std::ranges::find(sector + 1, sectors.end(), sector->previous, &Sector::next));
  return sectors;
}

struct Rings {
  int count;
  double ratio;
};

Rings rings_needed(const Problem& problem, const MeshPlan& plan, const Mesh& mesh,
                   const std::vector<Patch>& patches, int corner, const std::vector<Sector>& sectors) {
  std::vector<Wedge> wedges;
  std::vector<Wedge> sound_wedges;  // a defect may cover a feature's corner
  double skins_across = 0;
  for (const Sector& sector : sectors) {
    const Region& region = mesh.coarse.regions[mesh.coarse.triangles[patches[sector.patch].parent].region];
    const Point next = mesh.vector(corner, sector.next);
    const Point previous = mesh.vector(corner, sector.previous);
    wedges.push_back({std::arg(previous / next), region.material(problem).relative_permeability});
    sound_wedges.push_back({wedges.back().angle, region.sound(problem).relative_permeability});
    skins_across = std::max(skins_across, std::max(length(next), length(previous)) /
                                              skin_depth_in(region, problem, plan.frequency));
  }
  const double exponent =
      std::min(singular_exponent(wedges), problem.features > 0 ? singular_exponent(sound_wedges) : 1);
  // At a pinch every ring holds about the same energy, so each must be accurate; and wide rings would
  // skew the layers of a thin skin.
  const double ratio = exponent < 0.4 || skins_across > 4 ? 0.35 : 0.19;
  // The innermost cells miss about this share of the corner's energy, which falls as r^2λ.
  const double missed = 60 * std::pow(1 - exponent, 2) * std::pow(plan.order - 1, -4 * exponent);
  const double spreading = plan.spreading_at(mesh.position(corner));
  const double shrinking = std::max(std::log(missed / plan.tolerance) - 2 * spreading, 0.0) / (2 * exponent) +
                           std::max(std::log(skins_across / 1.5) - spreading, 0.0);
  return {static_cast<int>(std::ceil(std::min(shrinking, plan.most_shrinking) / -std::log(ratio) - 0.2)),
          ratio};
}

}  // namespace

void cut_corner_rings(const Problem& problem, const MeshPlan& plan, Mesh& mesh, std::vector<Patch>& patches) {
  std::vector<std::vector<std::size_t>> touching(mesh.coarse.outline.corners);
  for (std::size_t index = 0; index < patches.size(); ++index)
    for (const int vertex : patches[index].vertices)
      if (vertex < std::ssize(touching)) touching[vertex].push_back(index);

  std::vector<Rings> rings;
  rings.reserve(touching.size());
  for (int corner = 0; corner < mesh.coarse.outline.corners; ++corner) {
    // On a tube's axis a rod's face has no edge, and the field is smooth.
    const bool is_on_axis = mesh.position(corner).imag() == plan.domain.top;
    rings.push_back(is_on_axis ? Rings{}
                               : rings_needed(problem, plan, mesh, patches, corner,
                                              sectors_around(corner, touching[corner], patches)));
  }

  for (int corner = 0; corner < mesh.coarse.outline.corners; ++corner) {
    const int count = rings[corner].count;
    if (count == 0) continue;
    const std::vector<Sector> sectors = sectors_around(corner, touching[corner], patches);
    const int first_cut = static_cast<int>(mesh.vertices.size());
    for (const Sector& sector : sectors)
      for (int ring = 0, outer = sector.next; ring < count; ++ring)
        outer = add_cut(mesh, {corner, outer, rings[corner].ratio});
    for (std::size_t i = 0; i < sectors.size(); ++i) {
      // The outermost cuts on the sector's two sides; the inner ones follow them in number.
      const int next = first_cut + static_cast<int>(i) * count;
      const int previous = first_cut + static_cast<int>((i + 1) % sectors.size()) * count;
      const int parent = patches[sectors[i].patch].parent;
      auto& vertices = patches[sectors[i].patch].vertices;
      const auto at = std::ranges::find(vertices, corner);
      *at = next;
      vertices.insert(at, previous);
      for (int ring = 0; ring + 1 < count; ++ring)
        patches.push_back({{next + ring + 1, next + ring, previous + ring, previous + ring + 1}, parent});
      patches.push_back({{corner, next + count - 1, previous + count - 1}, parent});
    }
  }
}

}  // namespace foucault::section
