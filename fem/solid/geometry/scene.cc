#include "foucault/fem/solid/geometry/scene.h"

#include "foucault/fem/core/field_detail.h"
#include "foucault/inspection/problem/probe_geometry.h"
#include "foucault/support/error.h"
#include "foucault/support/overloaded.h"

namespace foucault::solid {
namespace {

constexpr double same_place = 1e-12;
constexpr double same_angle = 1e-9;

/// The z of the plane in which a body is its own mirror image. NaN if there is none, and nothing if any will
/// do.
std::optional<double> mirror_of(const Body& body) {
  using Plane = std::optional<double>;
  const auto of_slot = [](const Slot& slot) {
    const bool has_like_ends = slot.root == 0 && slot.profile <= Slot::Profile::semi_elliptical;
    const bool is_along = std::abs(std::sin(slot.angle)) < same_angle && slot.lean == 0;
    const bool is_across = std::abs(std::cos(slot.angle)) < same_angle && has_like_ends;
    return Plane(is_along || is_across ? slot.z : not_a_number);
  };
  const auto of_edge = [](const Edge& edge) {
    return std::abs(std::sin(edge.angle)) < same_angle ? Plane() : not_a_number;
  };
  return std::visit(Overloaded{of_slot, of_edge, [](const CrossSection&) { return Plane(); },
                               [](const auto& round) { return Plane(round.z); }},
                    body.shape);
}

std::optional<double> common_mirror(const Inspection& inspection, const Scene& scene) {
  std::vector<std::optional<double>> planes;
  for (const Feature& feature : inspection.setup.specimen.features) planes.push_back(mirror_of(feature.body));
  for (const Body& defect : inspection.defects) planes.push_back(mirror_of(defect));
  for (const ProbePiece& piece : pieces_of(scene.setup)) {
    if (piece.kind == ProbePiece::Kind::core && piece.axis == Axis::z) return std::nullopt;
    if (piece.is_coaxial && has_2d_probe(scene.setup)) continue;
    for (const SurfacePoint& place : scene.places)
      planes.emplace_back(place.z + piece.place.z +
                          piece.place.around * scene.setup.specimen.tube_inner_radius);
  }
  std::erase(planes, std::nullopt);
  const double first = planes.empty() ? 0 : planes.front().value_or(0);
  const auto is_first = [&](const std::optional<double>& plane) {
    const double apart = plane.value_or(0) - first;
    return std::abs(scene.girth() > 0 ? std::remainder(apart, scene.girth() / 2) : apart) < same_place;
  };
  return std::ranges::all_of(planes, is_first) ? std::optional(first) : std::nullopt;
}

/// A coil about z has an odd field, and the mesh's mirror plane takes even ones only.
void mind_odd_drives(Scene& scene) {
  bool has_odd = false;
  bool has_even = false;
  for (const TimeSlot& slot : slots_of(scene.setup))
    for (const auto& term : slot.drive)
      (scene.setup.probe.coils[term.index].axis == Axis::z ? has_odd : has_even) = true;
  scene.is_mirrored_oddly = scene.mirror && !has_even;
  if (has_odd) scene.mirror.reset();
}

void measure_probe(Scene& scene) {
  const bool is_flat = scene.setup.specimen.has_z();
  const std::vector<double> gaps = gaps_of(scene.setup);
  const std::vector<Pose> poses = poses_of(scene.setup);
  PlanBox places;
  for (const SurfacePoint& place : scene.places) places.enclose(Point(place.x, place.z));
  const std::vector<double> details = field_details(scene.setup);
  scene.probe_detail = std::ranges::min(details);
  for (std::size_t i = 0; const ProbePiece& piece : pieces_of(scene.setup)) {
    const auto [along, up, across] = piece.half_sizes();
    const bool is_sensor = piece.kind == ProbePiece::Kind::sensor;
    const Point centre(poses[i].centre[0],
                       piece.place.z + piece.place.around * scene.setup.specimen.tube_inner_radius);
    const Point reach(along, is_sensor ? along : across);
    const PlanBox own{places.low + centre - reach, places.high + centre + reach};
    const PlanBox all_round{{own.low.real(), -infinity}, {own.high.real(), infinity}};
    for (const auto corner : {&PlanBox::low, &PlanBox::high})
      scene.sweep.enclose((is_flat ? own : all_round).*corner);
    const double detail = details[i];
    if (!is_flat && has_2d_probe(scene.setup))
      scene.passes.push_back({all_round, detail});
    else if (piece.is_coaxial)  // off the axis, and so with a few waves round it
      scene.passes.push_back({all_round, detail, scene.girth() / 20});
    else
      scene.passes.push_back({own, detail, detail});
    if (!is_sensor)
      scene.probe_size = std::max(
          scene.probe_size,
          piece.is_coaxial ? across : std::max({along, across, piece.axis == Axis::y ? 0 : up}) + gaps[i]);
    (piece.is_beyond ? scene.is_lit_from_beyond : scene.is_lit_from_front) = true;
    ++i;
  }
}

void wrap_round_tube(Scene& scene, const Scene& first) {
  std::vector<Piece> pieces;
  for (std::size_t i = 0; i < scene.pieces.size(); ++i) {
    const Piece& piece = scene.pieces[i];
    const double turns =
        std::round((first.pieces[i].footprint.origin.imag() - scene.mirror.value_or(0)) / first.girth());
    for (const double turn : {0, -1, 1})
      if (turn == 0 || !piece.is_endless)
        pieces.push_back(moved_across(piece, (turn - turns) * scene.girth()));
  }
  scene.pieces = std::move(pieces);
}

template <class Visit>
void for_each_material_at(const Scene& scene, const Piece& piece, const Visit& visit) {
  const std::vector<double> faces = scene.setup.specimen.interface_depths();
  for (std::size_t i = 0; i + 1 < faces.size(); ++i)
    if (piece.range.gap_to({faces[i], faces[i + 1]}) == 0) visit(scene.setup.specimen.layers[i].material);
  visit(piece.material);
}

}  // namespace

Material Scene::material(Stage stage, Point point, double depth, Point measured_at) const {
  Material found = setup.specimen.material_at(depth);
  bool is_spared = false;
  for (const Piece& piece : pieces) {
    if (stage == Stage::layers || (piece.is_defect && (stage == Stage::sound || is_spared))) break;
    if (!piece.footprint.contains(point)) continue;
    const DepthRange range = piece.depths(piece.footprint.nearest(measured_at));
    if (depth <= range.top || depth >= range.bottom) continue;
    found = piece.is_tight ? Material{0, found.relative_permeability} : piece.material;
    is_spared = piece.is_spared;
  }
  return found;
}

bool Scene::has_features() const { return !std::ranges::all_of(pieces, &Piece::is_defect); }

double Scene::distance_to(const Pass& pass, Point point) const {
  const double middle = (pass.sweep.low.imag() + pass.sweep.high.imag()) / 2;
  if (girth() > 0 && std::isfinite(middle))
    point.imag(middle + std::remainder(point.imag() - middle, girth()));
  return pass.sweep.distance(point);
}

double Scene::skin_depth_at(const Piece& piece) const {
  double thinnest = infinity;
  for_each_material_at(*this, piece, [&](const Material& near) {
    thinnest = std::min(thinnest, near.skin_depth(frequency.highest_hz));
  });
  return thinnest;
}

bool Scene::is_magnetic_at(const Piece& piece) const {
  bool found = false;
  for_each_material_at(*this, piece, [&](const Material& near) { found = found || is_ferromagnetic(near); });
  return found && !piece.is_tight;
}

double Scene::fading_at(double depth) const {
  double nepers = 0;
  for (const Layer& layer : setup.specimen.layers) {
    nepers += std::clamp(depth, 0.0, layer.thickness) / layer.material.skin_depth(frequency.lowest_hz);
    depth -= layer.thickness;
  }
  return nepers;
}

double Scene::dimming_at(double depth) const {
  return std::min(
      is_lit_from_front ? fading_at(depth) : infinity,
      is_lit_from_beyond ? fading_at(setup.specimen.wall_thickness()) - fading_at(depth) : infinity);
}

double Scene::cover_over(const DepthRange& depths) const {
  return std::max(0.0,
                  std::min(is_lit_from_front ? depths.top : infinity,
                           is_lit_from_beyond ? setup.specimen.wall_thickness() - depths.bottom : infinity));
}

std::vector<Scene> scenes_of(std::span<const Inspection> inspections, const Frequency& frequency,
                             const std::vector<SurfacePoint>& places, Halving halving) {
  std::vector<Scene> scenes;
  for (const Inspection& inspection : inspections) {
    Scene& scene = scenes.emplace_back(Scene{inspection.setup, frequency, places, pieces_of(inspection)});
    scene.mirror = common_mirror(inspection, scene);
    measure_probe(scene);
  }
  const bool is_mirrored =
      halving == Halving::where_mirrored &&
      std::ranges::all_of(scenes, [](const Scene& scene) { return scene.mirror.has_value(); });
  const Scene first = scenes.front();
  for (Scene& scene : scenes) {
    if (!is_mirrored) scene.mirror.reset();
    mind_odd_drives(scene);
    if (scene.pieces.size() != first.pieces.size())
      throw Error("a slight change of the numbers changes a body's outline");
    if (scene.girth() > 0) wrap_round_tube(scene, first);
  }
  return scenes;
}

}  // namespace foucault::solid
