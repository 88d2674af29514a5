#include "foucault/fem/section/cores/core_waves.h"

#include <set>

#include "foucault/fem/core/skeleton.h"
#include "foucault/fem/section/incident/probe_part.h"

namespace foucault::section {
namespace {

SectionBox box_round(std::span<const CoreBars> cores) {
  SectionBox box = no_box;
  for (const CoreBars& core : cores) box = joined(box, core.box());
  return box;
}

double least_gap(std::span<const CoreBars> cores) { return std::ranges::min(cores, {}, &CoreBars::gap).gap; }

FilonRule core_rule(std::span<const CoreBars> cores, double tolerance) {
  const double half_length = box_round(cores).width() / 2;
  return {half_length, (2 - std::log(tolerance)) / least_gap(cores), 2,
          [half_length](double) { return FilonRule::radians_per_panel / half_length; }};
}

/// One wave of a family. In a planar problem the cores carry no net current, so a constant changes nothing,
/// and the long even waves are little else.
class CoreWave {
 public:
  CoreWave(const Setup& setup, const CoreWaves::Family& family, double wavenumber)
      : air_(setup, wavenumber),
        wavenumber_(wavenumber),
        face_(family.is_beyond ? setup.specimen.wall_thickness() : 0),
        is_beyond_(family.is_beyond),
        is_odd_(family.is_odd),
        constant_(setup.specimen.is_endless() && !family.is_odd ? std::exp(-wavenumber * family.gap) : 0) {}

  [[nodiscard]] double height_at(double depth) const {
    return (is_beyond_ ? depth > face_ : depth < face_) ? air_.fading(face_, depth) : 0;
  }
  [[nodiscard]] double at(double x, double height) const {
    return height * (is_odd_ ? std::sin(wavenumber_ * x) : std::cos(wavenumber_ * x)) - constant_;
  }

 private:
  AirWave air_;
  double wavenumber_;
  double face_;
  bool is_beyond_;
  bool is_odd_;
  double constant_;
};

/// Points of the cores' outlines, as (depth, distance from the middle): the closer, the nearer the face.
using RimPoints = std::set<std::pair<double, double>>;

void sample_edge(Point from, Point to, Point origin, int least_halvings, RimPoints& points) {
  // A wave that turns by π over this share of the distance has faded to 1e-5.
  constexpr double step_per_distance = 0.27;
  const Point middle = (from + to) / 2.0;
  const double distance = std::min(std::abs((from - origin).imag()), std::abs((to - origin).imag()));
  if (least_halvings > 0 || length(to - from) > step_per_distance * distance) {
    sample_edge(from, middle, origin, least_halvings - 1, points);
    return sample_edge(middle, to, origin, least_halvings - 1, points);
  }
  // Rounded, so that the two halves of a symmetric core count once.
  const auto rounded = [](double value) { return std::ldexp(std::round(std::ldexp(value, 44)), -44); };
  points.emplace(rounded(from.imag()), rounded(std::abs((from - origin).real())));
}

}  // namespace

double core_slenderness(std::span<const CoreBars> cores) {
  return box_round(cores).width() / 2 / least_gap(cores);
}

CoreWaves::CoreWaves(const Setup& setup, std::span<const CoreBars> cores, double tolerance)
    : tolerance_(tolerance),
      middle_(centre_of(box_round(cores)).real()),
      half_length_(box_round(cores).width() / 2),
      rule_(core_rule(cores, tolerance)) {
  for (const bool is_beyond : {false, true}) {
    std::vector<CoreBars> on_side(cores.begin(), cores.end());
    std::erase_if(on_side, [&](const CoreBars& core) { return core.is_beyond != is_beyond; });
    if (on_side.empty()) continue;
    for (const bool is_odd : {false, true}) {
      families_.push_back(choose(setup, on_side, {is_beyond, is_odd, least_gap(on_side), {}, {}, chosen_}));
      chosen_ += std::ssize(families_.back().chosen);
    }
  }
}

CoreWaves::Family CoreWaves::choose(const Setup& setup, std::span<const CoreBars> cores,
                                    Family family) const {
  const Point origin(middle_, family.is_beyond ? setup.specimen.wall_thickness() : 0);
  RimPoints points;
  for (const CoreBars& core : cores) {
    for (const Bar& bar : core.bars) {
      const std::vector<SectionPoint> corners = bar.body(0, {}).polygon;
      for (std::size_t i = 0; i < corners.size(); ++i)
        sample_edge(to_point(corners[i]), to_point(corners[(i + 1) % corners.size()]), origin, 4, points);
    }
  }
  const std::vector<double>& wavenumbers = rule_.nodes();
  Eigen::MatrixXcd samples(points.size(), wavenumbers.size());
  Eigen::VectorXd allowed(samples.cols());
  for (Eigen::Index n = 0; n < samples.cols(); ++n) {
    const CoreWave wave(setup, family, wavenumbers[n]);
    std::pair<double, double> height{infinity, 0};  // at the latest depth
    for (Eigen::Index row = 0; const auto& [depth, x] : points) {
      if (depth != height.first) height = {depth, wave.height_at(depth)};
      samples(row++, n) = wave.at(x, height.second);
    }
    // The more of a wave the gap takes, the fewer digits it needs.
    allowed[n] =
        tolerance_ * samples.col(n).norm() * std::exp(std::min(wavenumbers[n] * family.gap, 30.0)) + 1e-100;
  }
  const Skeleton skeleton = column_skeleton(std::move(samples), allowed);
  for (const Eigen::Index column : skeleton.columns) family.chosen.push_back(wavenumbers[column]);
  family.mixture = skeleton.mixture.real();
  return family;
}

FieldColumns CoreWaves::chosen_waves(const Setup& setup) const {
  std::vector<CoreWave> waves;
  std::vector<bool> sides;
  for (const Family& family : families_) {
    for (const double k : family.chosen) waves.emplace_back(setup, family, k);
    sides.resize(waves.size(), family.is_beyond);
  }
  return [waves, sides, middle = middle_](Point place, std::span<Complex> values) {
    for (std::size_t i = 0; i < waves.size(); ++i)
      values[i] = sides[i] == (place.imag() > 0)
                      ? waves[i].at(place.real() - middle, waves[i].height_at(place.imag()))
                      : 0;
  };
}

Eigen::VectorXd CoreWaves::scales(const Setup& setup, const Family& family) const {
  const double face = family.is_beyond ? setup.specimen.wall_thickness() : 0;
  const std::vector<double> weights = rule_.weights({}, 0);
  Eigen::VectorXd scales(weights.size());
  for (std::size_t n = 0; n < weights.size(); ++n)
    scales[n] = std::sqrt(weights[n] * AirWave(setup, rule_.nodes()[n]).at_own_sheet(face));
  return scales;
}

Emitter CoreWaves::emitter(const Eigen::VectorXd& scales, const Family& family,
                           const Eigen::VectorXcd& linkages) const {
  // A core's field is weakly singular at most, so tables with twice the usual panels still reach 1e-6.
  const double clearance = family.gap * (tolerance_ > 1e-6 ? 2 : 1);
  Emitter made{middle_, plain_pattern(family.is_odd), family.is_odd, family.is_beyond, {}, clearance};
  const int panels = static_cast<int>(std::ceil(half_length_ / (0.6 * clearance)));
  for (int i = 1; i <= panels; ++i) made.edges.push_back(half_length_ * i / panels);
  const std::vector<double> weights = rule_.weights({}, 0);
  for (std::size_t n = 0; n < weights.size(); ++n)
    made.arriving.push_back(linkages[n] * (scales[n] / weights[n]));
  return made;
}

}  // namespace foucault::section
