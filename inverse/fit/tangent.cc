#include "foucault/inverse/fit/tangent.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "foucault/support/error.h"

namespace foucault::fit {

double difference_step(const Range& range, double fraction) {
  double step = 1e-4;
  if (!range.logarithmic && range.min > 0)
    step *= std::clamp(10 * range.at(fraction) / (range.max - range.min), 1e-3, 1.0);
  return fraction > 0.5 ? -step : step;
}

Tangent Problem::tangent(const Point& point, ForwardModel::Accuracy accuracy) {
  std::vector<Point> nearby(point.size(), point);
  for (std::size_t i = 0; i < point.size(); ++i)
    nearby[i][i] += difference_step(model.unknowns()[i], point[i]);
  ++solves;
  std::vector<Readings> readings = model.around(point, nearby, accuracy);
  Tangent result{point, accuracy, std::move(readings.at(0))};
  result.predicted = observations.predicted(result.readings);
  result.slopes.resize(result.predicted.size(), point.size());
  for (std::size_t i = 0; i < point.size(); ++i)
    result.slopes.col(i) =
        (observations.predicted(readings.at(i + 1)) - result.predicted) / (nearby[i][i] - point[i]);
  if (!result.predicted.allFinite() || !result.slopes.allFinite())
    throw Error("the model gave readings that are not finite");
  return result;
}

Matrix ridge_solve(const Matrix& normal, double ridge, const Matrix& right) {
  if (normal.size() == 0) return right;
  Matrix raised = normal;
  raised.diagonal() = normal.diagonal().array() * (1 + 1e-13) + ridge + 1e-300;
  return raised.ldlt().solve(right);
}

double distance(const Point& a, const Point& b) {
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) largest = std::max(largest, std::abs(a[i] - b[i]));
  return largest;
}

}  // namespace foucault::fit
