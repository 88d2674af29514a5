#include "foucault/fem/solid/geometry/hollow_rod.h"

#include <algorithm>

#include "foucault/support/error.h"
#include "foucault/support/overloaded.h"

namespace foucault::solid {
namespace {

class HollowField : public IncidentField {
 public:
  HollowField(std::shared_ptr<IncidentField> field, const Specimen& hollow)
      : field_(std::move(field)),
        bore_(hollow.tube_inner_radius),
        stretch_(1 + hollow.wall_thickness() / bore_) {}

  void evaluate(std::size_t source, std::span<const SurfacePoint> points, std::span<const double> depths,
                Values values) override {
    std::vector<SurfacePoint> on_rod(points.begin(), points.end());
    for (SurfacePoint& point : on_rod) point.z *= stretch_;
    std::vector<double> radii(depths.begin(), depths.end());
    for (double& radius : radii) radius += bore_;
    field_->evaluate(source, on_rod, radii, values);
  }
  [[nodiscard]] bool is_transverse() const override { return false; }

 private:
  std::shared_ptr<IncidentField> field_;
  double bore_;
  double stretch_;
};

}  // namespace

double harmless_bore(const Inspection& inspection) {
  const Specimen& rod = inspection.setup.specimen;
  if (!rod.is_solid_rod()) return 0;
  const double radius = rod.wall_thickness();
  double innermost = radius;
  for (const Body& defect : inspection.defects) innermost = std::min(innermost, bounding_box(defect).top);
  for (const Feature& feature : rod.features) innermost = std::min(innermost, bounding_box(feature.body).top);
  if (innermost < 0.4 * radius)
    throw InputError(
        "in 3D, a defect or a feature may reach 60 % of the way to a solid rod's axis, and one reaches "
        "{:.0f} %",
        100 * (1 - innermost / radius));
  // A body's field fades by its distance, and by three skin depths to 5 % each way.
  double skin = 0;
  for (const Frequency& frequency : inspection.setup.drive.frequencies())
    for (const Layer& layer : rod.layers)
      skin = std::max(skin, layer.material.skin_depth(frequency.lowest_hz));
  return std::clamp(innermost - 3 * skin, 0.25 * innermost, 0.7 * innermost);
}

Inspection hollowed(Inspection rod, double bore) {
  if (bore == 0) return rod;
  Specimen& specimen = rod.setup.specimen;
  const double shrink = bore / specimen.wall_thickness();
  const auto move = [&](Body& body) {
    const auto of_section = [&](CrossSection& section) {
      for (SectionPoint& point : section.polygon) point.depth -= bore;
      if (section.ellipse) section.ellipse->centre.depth -= bore;
    };
    const auto of_solid = [&](auto& shape) {
      shape.z *= shrink;
      if constexpr (requires { shape.top; }) {
        // What opened at the surface must still do so exactly.
        const bool is_open = std::abs(shape.bottom * shrink / bore - 1) < 1e-12;
        shape.top -= bore;
        shape.bottom = is_open ? specimen.wall_thickness() : shape.bottom - bore;
      }
    };
    std::visit(Overloaded{of_section, of_solid}, body.shape);
  };
  for (double left = bore; Layer & layer : specimen.layers) {
    const double taken = std::min(left, layer.thickness);
    layer.thickness -= taken;
    left -= taken;
  }
  std::erase_if(specimen.layers, [](const Layer& layer) { return layer.thickness == 0; });
  specimen.tube_inner_radius = bore;
  std::ranges::for_each(rod.defects, move);
  std::ranges::for_each(specimen.features, move, &Feature::body);
  for (double& z : rod.setup.scan.z_mm) z *= shrink;
  rod.setup.probe.lift_off += bore;
  return rod;
}

std::shared_ptr<IncidentField> seen_in_hollow(std::shared_ptr<IncidentField> field, const Specimen& hollow) {
  return std::make_shared<HollowField>(std::move(field), hollow);
}

}  // namespace foucault::solid
