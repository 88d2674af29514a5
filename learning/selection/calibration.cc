#include "foucault/learning/selection/calibration.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>

#include "foucault/support/line_fit.h"
#include "foucault/support/median.h"
#include "foucault/support/numbers.h"

namespace foucault::learning {
namespace {

/// The median lead of the best class over the next.
double typical_lead(const Matrix& scores) {
  std::vector<double> leads;
  for (Index i = 0; i < scores.rows(); ++i) {
    Row row = scores.row(i);
    const double best = std::exchange(row[largest_in_row(scores, i)], -infinity);
    leads.push_back(best - row.maxCoeff());
  }
  return std::max(median(leads), 1e-300);
}

}  // namespace

double fit_sharpness(const Matrix& scores, const std::vector<int>& classes) {
  // Platt's allowance: n right answers do not prove that the next is certain.
  const double doubt = 1.0 / (scores.rows() + 2);
  const auto loss_at = [&](double sharpness) {
    const Matrix probabilities = softmax(sharpness * scores);
    double loss = 0;
    for (Index i = 0; i < scores.rows(); ++i) {
      const double right = probabilities(i, classes[i]);
      loss -= (1 - doubt) * std::log(right + 1e-6) + doubt * std::log(1 - right + 1e-15);
    }
    return loss;
  };
  double best = 4 / typical_lead(scores);
  double best_loss = loss_at(best);
  for (const double step : {8.0, 8.0, 2.8, 1.7, 1.3, 1.14, 1.07})
    for (const double trial : {best / step, best * step})
      if (const double loss = loss_at(trial); loss < best_loss) {
        best = trial;
        best_loss = loss;
      }
  return best;
}

double conformal_bound(std::vector<double> values, double level) {
  const auto rank = std::min(values.size(), static_cast<std::size_t>(std::ceil(level * (values.size() + 1))));
  std::nth_element(values.begin(), values.begin() + rank - 1, values.end());
  return values[rank - 1];
}

LineFit LineFit::through(const std::vector<double>& x, const std::vector<double>& y, Index independent) {
  foucault::LineFit<double> fit;
  const double weight = static_cast<double>(independent) / x.size();
  for (std::size_t i = 0; i < x.size(); ++i) fit.add(x[i], y[i], weight);
  LineFit line{.slope = fit.slope(),
               .intercept = fit.at(0),
               .correlation = fit.correlation(),
               .mean_x = fit.mean_x(),
               .scatter_x = fit.scatter_x(),
               .count = static_cast<double>(independent)};
  line.residual_spread = std::sqrt(fit.residual_squares() / (line.count - 2));
  line.student_t = quantile(boost::math::students_t(line.count - 2), (1 + interval_level) / 2);
  return line;
}

double LineFit::half_width(double x) const {
  const double leverage = scatter_x > 0 ? (x - mean_x) * (x - mean_x) / scatter_x : 0;
  return student_t * residual_spread * std::sqrt(1 + 1 / count + leverage);
}

void LineFit::exchange(const Archive& archive) {
  archive("slope", slope);
  archive("intercept", intercept);
  archive("correlation", correlation);
  archive("residual_spread", residual_spread);
  archive("mean_x", mean_x);
  archive("scatter_x", scatter_x);
  archive("count", count);
  archive("student_t", student_t);
}

ErrorBand ErrorBand::around(const Row& errors, const Matrix& clues) {
  ErrorBand band;
  Row sizes = errors.cwiseAbs();
  const Index used = sizes.mean() > 0 ? std::min(clues.cols(), errors.size() / 80) : 0;
  if (used > 0) {
    const Matrix centred = minus_row(clues.leftCols(used), column_means(clues.leftCols(used)));
    const Row log_sizes = (sizes.array() + 1e-3 * sizes.mean()).log();
    band.slopes = Cholesky::of(column_products(centred), 5).value().solve_rows(times(log_sizes, centred));
    const Matrix fitted = times_transposed(clues.leftCols(used), band.slopes);
    band.lowest = fitted.minCoeff();
    band.highest = fitted.maxCoeff();
  }
  for (Index i = 0; i < sizes.size(); ++i) sizes[i] /= band.half_width(clues.row(i));
  band.factor = conformal_bound({sizes.begin(), sizes.end()}, interval_level);
  return band;
}

double ErrorBand::half_width(const Row& clues) const {
  const Index used = std::min(slopes.size(), clues.size());
  return factor * std::exp(std::min(std::max(slopes.head(used).dot(clues.head(used)), lowest), highest));
}

void ErrorBand::exchange(const Archive& archive) {
  archive("slopes", slopes);
  archive("lowest", lowest);
  archive("highest", highest);
  archive("factor", factor);
}

}  // namespace foucault::learning
