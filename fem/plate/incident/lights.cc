#include "foucault/fem/plate/incident/lights.h"

#include "foucault/fem/plate/incident/receivers.h"
#include "foucault/fem/plate/incident/sound_plate.h"
#include "foucault/inspection/problem/probe_geometry.h"

namespace foucault::plate {
namespace {

/// A field in coordinates that are turned from +x towards +z.
class TurnedField : public IncidentField {
 public:
  TurnedField(std::shared_ptr<IncidentField> field, double angle)
      : field_(std::move(field)), cosine_(std::cos(angle)), sine_(std::sin(angle)) {}

  void evaluate(std::size_t channel, std::span<const SurfacePoint> points, std::span<const double> depths,
                Values values) override {
    std::vector<SurfacePoint> unturned;
    unturned.reserve(points.size());
    for (const auto& [u, w] : points) unturned.push_back({cosine_ * u - sine_ * w, sine_ * u + cosine_ * w});
    field_->evaluate(channel, unturned, depths, values);
    for (std::size_t i = 0; i < values.x.size(); ++i)
      std::tie(values.x[i], values.z[i]) =
          std::pair(cosine_ * values.x[i] + sine_ * values.z[i], cosine_ * values.z[i] - sine_ * values.x[i]);
  }

 private:
  std::shared_ptr<IncidentField> field_;
  double cosine_;
  double sine_;
};

}  // namespace

bool has_hankel_probe(const Setup& setup) { return has_plain_probe(setup) && setup.probe.slots.empty(); }

std::vector<Complex> Lights::sound_readings(const Setup& setup) {
  if (has_hankel_probe(setup) && setup.specimen.has_z()) return plate::sound_readings(setup);
  std::vector<Complex> readings;
  for (const Frequency& frequency : setup.drive.frequencies())
    std::ranges::copy(models.of(setup, frequency, demand)->readings(), std::back_inserter(readings));
  return readings;
}

Light Lights::light(const Setup& setup, const Frequency& frequency, double angle, double top) {
  if (has_hankel_probe(setup))
    return {std::make_shared<Receivers>(setup, frequency, angle, top, windings), ProbeNetwork(setup)};
  const std::shared_ptr<probes::ProbeOnLayers> model = models.of(setup, frequency, demand);
  if (angle == 0) return {model, model->network()};
  return {std::make_shared<TurnedField>(model, angle), model->network()};
}

}  // namespace foucault::plate
