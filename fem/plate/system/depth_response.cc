#include "foucault/fem/plate/system/depth_response.h"

#include "foucault/support/dense/products.h"

namespace foucault::plate {

DepthResponse::DepthResponse(const SlotGrid& grid, double frequency_hz, int first, int last)
    : axis_(grid.axis(down)), first_(first), last_(last) {
  for (const Material& host : grid.layout().hosts) media_.emplace_back(host, frequency_hz);
  const auto count = [&](Space space) {
    return axis_.pieces()[last].first[space] + axis_.pieces()[last].count(space) -
           axis_.pieces()[first].first[space];
  };
  continuous_count_ = count(continuous);
  const int both = continuous_count_ + count(discontinuous);
  diagonal_.setZero(media_.size() + 1);
  beside_.setZero(media_.size());
  spread_.setZero(both, last - first + 2);
  circling_.resize(continuous_count_, continuous_count_);
  dipping_.resize(both, both);
}

const Eigen::MatrixXcd& DepthResponse::circling(double wavenumber) {
  circling_.setZero();
  diagonal_.setZero();
  for (std::size_t i = 0; i < media_.size(); ++i) {
    const auto& [reluctivity, eddy] = media_[i];
    condense(i, {reluctivity, reluctivity * wavenumber * wavenumber + eddy}, circling_);
  }
  diagonal_[0] += wavenumber * axis_.pieces().front().scale[continuous].head<1>().squaredNorm();
  diagonal_[media_.size()] += wavenumber * axis_.pieces().back().scale[continuous].tail<1>().squaredNorm();
  add_hats(circling_);
  return circling_;
}

const Eigen::MatrixXcd& DepthResponse::dipping(double wavenumber) {
  dipping_.setZero();
  diagonal_.setZero();
  for (std::size_t i = 0; i < media_.size(); ++i) {
    const auto& [reluctivity, eddy] = media_[i];
    const Complex spring = reluctivity * wavenumber * wavenumber + eddy;
    condense(i, {reluctivity * eddy / spring, eddy, reluctivity * wavenumber / spring, spring}, dipping_);
  }
  add_hats(dipping_);
  return dipping_;
}

/// Eliminates a piece's modes: their own answer goes to `result`, and the rest to the hats.
void DepthResponse::condense(int index, const Weights& weights, Eigen::MatrixXcd& result) {
  const AxisPiece& piece = axis_.pieces()[index];
  const int end = piece.count(continuous) - 1;
  const bool wanted = index >= first_ && index <= last_;
  const bool dips = result.rows() > continuous_count_;
  const int hat = index - first_;
  const int v_start = piece.first[continuous] - axis_.pieces()[first_].first[continuous];
  const int b_start =
      piece.first[discontinuous] - axis_.pieces()[first_].first[discontinuous] + continuous_count_;

  diagonal_[index] += weights.mass * piece.mass(0, 0);
  diagonal_[index + 1] += weights.mass * piece.mass(end, end);
  beside_[index] = weights.mass * piece.mass(0, end);
  if (wanted) spread_(v_start, hat) = spread_(v_start + end, hat + 1) = 1;
  for (int i = 0; i < piece.count(discontinuous); ++i) {
    const double rate = piece.rate(i - 1);
    const double from_start = piece.derivative(i, 0);
    const double from_end = piece.derivative(i, end);
    // Within an insulator v is only a choice of gauge: hold its modes at 0.
    const bool held = i == 0 || weights.mass == 0.0;
    const Complex compliance = held ? 0 : 1.0 / (weights.stiffness * rate * rate + weights.mass);
    const Complex kept = held ? 1 : weights.mass * compliance;
    diagonal_[index] += weights.stiffness * kept * (from_start * from_start);
    diagonal_[index + 1] += weights.stiffness * kept * (from_end * from_end);
    beside_[index] += weights.stiffness * kept * (from_start * from_end);
    if (!wanted) continue;
    const int v = v_start + i;
    const int b = b_start + i;
    if (i > 0) {
      result(v, v) = compliance;
      spread_(v, hat) = -weights.stiffness * compliance * (rate * from_start);
      spread_(v, hat + 1) = -weights.stiffness * compliance * (rate * from_end);
    }
    if (!dips) continue;
    const Complex lean = weights.tilt * rate;
    result(v, b) = result(b, v) = lean * compliance;
    result(b, b) = lean * lean * compliance + 1.0 / weights.spring;
    spread_(b, hat) = weights.tilt * kept * from_start;
    spread_(b, hat + 1) = weights.tilt * kept * from_end;
  }
}

/// Adds spread · hats⁻¹ · spreadᵀ, by an LDLᵀ sweep that leaves the wanted hats to the last.
void DepthResponse::add_hats(Eigen::MatrixXcd& result) {
  const auto inverse = [&](int hat) { return diagonal_[hat] == 0.0 ? 0 : 1.0 / diagonal_[hat]; };
  for (int i = 0; i < first_; ++i) diagonal_[i + 1] -= beside_[i] * beside_[i] * inverse(i);
  for (int i = beside_.size() - 1; i > last_; --i) diagonal_[i] -= beside_[i] * beside_[i] * inverse(i + 1);
  Eigen::MatrixXcd swept = spread_.topRows(result.rows());
  Eigen::MatrixXcd scaled(swept.rows(), swept.cols());
  for (int i = first_; i <= last_ + 1; ++i) {
    scaled.col(i - first_) = inverse(i) * swept.col(i - first_);
    if (i > last_) break;
    swept.col(i - first_ + 1) -= beside_[i] * scaled.col(i - first_);
    diagonal_[i + 1] -= beside_[i] * beside_[i] * inverse(i);
  }
  multiply(scaled, swept.transpose(), result, 1);
}

}  // namespace foucault::plate
