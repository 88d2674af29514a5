#include "foucault/fem/drives/time_transform.h"

#include <algorithm>
#include <cmath>

#include "foucault/fem/drives/waveform.h"
#include "foucault/inspection/problem/probe_geometry.h"
#include "foucault/support/error.h"

namespace foucault::drives {
namespace {

/// The static flux is the real part at this share of the slowest rate, which errs by about its square.
constexpr double static_share = 1e-5;
/// How much of its time since the last corner each time's later companion adds.
constexpr double companion_delay = 0.3;

/// The constants gave the least error in a search over spans of time from 1 to 10,000, and 6 to 20 nodes.
std::vector<Complex> hyperbola(int count, double shortest, double longest, double accuracy) {
  constexpr double angle = 115 * degree;
  static_assert(angle <= Frequency::widest_angle);
  const double scale = 3.5 / longest;
  const double step = std::asinh(-std::log(accuracy) / shortest / scale) / (count - 0.5);
  std::vector<Complex> nodes(count);
  for (int i = 0; i < count; ++i)
    nodes[i] = scale * (1.0 + std::sin(Complex(pi / 2 - angle, (i + 0.5) * step)));
  return nodes;
}

}  // namespace

TimeTransform::TimeTransform(Request wanted) : request(std::move(wanted)) {
  const Waveform waveform(request.pulse);
  std::vector<double> all_times = request.pulse.times_s;
  for (const double time : request.pulse.times_s) {
    shortest_ = std::min(shortest_, waveform.elapsed(time));
    longest_ = std::max(longest_, waveform.memory(time));
    // A companion past the next corner could lie just behind it, and ask for far higher frequencies.
    const double delay = companion_delay * waveform.elapsed(time);
    const bool is_clear = std::isfinite(delay) && waveform.elapsed(time + delay) > waveform.elapsed(time);
    all_times.push_back(is_clear ? time + delay : time);
  }
  if (shortest_ == infinity) shortest_ = longest_ = request.settling_time;  // nothing has changed yet
  largest = waveform.largest();
  elapsed = Eigen::ArrayXd::NullaryExpr(std::ssize(all_times), [&](Eigen::Index i) {
    return std::min(waveform.elapsed(all_times[i]), (1 + companion_delay) * longest_);
  });
  has_static = request.needs_values && waveform.has_steady_part();

  const Eigen::ArrayXd rates = decay_rates(1 / longest_, 1 / shortest_);
  const Waveform::Followed followed = waveform.followed(rates, all_times);
  Eigen::MatrixXd targets(rates.size(), 2 * elapsed.size());
  targets << followed.slopes * elapsed.matrix().asDiagonal(),
      (request.needs_values ? 1 : 0) * followed.values;

  const double likely = -std::log(request.accuracy) * (std::log(longest_ / shortest_) + 3) / 7.6;
  ModeFit fit;
  double error = infinity;
  for (int count = std::max(4, static_cast<int>(0.9 * likely)); error > request.accuracy; ++count) {
    // The lag of a periodic wave, or after very many corners, has been rounded by up to this much.
    constexpr double worst_rounding = 1e-10;
    if (count > 1.1 * likely + 3 && error < worst_rounding) break;
    if (count > 1.6 * likely + 6)
      throw Error("the pulse's times, from {:g} to {:g} s after a change of the drive, span too wide a range",
                  shortest_, longest_);
    nodes = hyperbola(count, shortest_, longest_, request.accuracy);
    if (has_static) nodes.insert(nodes.begin(), 0);
    fit = fit_modes(nodes, rates, targets, 0.01 * request.accuracy);
    // The companions only tell a reading's size, so their errors do not count.
    error =
        std::max(fit.errors.head(times()).maxCoeff(), fit.errors.segment(2 * times(), times()).maxCoeff());
  }
  if (has_static) nodes.front() = {0, static_share / std::max(longest_, request.settling_time)};
  slopes = (largest / elapsed).matrix().asDiagonal() * fit.weights.topRows(elapsed.size());
  values = largest * fit.weights.bottomRows(elapsed.size());
}

std::vector<Frequency> TimeTransform::frequencies(Frequency::Shared shared) const {
  // A step's field has diffused as far after a time t as a sinusoid's at ω = 1 / t.
  Frequency band(1 / (2 * pi * shortest_));
  band.lowest_hz = 1 / (2 * pi * std::max(longest_, has_static ? request.settling_time : 0));
  band.shared = shared;
  std::vector<Frequency> all(nodes.size(), band);
  for (std::size_t i = 0; i < nodes.size(); ++i) all[i].s = nodes[i];
  return all;
}

double settling_time(const Inspection& inspection) {
  const Setup& setup = inspection.setup;
  double conductance = 0;
  double reach = setup.specimen.tube_inner_radius + setup.probe.lift_off;
  const auto add = [&](const Material& material, double thickness) {
    conductance += material.conductivity * thickness;
    reach += material.relative_permeability * thickness;
  };
  const auto add_body = [&](const Body& body) {
    const SectionBox box = bounding_box(body);
    if (body.material != Material()) add(body.material, std::min(box.width(), box.height()));
  };
  for (const ProbePiece& piece : pieces_of(setup)) reach += piece.outer_radius;
  for (const Layer& layer : setup.specimen.layers) add(layer.material, layer.thickness);
  for (const Core& core : setup.probe.cores)
    if (core.material.conductivity > 0) add(core.material, core.outer_radius - core.inner_radius);
  for (const Feature& feature : setup.specimen.features) add_body(feature.body);
  std::ranges::for_each(inspection.defects, add_body);
  constexpr double least = 1e-9;  // seconds: in air nothing lags
  return std::pow(4, std::ceil(std::log2(std::max(mu0 * conductance * reach, least)) / 2));
}

}  // namespace foucault::drives
