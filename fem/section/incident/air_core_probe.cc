#include "foucault/fem/section/incident/air_core_probe.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "foucault/fem/core/layer_wave.h"
#include "foucault/fem/core/spectral_table.h"

namespace foucault::section {
namespace {

double largest_radius(const Probe& probe) {
  return std::ranges::max(probe.coils, {}, &Coil::outer_radius).outer_radius;
}

struct ProbeExtent {
  double size = 0;
  double smallest = infinity;  ///< The least width or height of a part.
  double underside = -infinity;
  double spacing = 0;  ///< From the first part to the furthest.

  explicit ProbeExtent(const std::vector<ProbePart>& parts) {
    for (const ProbePart& part : parts) {
      size = std::max({size, std::abs(part.x - parts.front().x) + part.edges.back(), part.height()});
      smallest = std::min({smallest, part.width(), part.height()});
      underside = std::max(underside, part.spread.bottom);
      spacing = std::max(spacing, std::abs(part.x - parts.front().x));
    }
  }

  /// Reaches as far as the waves that cross the clearance, or that the parts' size leaves.
  [[nodiscard]] FilonRule rule(const Setup& setup, double clearance, bool is_fine) const {
    // In a tube's remote field the wall's answer cancels all but a trace of the direct field, so both need
    // more digits.
    const bool is_remote =
        setup.specimen.geometry == Geometry::tube && spacing > 2 * largest_radius(setup.probe);
    const double highest = 20 / std::max(clearance, 0.01 * smallest);
    const double growth = is_remote ? 1.3 : 2;
    return is_fine ? FilonRule(size, 2 * highest, std::pow(growth, 0.7)) : FilonRule(size, highest, growth);
  }
};

template <class Value>
Value weighted_sum(const std::vector<double>& weights, const std::vector<Value>& spectrum) {
  return std::inner_product(weights.begin(), weights.end(), spectrum.begin(), Value{});
}

std::vector<double> with_midpoints(const std::vector<double>& breaks) {
  std::vector<double> finer{breaks.front()};
  for (std::size_t i = 1; i < breaks.size(); ++i)
    finer.insert(finer.end(), {(breaks[i - 1] + breaks[i]) / 2, breaks[i]});
  return finer;
}

class LayeredField : public SoundSection {
 public:
  LayeredField(const Setup& setup, double first_depth, std::shared_ptr<ProbeSpectrum> spectrum,
               const std::vector<double>& readings_in_air, bool is_fine)
      : setup_(setup),
        network_(setup),
        first_depth_(first_depth),
        is_fine_(is_fine),
        spectrum_(std::move(spectrum)),
        parts_(spectrum_->parts),
        extent_(parts_),
        readings_(readings_in_air.begin(), readings_in_air.end()) {
    const Frequency frequency = setup.drive.frequencies().front();
    std::vector<Complex> reflections;
    layer_waves_.reserve(spectrum_->rule.nodes().size());
    for (const double k : spectrum_->rule.nodes())
      reflections.push_back(layer_waves_.emplace_back(setup, frequency, k).reflection());
    for (std::size_t receiver = 0; receiver < parts_.size(); ++receiver)
      for (std::size_t source = 0; source < parts_.size(); ++source)
        if (parts_[source].current != 0)
          readings_[receiver] +=
              parts_[source].current * weighted_sum(spectrum_->echo_weights(source, receiver), reflections);
  }

  void evaluate(std::size_t channel, std::span<const SurfacePoint> points, std::span<const double> depths,
                Values values) override {
    if (tables_.empty()) make_tables();
    const ProbePart& part = parts_[channel];
    laterals_.resize(points.size());
    at_one_depth_.resize(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) laterals_[i] = std::abs(points[i].x - part.x);
    for (std::size_t k = 0; k < depths.size(); ++k) {
      tables_[channel].evaluate(depths[k], laterals_, at_one_depth_);
      for (std::size_t i = 0; i < points.size(); ++i)
        values.z[i * depths.size() + k] =
            part.is_odd && points[i].x < part.x ? -at_one_depth_[i] : at_one_depth_[i];
    }
  }

  [[nodiscard]] const ProbeNetwork& network() const override { return network_; }
  [[nodiscard]] Complex reading(std::size_t channel) const override { return readings_[channel]; }

 private:
  void make_tables() {
    const double finest = std::max(first_depth_ - extent_.underside, 0.02 * extent_.smallest);
    std::vector<double> faces;
    for (const ProbePart& part : parts_) faces.insert(faces.end(), {part.spread.top, part.spread.bottom});
    const auto refined = [&](const std::vector<double>& breaks) {
      return is_fine_ ? with_midpoints(breaks) : breaks;
    };
    const std::vector<double> depths =
        refined(depth_breaks(setup_, setup_.drive.frequencies().front(), first_depth_, faces, finest));
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const double clearance = std::max(first_depth_ - parts_[i].spread.bottom, finest);
      tables_.emplace_back(
          refined(lateral_breaks(parts_[i].edges, clearance)), depths,
          [this, i](double lateral) { return spectrum_->field_weights(i, lateral); },
          [this, i](double depth) { return profile(i, depth); });
    }
  }

  std::vector<Complex> profile(std::size_t channel, double depth) {
    std::vector<Complex>& layered = layered_at_[depth];
    if (layered.empty())
      for (const LayerWave& wave : layer_waves_) layered.push_back(wave.at(depth).potential);
    std::vector<Complex> spectrum = layered;
    for (std::size_t n = 0; n < spectrum.size(); ++n) {
      spectrum[n] *= spectrum_->arriving[channel][n];
      if (depth < 0) spectrum[n] += spectrum_->air_waves[n].at(parts_[channel].spread, depth);
    }
    return spectrum;
  }

  Setup setup_;
  ProbeNetwork network_;
  double first_depth_;
  bool is_fine_;
  std::shared_ptr<ProbeSpectrum> spectrum_;
  const std::vector<ProbePart>& parts_;
  ProbeExtent extent_;
  std::vector<LayerWave> layer_waves_;
  std::vector<Complex> readings_;
  std::map<double, std::vector<Complex>> layered_at_;  // by depth; the channels share it
  std::vector<SpectralTable> tables_;
  std::vector<double> laterals_;
  std::vector<Complex> at_one_depth_;
};

/// Where a table starts: a depth from a short list, so that similar defects share one.
double first_table_depth(const Setup& setup, double shallowest) {
  if (shallowest >= 0) return 0;
  const double underside = ProbeExtent(probe_parts(setup)).underside;
  if (shallowest <= underside) return shallowest;
  return underside * (1 - std::exp2(std::floor(std::log2(1 - shallowest / underside))));
}

}  // namespace

std::shared_ptr<SoundSection> AirCoreFields::field(const Setup& setup, const Frequency& frequency,
                                                   double shallowest) {
  Frequency unmeshed = frequency;
  unmeshed.shared.reset();
  Known wanted{{setup.specimen, setup.probe, Drive::at(unmeshed)}, first_table_depth(setup, shallowest)};
  const auto match = std::ranges::find_if(known_, [&](const Known& known) {
    return known.first_depth == wanted.first_depth && known.setup == wanted.setup;
  });
  if (match != known_.end()) {
    std::rotate(match, match + 1, known_.end());
    return known_.back().field;
  }
  constexpr std::size_t most_kept = 64;
  if (known_.size() == most_kept) known_.erase(known_.begin());
  wanted.field =
      std::make_shared<LayeredField>(wanted.setup, wanted.first_depth, spectrum(setup, wanted.first_depth),
                                     readings_in_air(setup), is_fine_);
  return known_.emplace_back(std::move(wanted)).field;
}

std::shared_ptr<ProbeSpectrum> AirCoreFields::spectrum(const Setup& setup, double first_depth) {
  const Setup in_air{{setup.specimen.geometry, setup.specimen.tube_inner_radius}, setup.probe};
  for (const KnownSpectrum& known : spectra_)
    if (known.first_depth == first_depth && known.setup == in_air) return known.spectrum;
  constexpr std::size_t most_kept = 8;  // a fit's centre and its neighbours
  if (spectra_.size() == most_kept) spectra_.erase(spectra_.begin());
  std::vector<ProbePart> parts = probe_parts(setup);
  const ProbeExtent extent(parts);
  spectra_.push_back(
      {in_air, first_depth,
       std::make_shared<ProbeSpectrum>(setup, std::move(parts),
                                       extent.rule(setup, first_depth - extent.underside, is_fine_))});
  return spectra_.back().spectrum;
}

const std::vector<double>& AirCoreFields::readings_in_air(const Setup& setup) {
  Setup in_air{{setup.specimen.geometry, setup.specimen.tube_inner_radius}, setup.probe};
  // Without what cannot change them, so that a fit or a training set that varies it finds them known.
  if (setup.specimen.geometry == Geometry::planar || setup.probe.sensors.empty()) in_air.probe.lift_off = 0;
  if (setup.specimen.geometry == Geometry::tube && setup.probe.sensors.empty())
    in_air.specimen.tube_inner_radius = largest_radius(setup.probe);
  if (!air_readings_.empty() && in_air == air_setup_) return air_readings_;

  const std::vector<ProbePart> parts = probe_parts(in_air);
  const FilonRule rule = ProbeExtent(parts).rule(in_air, 0, is_fine_);
  air_readings_.assign(parts.size(), 0);
  for (const ProbePart& source : parts) {
    if (source.current == 0) continue;
    std::vector<double> spectrum;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (i == 0 || parts[i].spread != parts[i - 1].spread) {
        spectrum.clear();
        for (const double k : rule.nodes())
          spectrum.push_back(AirWave(in_air, k).coupling(source.spread, parts[i].spread));
      }
      const std::vector<double> weights =
          rule.weights(source.pattern.read_by(parts[i].pattern), parts[i].x - source.x);
      air_readings_[i] += source.current * weighted_sum(weights, spectrum);
    }
  }
  air_setup_ = std::move(in_air);
  return air_readings_;
}

}  // namespace foucault::section
