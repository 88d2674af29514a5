#include "foucault/fem/plate/incident/sound_plate.h"

#include <algorithm>
#include <cmath>

#include "foucault/fem/core/gauss.h"
#include "foucault/fem/core/layer_wave.h"
#include "foucault/fem/core/solver.h"
#include "foucault/fem/plate/incident/hankel_rule.h"
#include "foucault/fem/plate/incident/winding.h"
#include "foucault/support/error.h"

namespace foucault::plate {
namespace {

/// One driven coil's share of one channel's flux:
///   π μ0 ∫ spectrum · spectrum' · Jₙ(k offset) · (mutual fade + reflection · fade · fade') dk,
/// with n = 1 for the flux density along the surface and n = 0 otherwise.
struct Coupling {
  std::size_t channel;
  double factor;
  int order;
  double offset;
  Winding source;
  Winding receiver;

  [[nodiscard]] double extent() const { return source.outer_radius + receiver.outer_radius + offset; }

  [[nodiscard]] Bandwidth bandwidth() const {
    const double lateral = std::min(source.rim_distance(offset, receiver.inner_radius),
                                    source.rim_distance(offset, receiver.outer_radius));
    const double limit =
        std::max(source.sharpness(), receiver.outer_radius > 0 ? receiver.sharpness() : 2e4 / extent());
    return Bandwidth::seen_from(source.heights.gap_to(receiver.heights), lateral, limit);
  }
};

/// Adds Gauss points for the mean over x from `from` to `to`, closer together near the source's rims.
void add_sensor_points(const Winding& source, double gap, double z, double from, double to, double share,
                       std::vector<GaussPoint>& points) {
  const double middle = (from + to) / 2;
  if (share > 0.02 && to - from > std::hypot(gap, source.rim_distance(std::hypot(middle, z)))) {
    add_sensor_points(source, gap, z, from, middle, share / 2, points);
    add_sensor_points(source, gap, z, middle, to, share / 2, points);
    return;
  }
  for (const auto& [position, weight] : gauss_rule(to > from ? 5 : 1))
    points.push_back({from + position * (to - from), share * weight});
}

void add_couplings(const Probe& probe, const Coil& driven, const Channel& channel, std::size_t index,
                   std::vector<Coupling>& couplings) {
  const Winding source = winding_of(probe, driven);
  if (channel.is_coil()) {
    const Coil& coil = probe.coils[channel.part];
    const double offset = std::hypot(coil.place.x - driven.place.x, coil.place.z - driven.place.z);
    couplings.push_back({index, driven.current, 0, offset, source, winding_of(probe, coil)});
    return;
  }
  const Sensor& sensor = probe.sensors[channel.part];
  const Winding receiver = winding_of(probe, sensor);
  const double left = sensor.place.x - driven.place.x - sensor.width / 2;
  const double z = sensor.place.z - driven.place.z;
  std::vector<GaussPoint> points;
  add_sensor_points(source, source.heights.gap_to(receiver.heights), z, left, left + sensor.width, 1, points);
  for (const auto& [x, weight] : points) {
    const double offset = std::hypot(x, z);
    const double along = channel.quantity == Channel::Quantity::bx ? x : z;
    if (channel.quantity == Channel::Quantity::by)
      couplings.push_back({index, driven.current * weight, 0, offset, source, receiver});
    else if (along != 0)
      couplings.push_back({index, driven.current * weight * along / offset, 1, offset, source, receiver});
  }
}

HankelRule rule_for(const std::vector<Coupling>& couplings) {
  constexpr double most_radians = 5e6;
  double size = 0;
  double end = 0;
  for (const Coupling& coupling : couplings) {
    size = std::max(size, coupling.extent() + coupling.source.heights.high + coupling.receiver.heights.high);
    end = std::max(end, coupling.bandwidth().end);
    if (coupling.bandwidth().end * coupling.extent() > most_radians)
      throw InputError(
          "a coil's winding is too fine for its radius; make its height or its width at least 1/10000 of "
          "the radius");
  }
  return {1e-4 / size, end};
}

}  // namespace

std::vector<Complex> sound_readings(const Setup& setup) {
  const std::vector<Channel> channels = channels_of(setup);
  std::vector<Coupling> couplings;
  for (const Coil& coil : setup.probe.coils)
    for (std::size_t i = 0; i < channels.size() && coil.current != 0; ++i)
      add_couplings(setup.probe, coil, channels[i], i, couplings);
  if (couplings.empty()) return std::vector<Complex>(setup.drive.frequencies().size() * channels.size());

  const HankelRule rule = rule_for(couplings);
  const Eigen::ArrayXd& k = rule.nodes();
  Eigen::ArrayXd direct = Eigen::ArrayXd::Zero(channels.size());
  Eigen::ArrayXXd reflected = Eigen::ArrayXXd::Zero(k.size(), channels.size());
  for (const Coupling& coupling : couplings) {
    const auto& [channel, factor, order, offset, source, receiver] = coupling;
    const OscillatingRule fine(rule, coupling.extent(), coupling.bandwidth());
    Eigen::ArrayXd values = source.spectrum(fine.points());
    values *= source == receiver ? values : receiver.spectrum(fine.points());
    const Eigen::ArrayXd weights =
        pi * mu0 * factor * fine.weights(values * bessel_j(order, fine.points() * offset));
    const MutualFade fade = mutual_fade(k, receiver.heights, source.heights);
    direct[channel] += (weights * (order == 0 ? fade.even : fade.odd)).sum();
    reflected.col(channel) += weights * source.heights.fade(k) * receiver.heights.fade(k);
  }

  const Eigen::ArrayXd importance = reflected.abs().rowwise().sum();
  const double negligible = 1e-14 * importance.maxCoeff();
  std::vector<Complex> readings;
  Eigen::ArrayXcd reflection = Eigen::ArrayXcd::Zero(k.size());
  for (const Frequency& frequency : setup.drive.frequencies()) {
    for (Eigen::Index i = 0; i < k.size(); ++i)
      if (importance[i] > negligible) reflection[i] = LayerWave(setup, frequency, k[i]).reflection();
    for (std::size_t i = 0; i < channels.size(); ++i)
      readings.push_back(reading_per_flux(setup.probe, channels[i], frequency) *
                         (direct[i] + (reflected.col(i) * reflection).sum()));
  }
  return readings;
}

}  // namespace foucault::plate
