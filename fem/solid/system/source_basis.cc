#include "foucault/fem/solid/system/source_basis.h"

#include <Eigen/QR>
#include <map>
#include <numeric>
#include <set>

#include "foucault/fem/core/scan_error.h"
#include "foucault/fem/core/skeleton.h"
#include "foucault/fem/core/solver.h"
#include "foucault/fem/plate/scan/slot_scan.h"
#include "foucault/support/dense/products.h"
#include "foucault/support/random.h"

namespace foucault::solid {
namespace {

/// The sources are chosen from this many fields at first; most of a raster's others lie between those.
constexpr std::size_t most_compared = 1500;

/// Points and depths in and round the bodies. A field's values there fix it in them.
class Lookouts {
 public:
  /// Points are `spacing` times the detail of the probe's field apart.
  Lookouts(const Scene& scene, const IncidentField& field, const PlanBox& domain, double spacing)
      : components_(!field.is_transverse() ? 3
                    : scene.girth() > 0    ? 1
                                           : 2) {
    std::map<double, double> depths;  // with the step to the next
    Random random(1);
    for (const Piece& piece : scene.pieces) {
      // Values at one depth would not fix the field's slope there, however thin the body.
      const double step =
          std::min(scene.skin_depth_at(piece), scene.probe_detail + scene.cover_over(piece.range)) / 2;
      for (const bool from_beyond : {false, true}) {
        if (!(from_beyond ? scene.is_lit_from_beyond : scene.is_lit_from_front)) continue;
        const double face = from_beyond ? piece.range.bottom : piece.range.top;
        const double inwards = from_beyond ? -step : step;
        depths.insert({{face, step}, {face + inwards, step}});
        if (piece.range.bottom > piece.range.top + step) depths.emplace(face + 2.5 * inwards, step);
      }
      PlanBox box{piece.footprint.box().low, piece.footprint.box().high};
      const auto within = [&](Point point) {
        return Point(std::clamp(point.real(), domain.low.real(), domain.high.real()),
                     std::clamp(point.imag(), domain.low.imag(), domain.high.imag()));
      };
      box = {within(box.low), within(box.high)};
      box = box.widened(scene.probe_detail / 4);
      if (components_ == 1) box = {box.low.real(), box.high.real()};
      cover(scene, piece, box, spacing, random);
    }
    // Many bodies at many depths need no more than a few of them.
    for (const auto& [depth, step] : depths)
      if (depths_.empty() || depth - depths_.back() > step / 2) depths_.push_back(depth);
    // The field's fading with depth is no reason to neglect a deep body.
    const double brightest = std::min(scene.dimming_at(depths_.front()), scene.dimming_at(depths_.back()));
    for (const double depth : depths_)
      weights_.push_back(std::exp(std::min(scene.dimming_at(depth) - brightest, 10.0)));
  }

  /// At each depth. The depths tell much the same, so only these count towards a rank.
  [[nodiscard]] Eigen::Index values_per_depth() const {
    return std::ssize(points_) * std::min(components_, 2);
  }

  [[nodiscard]] Eigen::MatrixXcd values(IncidentField& field, std::span<const Source> sources) const {
    Eigen::MatrixXcd all(components_ * std::ssize(points_) * std::ssize(depths_), std::ssize(sources));
    const std::size_t count = points_.size() * depths_.size();
    std::vector<SurfacePoint> offsets(points_.size());
    for (Eigen::Index column = 0; column < all.cols(); ++column) {
      const Source& source = sources[column];
      for (std::size_t i = 0; i < points_.size(); ++i)
        offsets[i] = {points_[i].real() - source.place.x, points_[i].imag() - source.place.z};
      const std::span values(all.col(column).data(), all.rows());
      field.evaluate(source.channel, offsets, depths_,
                     {values.subspan(count, components_ > 1 ? count : 0), values.first(count),
                      values.last(components_ > 2 ? count : 0)});
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] *= source.scale * weights_[i % weights_.size()];
    }
    return all;
  }

 private:
  /// Halves the box until it is small enough for one point.
  void cover(const Scene& scene, const Piece& piece, const PlanBox& box, double spacing, Random& random) {
    const Point span = box.high - box.low;
    const Point middle = box.low + span / 2.0;
    const double slack =
        scene.probe_detail / 4 + (piece.drift ? 2 * (piece.range.bottom - piece.range.top) : 0);
    if (components_ > 1 && piece.footprint.distance(middle) > length(span) / 2 + slack) return;
    const double from_probe = std::max(scene.sweep.distance(middle) - length(span) / 2, 0.0);
    const double wanted = spacing * (scene.probe_detail + scene.cover_over(piece.range) + 3 * from_probe);
    if (std::max(span.real(), span.imag()) <= wanted) {
      // Off the middle, so that the points see the field's slope across a narrow body too.
      points_.push_back(box.low +
                        Point(random.uniform(0, 1) * span.real(), random.uniform(0, 1) * span.imag()));
      return;
    }
    const Point half = span.real() > span.imag() ? Point(span.real() / 2) : Point(0, span.imag() / 2);
    cover(scene, piece, {box.low, box.high - half}, spacing, random);
    cover(scene, piece, {box.low + half, box.high}, spacing, random);
  }

  int components_;  ///< Of the field. With only one, it is the same all round a tube.
  std::vector<Point> points_;
  std::vector<double> depths_;
  std::vector<double> weights_;
};

/// Each channel's source at each of some places, channels fastest. One whose field cannot reach a mirrored
/// half has the scale 0.
std::vector<Source> sources_at(const Scene& scene, std::span<const std::size_t> places,
                               const std::vector<double>& scales) {
  std::vector<Source> sources;
  for (const std::size_t place : places)
    for (std::size_t channel = 0; channel < scales.size(); ++channel)
      sources.push_back({channel, scene.places[place], scales[channel]});
  return sources;
}

/// How strong the channels' fields are at the bodies.
struct Strengths {
  /// They give the strongest field of each coil or sensor the norm 1.
  std::vector<double> scales;
  /// The least peak of a scan, over what it would be if its receiver and the drive were strongest together.
  /// It is tiny where those stand far apart, and the fields then need that many more digits.
  double overlap = 1;

  /// `norms` are over (source, place).
  Strengths(const LitScene& lit, const Eigen::MatrixXd& norms) {
    const std::vector<Channel> ports = ports_of(lit.scene.setup);
    const ProbeNetwork network(lit.scene.setup);
    Eigen::RowVectorXd drive = Eigen::RowVectorXd::Zero(norms.cols());
    for (const auto& excitation : network.excitations()) {
      Eigen::RowVectorXd own = 0 * drive;
      for (const auto& term : excitation)
        own += std::abs(term.weight) * norms.row(static_cast<Eigen::Index>(term.index));
      drive = drive.cwiseMax(own);
    }
    for (const Channel& port : ports) {
      Eigen::RowVectorXd of_part = Eigen::RowVectorXd::Constant(norms.cols(), 1e-140);
      for (Eigen::Index other = 0; other < std::ssize(ports); ++other)
        if (ports[other].is_coil() == port.is_coil() && ports[other].part == port.part)
          of_part = of_part.cwiseMax(norms.row(other));
      scales.push_back(1 / of_part.maxCoeff());
      overlap =
          std::min(overlap, drive.cwiseProduct(of_part).maxCoeff() / (drive.maxCoeff() * of_part.maxCoeff()));
    }
    // The cores' echo is a small part of the signal, so their modes need fewer digits.
    constexpr double mode_weight = 0.1;
    if (const Eigen::Index modes = lit.echo.rows(); modes > 0)
      scales.resize(norms.rows(), mode_weight / (norms.bottomRows(modes).maxCoeff() + 1e-140));
    for (std::size_t source = 0; source < scales.size(); ++source)
      if (lit.crosses_mirror[source]) scales[source] = 0;
    constexpr double least_overlap = 1e-5;  // the incident fields have no more digits
    overlap = std::max(least_overlap, overlap);
  }
};

void keep_at_random(std::vector<std::size_t>& places, std::size_t count, Random& random) {
  for (std::size_t i = 0; i < count && places.size() > count; ++i)
    std::swap(places[i], places[i + random.below(places.size() - i)]);
  places.resize(std::min(places.size(), count));
}

}  // namespace

SourceBasis::SourceBasis(const LitScene& lit, const Sizes& sizes, double accuracy) : echo_(lit.echo) {
  const Scene& scene = lit.scene;
  IncidentField& field = *lit.field;
  const std::size_t channels = lit.crosses_mirror.size();
  const std::size_t batch = 1 + most_compared / channels;
  std::vector<std::size_t> all(scene.places.size());
  std::iota(all.begin(), all.end(), 0);
  Random random(2);
  std::vector<std::size_t> compared = all;
  keep_at_random(compared, batch, random);
  for (double spacing = 0.6;;) {
    const Lookouts lookouts(scene, field, sizes.domain(), spacing);
    const Eigen::MatrixXcd unscaled =
        lookouts.values(field, sources_at(scene, compared, std::vector(channels, 1.0)));
    const Strengths strengths(lit, unscaled.colwise().norm().eval().reshaped(channels, compared.size()));
    const std::vector<Source> candidates = sources_at(scene, compared, strengths.scales);
    const Eigen::MatrixXcd values = lookouts.values(field, candidates);
    Skeleton skeleton =
        column_skeleton(values, Eigen::VectorXd::Constant(values.cols(), accuracy * strengths.overlap));
    if (skeleton.columns.empty()) skeleton.columns = {0};
    // With few values to spare, the rank may be that of the sampling and not of the fields.
    const Eigen::Index rank = std::ssize(skeleton.columns);
    if (rank > lookouts.values_per_depth() / 3 && spacing > 0.01) {
      spacing /= 2;
      continue;
    }
    sources_.clear();
    places_.clear();
    for (const Eigen::Index column : skeleton.columns) {
      sources_.push_back(candidates[column]);
      places_.push_back(compared[column / channels]);
    }
    const Eigen::MatrixXcd chosen = values(Eigen::all, skeleton.columns);
    const Eigen::HouseholderQR<Eigen::MatrixXcd> factors(chosen);
    const Eigen::MatrixXcd directions =
        factors.householderQ() * Eigen::MatrixXcd::Identity(values.rows(), rank);
    const Eigen::MatrixXcd fit =
        factors.matrixQR().topRows(rank).triangularView<Eigen::Upper>().solve(directions.adjoint());
    mixture_.setZero(rank, std::ssize(all) * static_cast<Eigen::Index>(channels));
    if (!fit.allFinite()) return;  // no field reaches the bodies

    // The chosen places of a wide raster may all have missed a small body.
    std::vector<std::size_t> missed;
    for (std::size_t first = 0; first < all.size(); first += batch) {
      const auto places = std::span(all).subspan(first, std::min(batch, all.size() - first));
      const Eigen::MatrixXcd wanted = lookouts.values(field, sources_at(scene, places, strengths.scales));
      const Eigen::MatrixXcd shares = times(fit, wanted);
      const Eigen::RowVectorXd errors = (times(chosen, shares) - wanted).colwise().norm();
      for (std::size_t column = 0; column < places.size() * channels; ++column) {
        const auto own = static_cast<Eigen::Index>(column);
        if (const double scale = strengths.scales[column % channels]; scale > 0)
          mixture_.col(static_cast<Eigen::Index>(first * channels) + own) = shares.col(own) / scale;
        const std::size_t place = places[column / channels];
        if (errors[own] > 2 * accuracy * strengths.overlap && std::ranges::count(compared, place) == 0)
          missed.push_back(place);
      }
    }
    if (missed.empty()) return;
    keep_at_random(missed, batch, random);
    compared.insert(compared.end(), missed.begin(), missed.end());
  }
}

Goals SourceBasis::goals(const Scene& scene) const {
  const std::vector<TimeSlot> slots = slots_of(scene.setup);
  const std::vector<Channel> channels = channels_of(scene.setup);
  const std::size_t per_place = mixture_.cols() / scene.places.size();
  std::set<std::pair<std::size_t, std::size_t>> chosen;  // (place, channel)
  for (std::size_t i = 0; i < sources_.size(); ++i)
    for (const auto role : {&TimeSlot::read, &TimeSlot::drive}) {
      const auto has_part = [&](const TimeSlot& slot) {
        return std::ranges::count(slot.*role, sources_[i].channel, &foucault::Term::index) > 0;
      };
      if (const auto slot = std::ranges::find_if(slots, has_part); slot != slots.end()) {
        chosen.emplace(places_[i], slot - slots.begin());
        break;
      }
    }
  if (chosen.empty()) chosen.emplace(places_.front(), 0);
  const bool are_absolute = std::ranges::all_of(slots, [](const TimeSlot& slot) {
    return slot.drive.size() == 1 && slot.read.size() == 1 && slot.drive[0].index == slot.read[0].index;
  });
  const Eigen::Index count = std::ssize(chosen);
  Goals goals{Eigen::MatrixXcd::Zero((are_absolute ? 1 : 2) * count, mixture_.rows())};
  for (const auto& [place, channel] : chosen) {
    for (Eigen::Index row = goals.size(); row < goals.sums.rows(); row += count)
      for (const auto& term : row < count ? slots[channel].drive : slots[channel].read)
        goals.sums.row(row) +=
            term.weight * mixture_.col(static_cast<Eigen::Index>(place * per_place + term.index)).transpose();
    goals.scans.push_back(scan_of(scene.setup.probe, channels[channel]));
  }
  return goals;
}

std::vector<Complex> SourceBasis::readings(const Scene& scene,
                                           std::span<const Eigen::MatrixXcd> couplings) const {
  const ProbeNetwork network(scene.setup, echo_);
  const Eigen::Index excitations = std::ssize(network.excitations());
  const Eigen::MatrixXcd driving = plate::driving_fields(network, mixture_);
  const bool has_features = couplings.size() > 1;
  const Eigen::MatrixXcd added =
      times(has_features ? (couplings.front() - couplings.back()).eval() : couplings.front(), driving);
  const Eigen::MatrixXcd there =
      has_features && network.modes() > 0 ? times(couplings.back(), driving) : Eigen::MatrixXcd();
  const std::vector<Channel> channels = channels_of(scene.setup);
  std::vector<Complex> readings;
  for (Eigen::Index place = 0; place < std::ssize(scene.places); ++place) {
    const auto linkages = [&](const Eigen::MatrixXcd& scattered) {
      return transposed_times(mixture_.middleCols(place * network.sources(), network.sources()),
                              scattered.middleCols(place * excitations, excitations));
    };
    const Eigen::VectorXcd fluxes =
        there.size() > 0 ? network.change(linkages(added), linkages(there)) : network.change(linkages(added));
    for (Eigen::Index i = 0; const Channel& channel : channels)
      readings.push_back(reading_per_flux(scene.setup.probe, channel, scene.frequency) * fluxes[i++]);
  }
  return readings;
}

}  // namespace foucault::solid
