#include "foucault/fem/solid/system/space.h"

namespace foucault::solid {
namespace {

/// The shortest length over which the field in a prism can vary, as far as the bodies set that.
double distance_to_detail(const Scene& scene, const PlanElements::Cell& cell, const DepthRange& depths) {
  double from_probe = infinity;
  for (const Point support : cell.supports) from_probe = std::min(from_probe, scene.sweep.distance(support));
  double least = infinity;
  for (const Piece& piece : scene.pieces) {
    // Within its walls, a body scatters the detail of the probe's own field.
    double aside = piece.footprint.contains(cell.centre)
                       ? (scene.probe_detail + scene.cover_over(piece.range) + from_probe) / 4
                       : infinity;
    for (const Point support : cell.supports)
      aside = std::min(aside, piece.footprint.distance_to_border(support));
    least = std::min(least, std::hypot(aside, piece.range.gap_to(depths)));
  }
  // Far along an edge, the field is too weak to need detail.
  return least + std::max(from_probe - 2 * scene.probe_size, 0.0) / 20;
}

/// Whether the metal screens a prism from the probe's side and from every body.
bool is_dark(const Scene& scene, const PlanElements::Cell& cell, const Stack::Slab& slab, double top,
             double nepers) {
  const auto screens = [&](double one, double other) {
    return std::abs(scene.fading_at(one) - scene.fading_at(other)) > nepers;
  };
  const Specimen& specimen = scene.setup.specimen;
  const double skin =
      specimen.material_at((slab.usual.top + slab.usual.bottom) / 2).skin_depth(scene.frequency.lowest_hz);
  return !scene.is_lit_from_beyond && screens(0, top) &&
         std::ranges::all_of(scene.pieces, [&](const Piece& piece) {
           if (piece.range.bottom < top && screens(piece.range.bottom, top)) return true;
           // Through a far face or another layer, a body's field can travel sideways undamped.
           if (!screens(piece.range.bottom, slab.layer.bottom) || piece.range.bottom > slab.layer.bottom ||
               !screens(slab.layer.top, top))
             return false;
           return std::ranges::all_of(
               cell.supports, [&](Point point) { return piece.footprint.distance(point) > nepers * skin; });
         });
}

}  // namespace

Space::Space(const Stack& stack, const Sizes& sizes)
    : mesh(mesh_plan(stack.scene(), sizes)), plan(mesh, sizes), bases(depth_bases(stack, sizes)) {
  add_prisms(stack, sizes.resolution());
  number_unknowns();
}

void Space::add_prisms(const Stack& stack, const Resolution& resolution) {
  const Scene& scene = stack.scene();
  for (int index = 0; index < std::ssize(plan.cells); ++index) {
    const PlanElements::Cell& cell = plan.cells[index];
    const std::vector<LevelPoint> levels = stack.levels_at(cell.centre);
    for (int slab = 0; slab < std::ssize(bases); ++slab) {
      const DepthRange depths{levels[slab].depth, levels[slab + 1].depth};
      Prism& prism = prisms.emplace_back(Prism{index, slab});
      for (const Stage stage : {Stage::layers, Stage::sound, Stage::flawed})
        prism.materials[static_cast<int>(stage)] =
            scene.material(stage, cell.centre, (depths.top + depths.bottom) / 2, cell.centre);
      double distance = distance_to_detail(scene, cell, depths);
      // The skin's wave is tuned to the slab's usual thickness; at any other, the ladder must stand in.
      const DepthRange& usual = stack.slabs()[slab].usual;
      if (std::abs((depths.bottom - depths.top) / (usual.bottom - usual.top) - 1) > 0.1)
        distance = std::min(distance, prism.material(Stage::layers).skin_depth(scene.frequency.highest_hz));
      prism.is_outer = stack.slabs()[slab].is_outer;
      prism.is_dark =
          is_dark(scene, cell, stack.slabs()[slab], std::min(depths.top, usual.top), resolution.darkness);
      // A solve foresees each bubble from those before it, so one is always tried.
      prism.likely_bubbles = std::max(1, bases[slab].bubbles_at(distance));
    }
  }
}

void Space::number_unknowns() {
  // An entity's unknowns of one Part follow each other, on each level and in each slab.
  const std::size_t places = 2 * bases.size() + 1;
  std::vector<std::array<int, 3>> firsts(plan.is_on_boundary.size() * places, {-1, -1, -1});
  for (const Part part : all_parts) {
    std::array<int, PlanElements::entities_per_cell> ranks{};
    for (const PlanElements::Mode& mode : modes(part)) ++ranks[mode.entity];
    for (Prism& prism : prisms) {
      const int bubbles = bases[prism.slab].bubbles();
      Eigen::MatrixXi& unknowns = prism.unknowns[part];
      unknowns.setConstant(part == upright ? 1 : bubbles + 2, std::ssize(modes(part)), -1);
      for (Eigen::Index k = 0; k < unknowns.cols(); ++k) {
        const PlanElements::Mode& mode = modes(part)[k];
        // Gives the rows from `row` on their numbers at a place: 0 is the upper level, 1 the slab, 2 the
        // lower.
        const auto number = [&](int place, int row, int count) {
          int& first =
              firsts[plan.cells[prism.cell].entities[mode.entity] * places + 2 * prism.slab + place][part];
          if (first < 0) first = std::exchange(size, size + count * ranks[mode.entity]);
          for (int i = 0; i < count; ++i) unknowns(row + i, k) = first + mode.rank * count + i;
        };
        const int face = prism.slab == 0 ? 1 : 0;  // the hat of an outer prism that lies on the specimen
        if (prism.is_outer) {
          if (part == lateral && mode.is_rotational) number(2 * face, face, 1);
          if (part != scalar) continue;
          number(1, 1, bubbles + 1);  // on that face, this potential is another than the specimen's
          unknowns(face, k) = unknowns(1, k);
          number(2 - 2 * face, 1 - face, 1);
        } else if (part == upright) {
          number(1, 0, 1);
        } else {
          number(1, 2, bubbles);
          if (part == lateral && !mode.is_rotational) continue;
          number(0, 0, 1);
          number(2, 1, 1);
        }
      }
    }
  }
}

}  // namespace foucault::solid
