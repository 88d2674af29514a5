#include "foucault/inverse/fit/joint_noise.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>

#include "foucault/inverse/fit/noise_law.h"
#include "foucault/inverse/fit/smooth_errors.h"
#include "foucault/inverse/fit/tangent.h"

namespace foucault::fit {
namespace {

/// An analyzer repeats a coil's whole impedance to some parts in ten thousand, and a change holds two
/// readings.
constexpr double usual_noise_of_impedance = 5e-4;
/// Benches differ from that by a factor of two or three each way.
constexpr double log_spread_of_benches = 0.9;
/// Repeats tell their own noise, but less well that of the reading in air.
constexpr double log_spread_beside_repeats = 0.3;
/// Of other signals, such as a bridge's or a sensor's.
constexpr double usual_noise_of_signal = 2e-3;
/// No reading is trusted further than this share of its signal: the closed forms are no better.
constexpr double least_noise_of_signal = 1e-5;
/// Fewer spare numbers say nothing of how the noise varies.
constexpr double least_freedom_for_law = 4;
/// What another account must gain in deviance over the usual one: noise in proportion to the whole impedance,
/// and as much of it in air as over metal.
constexpr double deviance_of_unusual = 4;
/// The noise is judged by what is left with every prior this many times wider.
constexpr double loose_prior = 10;
constexpr int refits_of_noise = 3;
/// From an error in gain alone to ripples a third as wide as the signal.
constexpr std::array joint_correlation_lengths{3.0, 1.0, 0.35};

}  // namespace

JointNoise::JointNoise(const std::vector<Measurement>& measurements, const JointTangent& tangent)
    : measurements_(measurements), is_read_(tangent.residual.size()) {
  std::map<std::tuple<std::size_t, std::size_t, int>, std::vector<Eigen::Index>> by_air_reading;
  Eigen::Index first = 0;
  for (const Measurement& measurement : measurements) {
    const Observations& observations = *measurement.observations;
    const Repeatability& repeats = observations.options().repeatability;
    const double of_impedance =
        repeats.freedom > 0 ? std::sqrt(2.0) * repeats.error : usual_noise_of_impedance;
    const Vector by_peak = Weighting(observations).weights();
    for (const Run& run : observations.runs()) {
      const double whole = std::abs(run.coil_reading), signal = 1 / by_peak[2 * run.first];
      const double usual = whole > 0 ? of_impedance * whole : usual_noise_of_signal * signal;
      const Stretch& stretch =
          stretches_.emplace_back(Stretch{&run, first + 2 * Eigen::Index(run.first), signal, usual, usual});
      if (run.is_level && observations.options().is_change_from_air)
        for (const int part : {0, 1})
          if (observations.is_read()[2 * run.first + part] > 0)
            by_air_reading[{run.frequency, run.channel, part}].push_back(stretch.first + part);
    }
    is_read_.segment(first, observations.data().size()) = observations.is_read();
    first += observations.data().size();
    count_ += observations.free_count() +
              std::ranges::count_if(observations.offsets(), &Offset::is_resistance) +
              std::ranges::count(observations.offsets(), Offset::Kind::zero_of_trace, &Offset::kind);
  }
  for (auto& entry : by_air_reading)
    if (entry.second.size() > 1) sharing_air_.push_back(std::move(entry.second));
  for (int pass = 0; pass < refits_of_noise; ++pass) refit(tangent);
}

Vector JointNoise::weights() const {
  Vector all(is_read_.size());
  for (const Stretch& stretch : stretches_) all(stretch.rows()).setConstant(1 / stretch.noise);
  return all;
}

/// Only the specimen, which comes first, can have any.
Matrix JointNoise::without_wobble(Matrix weighted) const {
  const Vector all_weights = weights();
  for (const Offset& offset : measurements_.front().observations->offsets()) {
    if (offset.kind != Offset::Kind::wobble) continue;
    const Vector direction = offset.weighted_shares(all_weights).normalized();
    weighted(offset.entries, Eigen::all) -=
        direction * (direction.transpose() * weighted(offset.entries, Eigen::all)).eval();
  }
  return weighted;
}

/// Rows that share half their variance are made independent by taking out a part of their mean.
Matrix JointNoise::whitened(Matrix columns) const {
  columns = without_wobble(weights().cwiseProduct(is_read_).asDiagonal() * columns);
  if (!is_air_noisy_) return columns;
  for (const std::vector<Eigen::Index>& rows : sharing_air_) {
    const Eigen::RowVectorXd shared =
        (1 - 1 / std::sqrt(rows.size() + 1.0)) * columns(rows, Eigen::all).colwise().mean();
    for (const Eigen::Index row : rows) columns.row(row) = std::sqrt(2.0) * (columns.row(row) - shared);
  }
  return columns;
}

bool JointNoise::shows_shared_noise(const Vector& weighted, double freedom) const {
  const double independent = weighted.squaredNorm() + 1e-300;
  double shared = independent, log_determinant = 0;
  for (const std::vector<Eigen::Index>& rows : sharing_air_) {
    const double count = rows.size();
    shared += weighted(rows).squaredNorm() - 2 * std::pow(weighted(rows).sum(), 2) / (count + 1);
    log_determinant += std::log(count + 1) - count * std::log(2.0);
  }
  return freedom * (std::log(shared / independent) + log_determinant / count_) < deviance_of_unusual;
}

void JointNoise::refit(const JointTangent& tangent) {
  const Matrix slopes = whitened(tangent.slopes);
  const Matrix influence =
      ridge_solve(slopes.transpose() * slopes, std::pow(loose_prior, -2), slopes.transpose());
  const Vector unexplained = tangent.residual - tangent.slopes * (influence * whitened(tangent.residual));
  const Vector left = without_wobble(unexplained.cwiseProduct(weights())).cwiseQuotient(weights());
  const Vector freedoms = (is_read_ - slopes.cwiseProduct(influence.transpose()).rowwise().sum()).cwiseMax(0);
  is_air_noisy_ = shows_shared_noise(left.cwiseProduct(weights()), freedoms.sum());

  std::map<std::size_t, std::vector<Stretch*>> pools;
  for (Stretch& stretch : stretches_) pools[stretch.run->pool()].push_back(&stretch);
  for (const auto& [index, pool] : pools) {
    std::vector<Scatter> by_signal, by_usual;
    double freedom = 0;
    for (const Stretch* stretch : pool) {
      const double power = left(stretch->rows()).squaredNorm(), own = freedoms(stretch->rows()).sum();
      by_signal.push_back({stretch->run->peak, power, own});
      by_usual.push_back({stretch->usual_noise, power, own});
      freedom += own;
    }
    if (freedom < least_freedom_for_law) continue;
    const NoiseLaw of_signal = fitted_law(by_signal), usual = law_with_knee(by_usual, 0);
    const bool is_usual = usual.deviance < of_signal.deviance + deviance_of_unusual;
    for (std::size_t i = 0; i < pool.size(); ++i) {
      const Scatter& run = (is_usual ? by_usual : by_signal)[i];
      const NoiseLaw& law = is_usual ? usual : of_signal;
      // A weight that followed one reading's own residual would hide that residual.
      const double variance = pool[i]->run->size() > 1 ? law.variance(run) : law.variance(run.size);
      pool[i]->noise = std::hypot(std::sqrt(variance), least_noise_of_signal * pool[i]->run->peak);
    }
  }
}

/// What no error of the probe explains is not taken to be the same in two measurements.
Matrix JointNoise::process(const Vector& envelope, double length) const {
  const Vector all_weights = weights();
  Matrix columns(envelope.size(), 0);
  Eigen::Index first = 0;
  for (const Measurement& measurement : measurements_) {
    const Observations& observations = *measurement.observations;
    const Eigen::Index rows = observations.data().size();
    Matrix own =
        smooth_errors(observations, all_weights.segment(first, rows), envelope.segment(first, rows), length);
    for (const Offset& zero : observations.offsets())
      if (zero.kind == Offset::Kind::zero_of_scan)
        own(zero.entries, Eigen::all).rowwise() -= own(zero.entries, Eigen::all).colwise().mean().eval();
    columns.conservativeResizeLike(Matrix::Zero(columns.rows(), columns.cols() + own.cols()));
    columns.rightCols(own.cols()).middleRows(first, rows) = own;
    first += rows;
  }
  return whitened(std::move(columns));
}

LinearProblem JointNoise::whitened(const JointTangent& tangent, std::vector<Parameter> parameters) const {
  LinearProblem problem{.parameters = std::move(parameters),
                        .slopes = whitened(tangent.slopes),
                        .residual = whitened(tangent.residual),
                        .count = count_,
                        .known_slopes = tangent.air_slopes,
                        .known_residual = tangent.air_residual};
  // A wandering baseline follows the noise; it is scaled to be as strong as the signal.
  Vector baseline(is_read_.size());
  double log_usual = 0, log_least = 0, relative_power = 0;
  for (const Stretch& stretch : stretches_) {
    baseline(stretch.rows()).setConstant(stretch.noise);
    relative_power += stretch.run->size() * std::pow(stretch.noise / stretch.signal, 2);
    log_usual += std::log(stretch.usual_noise / stretch.noise) / stretches_.size();
    log_least += std::log(least_noise_of_signal * stretch.run->peak / stretch.noise) / stretches_.size();
  }
  baseline /= std::sqrt(2 * relative_power / baseline.size());
  problem.usual_noise = std::exp(log_usual);
  for (const Measurement& measurement : measurements_) {
    const double freedom = measurement.observations->options().repeatability.freedom;
    const double spread =
        freedom > 0 ? std::hypot(log_spread_beside_repeats, std::sqrt(0.5 / freedom)) : log_spread_of_benches;
    problem.log_spread_of_noise = std::max(problem.log_spread_of_noise, spread);
  }
  problem.least_noise = std::exp(log_least);
  for (const double length : joint_correlation_lengths) {
    problem.processes.push_back(process(tangent.predicted, length));
    problem.processes.push_back(process(baseline, length));
  }
  return problem;
}

}  // namespace foucault::fit
