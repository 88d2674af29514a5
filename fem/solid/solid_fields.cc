#include "foucault/fem/solid/solid_fields.h"

#include <Eigen/LU>

#include "foucault/fem/solid/geometry/hollow_rod.h"
#include "foucault/fem/solid/refinement.h"
#include "foucault/support/dense/factorisations.h"
#include "foucault/support/dense/products.h"

namespace foucault::solid {
namespace {

/// The picture reaches this many probe sizes from the probe and from the bodies.
constexpr double shown_reach = 2;

/// Adds a body of the first layer's own metal under the probe. It changes nothing, but the mesh then resolves
/// the probe's field there.
Inspection with_patch_under(Inspection inspection, const Scene& scene) {
  Specimen& specimen = inspection.setup.specimen;
  if (specimen.layers.empty()) return inspection;
  const Layer& layer = specimen.layers.front();
  const double left = scene.sweep.low.real() - scene.probe_detail,
               right = scene.sweep.high.real() + scene.probe_detail;
  const double middle = (scene.sweep.low + scene.sweep.high).imag() / 2;
  Feature& patch = *specimen.features.emplace(specimen.features.begin());
  patch.body.material = layer.material;
  if (specimen.has_z())
    patch.body.shape = Pit{(left + right) / 2, middle, (right - left) / 2, 0, layer.thickness};
  else
    patch.body.shape =
        CrossSection{{{left, 0}, {right, 0}, {right, layer.thickness}, {left, layer.thickness}}};
  return inspection;
}

/// The amplitudes of the driven coils' sources and then of the cores' modes, given the bodies' couplings
/// between them.
Eigen::VectorXcd with_echoes(Eigen::Index coils, const Eigen::MatrixXcd& echo,
                             const Eigen::MatrixXcd& couplings) {
  const Eigen::Index modes = echo.rows();
  Eigen::VectorXcd amplitudes = Eigen::VectorXcd::Ones(coils + modes);
  if (modes > 0)
    amplitudes.tail(modes) = Lu<Complex>(Eigen::MatrixXcd::Identity(modes, modes) -
                                         times(echo, couplings.bottomRightCorner(modes, modes)))
                                 .solve(echo * couplings.bottomLeftCorner(modes, coils).rowwise().sum());
  return amplitudes;
}

/// Turns prisms into hexahedra, with the field at their corners.
class Sampler {
 public:
  Sampler(const Space& space, const Sizes& sizes, const Scene& scene)
      : space_(space), points_(space.mesh, sizes, PlanElements::Points::even), scene_(scene) {}

  void add(const Prism& prism, const PrismFields& total, const LevelSurface& upper, const LevelSurface& lower,
           FieldMap& map) const {
    const PlanElements::Cell& cell = points_.cells[prism.cell];
    const PrismMap geometry(upper, lower, points_.shape, cell.shape_x, cell.shape_z,
                            scene_.setup.specimen.tube_inner_radius);
    // The rule's nodes crowd where the field is steep.
    const DepthBasis& basis = space_.bases[prism.slab];
    Eigen::VectorXd zetas = basis.nodes(Eigen::seq(0, Eigen::last, 4));
    zetas[zetas.size() - 1] = 1;
    const DepthBasis::Values in_depth = basis.at(zetas);
    const auto on = [&](const Eigen::MatrixXd& of_depth, Part part, int component) -> Eigen::MatrixXcd {
      return times(cell.components[component].middleCols(space_.first_column(part), total[part].cols()),
                   times(of_depth, total[part]).transpose());
    };
    const auto& [continuous, slopes, discontinuous] = in_depth;
    const std::array<Eigen::MatrixXcd, 3> a{on(continuous, lateral, 0) + on(continuous, scalar, 0),
                                            on(continuous, lateral, 1) + on(continuous, scalar, 1),
                                            on(discontinuous, upright, 2) + on(slopes, scalar, 2)};
    const std::array<Eigen::MatrixXcd, 3> curl{on(discontinuous, upright, 1) - on(slopes, lateral, 1),
                                               on(slopes, lateral, 0) - on(discontinuous, upright, 0),
                                               on(continuous, lateral, 2)};
    const std::size_t first = map.samples.size();
    for (Eigen::Index k = 0; k < zetas.size(); ++k)
      for (Eigen::Index i = 0; i < a[0].rows(); ++i) {
        const Eigen::Matrix3d jacobian = geometry.jacobian(i, zetas[k]);
        map.samples.push_back(sample_of(
            geometry.position(i, zetas[k]),
            jacobian.inverse().transpose() * Eigen::Vector3cd(a[0](i, k), a[1](i, k), a[2](i, k)),
            jacobian / jacobian.determinant() * Eigen::Vector3cd(curl[0](i, k), curl[1](i, k), curl[2](i, k)),
            prism.material(Stage::flawed).conductivity));
      }
    constexpr std::size_t side = 3;
    for (std::size_t k = 0; k + 1 < static_cast<std::size_t>(zetas.size()); ++k)
      for (const std::size_t corner : {0, 1, 3, 4})
        for (const std::size_t level : is_tube() ? std::array{k + 1, k} : std::array{k, k + 1})
          for (const std::size_t step : {std::size_t{0}, std::size_t{1}, side + 1, side})
            map.cells.push_back(first + level * side * side + corner + step);
  }

 private:
  [[nodiscard]] bool is_tube() const { return scene_.girth() > 0; }

  /// From x, z and depth to x, y and z.
  [[nodiscard]] FieldSample sample_of(const Eigen::Vector3d& place, const Eigen::Vector3cd& a,
                                      const Eigen::Vector3cd& curl, double conductivity) const {
    const double bore = scene_.setup.specimen.tube_inner_radius;
    const Complex down = is_tube() ? std::polar(1.0, place[1] / bore) : -1;  // as y + jz
    const Complex across = is_tube() ? down * Complex(0, 1) : Complex(0, 1);
    const Complex position = is_tube() ? (bore + place[2]) * down : Complex(-place[2], place[1]);
    const auto turned = [&](const Eigen::Vector3cd& v) {
      return std::array{v[0], v[1] * across.real() + v[2] * down.real(),
                        v[1] * across.imag() + v[2] * down.imag()};
    };
    const Eigen::Vector3cd current = -scene_.frequency.s * conductivity * a;
    // In a tube x, z and depth are left-handed.
    return {{place[0], position.real(), position.imag()},
            turned(a),
            turned(is_tube() ? (-curl).eval() : curl),
            turned(current),
            conductivity > 0 ? current.squaredNorm() / (2 * conductivity) : 0};
  }

  const Space& space_;
  PlanElements points_;
  const Scene& scene_;
};

}  // namespace

FieldMap total_fields(const Inspection& inspection, const Frequency& frequency, SurfacePoint probe,
                      Lighting& lighting) {
  if (inspection.setup.specimen.layers.empty())
    throw InputError(
        "the field of this probe is drawn in the specimen only, and there is none; add a [[layer]]");
  const Inspection meshed = hollowed(inspection, harmless_bore(inspection));
  if (inspection.setup.specimen.is_solid_rod())
    probe.z *= meshed.setup.specimen.arc_radius() / inspection.setup.specimen.arc_radius();
  const auto whole_scene = [&](const Inspection& own) {
    return scenes_of({&own, 1}, frequency, {probe}, Halving::never).front();
  };
  const LitScene lit =
      lighting.lit(whole_scene(with_patch_under(meshed, whole_scene(meshed))), inspection.setup);
  const Scene& scene = lit.scene;
  const Discretisation on(scene, resolution_of(1), false);
  const Space& space = on.space;
  const auto is_shown = [&](const Prism& prism) {
    const auto is_near = [&](Point point) {
      const double reach = shown_reach * scene.probe_size;
      return scene.sweep.distance(point) < reach ||
             std::ranges::any_of(scene.pieces, [&](const Piece& piece) {
               return !piece.is_endless && piece.footprint.distance(point) < reach;
             });
    };
    return !prism.is_outer && is_near(space.plan.cells[prism.cell].centre);
  };

  std::vector<Source> driven;
  for (std::size_t coil = 0; coil < scene.setup.probe.coils.size(); ++coil)
    if (const double current = scene.setup.probe.coils[coil].current; current != 0)
      driven.push_back({coil, probe, current});
  const Eigen::Index coils = std::ssize(driven);
  for (std::size_t mode = ports_of(scene.setup).size(); mode < lit.crosses_mirror.size(); ++mode)
    driven.push_back({mode, probe});
  constexpr int level = 2;  // one more than readings need, as the field at a point converges more slowly
  Scattering scattering(on, lit, driven);
  const Goals each_source{Eigen::MatrixXcd::Identity(std::ssize(driven), std::ssize(driven)),
                          std::vector<std::size_t>(driven.size())};
  Adaptation adaptation(on, scattering, each_source, 1e-2);
  const Eigen::RowVectorXcd amplitudes = with_echoes(coils, lit.echo, adaptation.solve(level).front());
  const Selection& selection = adaptation.selection();
  const Eigen::VectorXcd scattered = -amplitudes * scattering.fields().front();

  FieldMap map{FieldMap::CellKind::hexahedron};
  const Sampler sampler(space, on.sizes, scene);
  interpolate(
      space, on.stack, on.levels, is_shown, *lit.field, driven,
      [&](std::size_t index, const PrismFields& incident) {
        const Prism& prism = space.prisms[index];
        PrismFields total;
        for (const Part part : all_parts) {
          const Eigen::MatrixXi& unknowns = prism.unknowns[part];
          total[part].setZero(space.bases[prism.slab].bubbles() + (part == upright ? 1 : 2), unknowns.cols());
          if (incident[part].size() > 0)
            total[part] = (amplitudes * incident[part].reshaped(driven.size(), Eigen::AutoSize))
                              .eval()
                              .reshaped(Eigen::AutoSize, unknowns.cols());
          total[part].topRows(unknowns.rows()) += unknowns.unaryExpr([&](int unknown) {
            return unknown < 0 || selection.numbers()[unknown] < 0 ? Complex()
                                                                   : scattered[selection.numbers()[unknown]];
          });
        }
        sampler.add(prism, total, on.levels[prism.cell][prism.slab], on.levels[prism.cell][prism.slab + 1],
                    map);
      });
  return map;
}

}  // namespace foucault::solid
