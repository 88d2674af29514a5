#include "foucault/fem/drives/pulses.h"

#include <algorithm>
#include <cmath>

#include "foucault/fem/drives/scan_sizes.h"

namespace foucault::drives {
namespace {

/// The weights' rounding leaves about a tenth of this.
constexpr double best_accuracy = 1e-12;
/// The finer of two levels errs by at most this part of their difference, as each gains a factor of 3.
constexpr double error_per_difference = 0.5;

/// To a power of 4 below, so that similar cases ask for the same frequencies and share their fields.
double rounded_down(double number) { return std::pow(4, std::floor(std::log2(number) / 2)); }

Drive drive_of(const TimeTransform& transform, Frequency::Shared shared) {
  return {.points = transform.frequencies(shared)};
}

double difference(const Traces::Part& coarser, const Traces::Part& finer) {
  return worst_ratio((coarser.readings - finer.readings).cwiseAbs(), finer.sizes);
}

std::vector<Complex> as_readings(const Traces::Part& part) {
  return {part.readings.data(), part.readings.data() + part.readings.size()};
}

}  // namespace

Pulses::Pulses(Solver& solver, double tolerance)
    : solver_(solver),
      tolerance_(tolerance),
      faintest_(std::max(faintest_decayed, 10 * best_accuracy / tolerance)) {}

const TimeTransform& Pulses::transform(const Inspection& inspection, double accuracy) {
  const Setup& setup = inspection.setup;
  TimeTransform::Request request{*setup.drive.pulse, std::max(accuracy, best_accuracy),
                                 setup.drive.pulse->source || !setup.probe.sensors.empty(),
                                 settling_time(inspection)};
  const auto known = std::ranges::find(transforms_, request, &TimeTransform::request);
  if (known != transforms_.end()) return *known;
  if (transforms_.size() == 16) transforms_.pop_front();
  return transforms_.emplace_back(std::move(request));
}

Pulses::Demands Pulses::demands_of(const Traces::Part& part) const {
  // The transform's error changes sign from mode to mode, and the noise from term to term. Either leaves
  // less than a third of these bounds.
  return {rounded_down(tolerance_ / std::max(part.range, 10.0)),
          rounded_down(tolerance_ / std::max(part.terms, 10.0))};
}

/// A defect's signal decays about as far as that of the bare layers, which cost next to nothing.
Pulses::Demands Pulses::likely_demands(const Inspection& inspection) {
  Inspection bare{inspection.setup};
  bare.setup.scan = {};
  bare.setup.specimen.features.clear();
  bare.setup.probe.cores.clear();
  if (latest_demands_ && latest_demands_->first == bare.setup) return latest_demands_->second;
  const TimeTransform& rough = transform(bare, 0.1 * faintest_);
  const Response answers = solver_.solve(driven_by(bare, drive_of(rough, {1, 1})));
  const Traces::Part base = Traces(bare.setup, rough, answers, faintest_).base;
  // The base's terms are mostly the probe's own flux, which has no noise.
  return latest_demands_.emplace(bare.setup, demands_of({.range = base.range, .terms = base.range / 10}))
      .second;
}

std::vector<Response> Pulses::solve(const Call& call) {
  const Inspection& centre = *call.inspections.front();
  const bool is_meshed = has_meshed_parts(centre);
  Demands demands = is_meshed ? likely_demands(centre) : Demands{best_accuracy, best_accuracy};
  std::vector<Traces> coarser;
  double error = 0;
  for (int level = is_meshed ? 0 : 1;;) {
    const TimeTransform& used = transform(centre, demands.accuracy);
    std::vector<Response> responses;
    try {
      responses = call.solve(drive_of(used, {level, demands.noise}));
    } catch (const InputError&) {
      throw;
    } catch (const Error& fault) {
      if (level < 2) throw;
      throw Error("cannot reach the tolerance of {:g} at every time, as an error of about {:.1e} is left: {}",
                  tolerance_, error, fault.what());
    }
    std::vector<Traces> traces;
    for (std::size_t i = 0; i < responses.size(); ++i)
      traces.emplace_back(call.inspections[i]->setup, used, responses[i], faintest_);

    Demands needed = demands;
    error = 0;
    for (std::size_t i = 0; i < call.judged && is_meshed; ++i) {
      const Demands own = demands_of(traces[i].delta);
      needed = {std::min({needed.accuracy, own.accuracy, demands_of(traces[i].base).accuracy}),
                std::min(needed.noise, own.noise)};
      if (!coarser.empty())
        error = std::max({error, error_per_difference * difference(coarser[i].base, traces[i].base),
                          error_per_difference * difference(coarser[i].delta, traces[i].delta)});
    }
    // Two levels share the transform's error, so that must be small before their difference tells anything.
    const bool is_too_rough = needed.accuracy < demands.accuracy && demands.accuracy > best_accuracy;
    if (level > 0 && !is_too_rough && error <= tolerance_) {
      for (std::size_t i = 0; i < responses.size(); ++i)
        responses[i] = {as_readings(traces[i].base), as_readings(traces[i].delta), error,
                        responses[i].unknowns};
      return responses;
    }
    // Noise shows in the difference, so it may stay as it is until that is too large.
    if (is_too_rough || level > 0) demands = needed;
    if (is_too_rough) continue;
    coarser = std::move(traces);
    constexpr int last_level = 12;  // past the finest of every solver
    if (++level > last_level)
      throw Error("cannot reach the tolerance of {:g} at every time: an error of about {:.1e} is left",
                  tolerance_, error);
  }
}

}  // namespace foucault::drives
