#include "foucault/fem/solid/system/source_basis.h"

#include <Eigen/QR>
#include <numeric>
#include <set>

#include "foucault/fem/core/skeleton.h"
#include "foucault/fem/core/solver.h"
#include "foucault/support/dense/products.h"
#include "foucault/support/random.h"

namespace foucault::solid {
namespace {

/// The sources are chosen from this many fields at most; a raster's others lie between those.
constexpr std::size_t most_compared = 1500;

/// Points and depths in and round the bodies. A field's values there fix it in them.
class Lookouts {
 public:
  /// Points are `spacing` times the detail of the probe's field apart.
  Lookouts(const Scene& scene, const PlanBox& domain, double spacing) : is_tube_(scene.girth() > 0) {
    std::set<double> depths;
    Random random(1);
    for (const Piece& piece : scene.pieces) {
      const double skin = scene.skin_depth_at(piece);
      depths.insert({piece.range.top, std::min({piece.range.top + skin, piece.range.top + scene.probe_detail,
                                                piece.range.bottom})});
      PlanBox box{piece.footprint.box().low, piece.footprint.box().high};
      const auto within = [&](Point point) {
        return Point(std::clamp(point.real(), domain.low.real(), domain.high.real()),
                     std::clamp(point.imag(), domain.low.imag(), domain.high.imag()));
      };
      box = {within(box.low), within(box.high)};
      if (is_tube_) box = {box.low.real(), box.high.real()};
      cover(scene, piece, box.widened(is_tube_ ? 0 : spacing * scene.probe_detail / 2), spacing, random);
    }
    // Many bodies at many depths need no more than a few of them.
    for (const double depth : depths)
      if (depths_.empty() || depth - depths_.back() > std::min(scene.probe_detail + std::max(depth, 0.0),
                                                               scene.skin_depth_at(scene.pieces.front())) /
                                                          3)
        depths_.push_back(depth);
    // The field's fading with depth is no reason to neglect a deep body.
    for (const double depth : depths_)
      weights_.push_back(std::exp(std::min(scene.fading_at(depth) - scene.fading_at(depths_.front()), 10.0)));
  }

  [[nodiscard]] Eigen::Index size() const {
    return std::ssize(points_) * std::ssize(depths_) * (is_tube_ ? 1 : 2);
  }

  [[nodiscard]] Eigen::MatrixXcd values(IncidentField& field, std::span<const Source> sources) const {
    Eigen::MatrixXcd all(size(), std::ssize(sources));
    const std::size_t count = points_.size() * depths_.size();
    std::vector<SurfacePoint> offsets(points_.size());
    for (Eigen::Index column = 0; column < all.cols(); ++column) {
      const Source& source = sources[column];
      for (std::size_t i = 0; i < points_.size(); ++i)
        offsets[i] = {points_[i].real() - source.place.x, points_[i].imag() - source.place.z};
      const std::span values(all.col(column).data(), all.rows());
      field.evaluate(source.channel, offsets, depths_, {values.subspan(count), values.first(count)});
      for (std::size_t i = 0; i < values.size(); ++i) values[i] *= weights_[i % weights_.size()];
    }
    return all;
  }

 private:
  /// Halves the box until it is small enough for one point.
  void cover(const Scene& scene, const Piece& piece, const PlanBox& box, double spacing, Random& random) {
    const Point span = box.high - box.low;
    const Point middle = box.low + span / 2.0;
    const double slack =
        spacing * scene.probe_detail / 2 + (piece.drift ? 2 * (piece.range.bottom - piece.range.top) : 0);
    if (!is_tube_ && piece.footprint.distance(middle) > length(span) / 2 + slack) return;
    const double from_probe = std::max(scene.sweep.distance(middle) - length(span) / 2, 0.0);
    const double wanted = spacing * (scene.probe_detail + std::max(piece.range.top, 0.0) + 3 * from_probe);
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

  bool is_tube_;
  std::vector<Point> points_;
  std::vector<double> depths_;
  std::vector<double> weights_;
};

/// Scales each source so that the strongest field of its coil or sensor has the norm 1.
void normalise(const Scene& scene, std::vector<Source>& sources, Eigen::MatrixXcd& values) {
  const std::vector<Channel> channels = channels_of(scene.setup);
  const auto part_of = [&](const Source& source) {
    return std::pair(channels[source.channel].is_coil(), channels[source.channel].part);
  };
  std::map<std::pair<bool, std::size_t>, double> strongest;
  for (std::size_t i = 0; i < sources.size(); ++i)
    strongest[part_of(sources[i])] =
        std::max({strongest[part_of(sources[i])], values.col(static_cast<Eigen::Index>(i)).norm(), 1e-140});
  for (std::size_t i = 0; i < sources.size(); ++i) {
    sources[i].scale = 1 / strongest[part_of(sources[i])];
    values.col(static_cast<Eigen::Index>(i)) *= sources[i].scale;
  }
}

}  // namespace

SourceBasis::SourceBasis(const Scene& scene, const Sizes& sizes, IncidentField& field, double accuracy) {
  const std::vector<Channel> channels = channels_of(scene.setup);
  std::vector<Source> all;
  std::vector<Eigen::Index> columns;
  for (std::size_t place = 0; place < scene.places.size(); ++place)
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
      // Nothing crosses a mirror plane.
      if (scene.mirror && channels[channel].quantity == Channel::Quantity::bz) continue;
      all.push_back({channel, scene.places[place]});
      columns.push_back(static_cast<Eigen::Index>(place * channels.size() + channel));
    }
  std::vector<Source> compared = all;
  Random random(2);
  for (std::size_t i = 0; i < most_compared && all.size() > most_compared; ++i)
    std::swap(compared[i], compared[i + random.below(all.size() - i)]);
  compared.resize(std::min(all.size(), most_compared));

  for (double spacing = 0.6;; spacing /= 2) {
    const Lookouts lookouts(scene, sizes.domain(), spacing);
    Eigen::MatrixXcd values = lookouts.values(field, compared);
    normalise(scene, compared, values);
    Skeleton skeleton = column_skeleton(values, Eigen::VectorXd::Constant(values.cols(), accuracy));
    if (skeleton.columns.empty()) skeleton.columns = {0};
    // With few values to spare, the rank may be that of the sampling and not of the fields.
    const Eigen::Index rank = std::ssize(skeleton.columns);
    if (rank > lookouts.size() / 4 && spacing > 0.01) continue;
    for (const Eigen::Index column : skeleton.columns) sources_.push_back(compared[column]);
    const Eigen::HouseholderQR<Eigen::MatrixXcd> chosen(values(Eigen::all, skeleton.columns));
    const Eigen::MatrixXcd directions =
        chosen.householderQ() * Eigen::MatrixXcd::Identity(values.rows(), rank);
    const Eigen::MatrixXcd fit =
        chosen.matrixQR().topRows(rank).triangularView<Eigen::Upper>().solve(directions.adjoint());
    mixture_.setZero(rank, std::ssize(scene.places) * std::ssize(channels));
    for (std::size_t first = 0; first < all.size() && fit.allFinite(); first += most_compared) {
      const std::size_t count = std::min(most_compared, all.size() - first);
      mixture_(Eigen::all, std::vector(&columns[first], &columns[first] + count)) =
          times(fit, lookouts.values(field, std::span(all).subspan(first, count)));
    }
    return;
  }
}

std::vector<Complex> SourceBasis::readings(const Scene& scene, const Eigen::MatrixXcd& couplings) const {
  const std::vector<Channel> channels = channels_of(scene.setup);
  const auto of_channel = [&](std::size_t channel) {
    return Eigen::seqN(channel, scene.places.size(), channels.size());
  };
  Eigen::MatrixXcd driving = Eigen::MatrixXcd::Zero(mixture_.rows(), std::ssize(scene.places));
  for (std::size_t coil = 0; coil < scene.setup.probe.coils.size(); ++coil)
    driving += scene.setup.probe.coils[coil].current * mixture_(Eigen::all, of_channel(coil));
  const Eigen::MatrixXcd scattered = times(couplings, driving);
  std::vector<Complex> readings(mixture_.cols());
  for (std::size_t channel = 0; channel < channels.size(); ++channel)
    Eigen::Map<Eigen::RowVectorXcd>(readings.data(), mixture_.cols())(of_channel(channel)) =
        reading_per_flux(scene.setup.probe, channels[channel], scene.frequency_hz) *
        mixture_(Eigen::all, of_channel(channel)).cwiseProduct(scattered).colwise().sum();
  return readings;
}

}  // namespace foucault::solid
