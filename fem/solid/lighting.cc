#include "foucault/fem/solid/lighting.h"

#include "foucault/fem/solid/geometry/hollow_rod.h"
#include "foucault/support/error.h"

namespace foucault::solid {
namespace {

/// One probe's ports with another's modes.
class BorrowedModes : public IncidentField {
 public:
  BorrowedModes(std::shared_ptr<IncidentField> own, std::shared_ptr<IncidentField> lender, std::size_t ports)
      : own_(std::move(own)), lender_(std::move(lender)), ports_(ports) {}

  void evaluate(std::size_t source, std::span<const SurfacePoint> points, std::span<const double> depths,
                Values values) override {
    (source < ports_ ? own_ : lender_)->evaluate(source, points, depths, values);
  }
  [[nodiscard]] bool is_transverse() const override { return own_->is_transverse(); }

 private:
  std::shared_ptr<IncidentField> own_;
  std::shared_ptr<IncidentField> lender_;
  std::size_t ports_;
};

}  // namespace

Response Lighting::bare_response(const Setup& setup) {
  const std::vector<Complex> readings = lights_.sound_readings(setup);
  const std::size_t channels = channels_of(setup).size();
  Response response;
  for (auto first = readings.begin(); first != readings.end(); first += channels)
    for (std::size_t i = 0; i < setup.scan.x_mm.size(); ++i)
      response.base.insert(response.base.end(), first, first + channels);
  response.delta.resize(response.base.size());
  return response;
}

LitScene Lighting::lit(Scene scene, const Setup& setup, const LitScene* centre) {
  DepthRange all;
  for (const Piece& piece : scene.pieces) all.enclose(piece.range);
  const double wall = scene.setup.specimen.wall_thickness();
  const bool is_beside_probe = (scene.is_lit_from_front && all.top < -1e-9 * wall) ||
                               (scene.is_lit_from_beyond && all.bottom > (1 + 1e-9) * wall);
  LitScene lit{std::move(scene)};
  const Frequency& frequency = lit.scene.frequency;
  const std::vector<Channel> ports = ports_of(setup);
  // The Fourier integrals take a sensor for a ring.
  if (plate::has_hankel_probe(setup) &&
      (setup.specimen.has_z() || setup.probe.sensors.empty() || is_beside_probe)) {
    lit.field = setup.specimen.has_z() ? lights_.light(setup, frequency, 0, all.top).field
                                       : bobbins_.field(setup, frequency, all.top);
    for (const Channel& port : ports)
      lit.crosses_mirror.push_back(lit.scene.mirror && port.quantity == Channel::Quantity::bz);
    return lit;
  }
  if (is_beside_probe)
    throw InputError(
        "in 3D, a body may lie in the air on the probe's own side of the wall only if the probe is of plain "
        "bobbins; make it a layer, or leave it out");
  const std::shared_ptr<probes::ProbeOnLayers> model = lights_.models.of(setup, frequency, lights_.demand);
  lit.field = setup.specimen.is_solid_rod() ? seen_in_hollow(model, lit.scene.setup.specimen) : model;
  lit.echo = model->network().echo();
  for (Eigen::Index source = 0; source < model->network().sources(); ++source)
    lit.crosses_mirror.push_back(model->is_odd_across(source) ? lit.scene.mirror.has_value()
                                                              : lit.scene.is_mirrored_oddly);
  if (centre != nullptr && centre->echo.size() > 0)
    lit.field = std::make_shared<BorrowedModes>(lit.field, centre->field, ports.size());
  return lit;
}

}  // namespace foucault::solid
