#include "foucault/fem/plate/system/depth_response.h"

#include "foucault/support/dense/products.h"

namespace foucault::plate {

DepthResponse::DepthResponse(const SlotGrid& grid, const Frequency& frequency, int first, int last)
    : axis_(grid.axis(down)), first_(first), last_(last) {
  for (const Material& host : grid.layout().hosts) media_.emplace_back(host, frequency);
  const auto count = [&](Space space) {
    return axis_.pieces()[last].first[space] + axis_.pieces()[last].count(space) -
           axis_.pieces()[first].first[space];
  };
  continuous_count_ = count(continuous);
  const int both = continuous_count_ + count(discontinuous);
  diagonal_.setZero(media_.size() + 1);
  off_diagonal_.setZero(media_.size());
  hat_fields_.setZero(both, last - first + 2);
  te_.resize(continuous_count_, continuous_count_);
  tm_.resize(both, both);
}

const Eigen::MatrixXcd& DepthResponse::te(double wavenumber) {
  te_.setZero();
  diagonal_.setZero();
  for (std::size_t i = 0; i < media_.size(); ++i) {
    const auto& [reluctivity, eddy] = media_[i];
    condense(i, {reluctivity, reluctivity * wavenumber * wavenumber + eddy}, te_);
  }
  diagonal_[0] += wavenumber * axis_.pieces().front().scale[continuous].head<1>().squaredNorm();
  diagonal_[media_.size()] += wavenumber * axis_.pieces().back().scale[continuous].tail<1>().squaredNorm();
  add_hats(te_);
  return te_;
}

const Eigen::MatrixXcd& DepthResponse::tm(double wavenumber) {
  tm_.setZero();
  diagonal_.setZero();
  for (std::size_t i = 0; i < media_.size(); ++i) {
    const auto& [reluctivity, eddy] = media_[i];
    const Complex b_mass = reluctivity * wavenumber * wavenumber + eddy;
    condense(i, {reluctivity * eddy / b_mass, eddy, reluctivity * wavenumber / b_mass, b_mass}, tm_);
  }
  add_hats(tm_);
  return tm_;
}

/// Eliminates a piece's modes: their own inverse goes to `result`, and the rest to the hats.
void DepthResponse::condense(int index, const Weights& weights, Eigen::MatrixXcd& result) {
  const AxisPiece& piece = axis_.pieces()[index];
  const int end = piece.count(continuous) - 1;
  const bool wanted = index >= first_ && index <= last_;
  const bool is_tm = result.rows() > continuous_count_;
  const int hat = index - first_;
  const int v_start = piece.first[continuous] - axis_.pieces()[first_].first[continuous];
  const int b_start =
      piece.first[discontinuous] - axis_.pieces()[first_].first[discontinuous] + continuous_count_;

  diagonal_[index] += weights.mass * piece.mass(0, 0);
  diagonal_[index + 1] += weights.mass * piece.mass(end, end);
  off_diagonal_[index] = weights.mass * piece.mass(0, end);
  if (wanted) hat_fields_(v_start, hat) = hat_fields_(v_start + end, hat + 1) = 1;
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
    off_diagonal_[index] += weights.stiffness * kept * (from_start * from_end);
    if (!wanted) continue;
    const int v = v_start + i;
    const int b = b_start + i;
    if (i > 0) {
      result(v, v) = compliance;
      hat_fields_(v, hat) = -weights.stiffness * compliance * (rate * from_start);
      hat_fields_(v, hat + 1) = -weights.stiffness * compliance * (rate * from_end);
    }
    if (!is_tm) continue;
    const Complex b_per_v = weights.b_per_slope * rate;
    result(v, b) = result(b, v) = b_per_v * compliance;
    result(b, b) = b_per_v * b_per_v * compliance + 1.0 / weights.b_mass;
    hat_fields_(b, hat) = weights.b_per_slope * kept * from_start;
    hat_fields_(b, hat + 1) = weights.b_per_slope * kept * from_end;
  }
}

/// Adds hat_fields · Schur complement⁻¹ · hat_fieldsᵀ, by an LDLᵀ sweep that leaves the wanted hats to the
/// last.
void DepthResponse::add_hats(Eigen::MatrixXcd& result) {
  const auto inverse = [&](int hat) { return diagonal_[hat] == 0.0 ? 0 : 1.0 / diagonal_[hat]; };
  for (int i = 0; i < first_; ++i) diagonal_[i + 1] -= off_diagonal_[i] * off_diagonal_[i] * inverse(i);
  for (int i = off_diagonal_.size() - 1; i > last_; --i)
    diagonal_[i] -= off_diagonal_[i] * off_diagonal_[i] * inverse(i + 1);
  Eigen::MatrixXcd swept = hat_fields_.topRows(result.rows());
  Eigen::MatrixXcd scaled(swept.rows(), swept.cols());
  for (int i = first_; i <= last_ + 1; ++i) {
    scaled.col(i - first_) = inverse(i) * swept.col(i - first_);
    if (i > last_) break;
    swept.col(i - first_ + 1) -= off_diagonal_[i] * scaled.col(i - first_);
    diagonal_[i + 1] -= off_diagonal_[i] * off_diagonal_[i] * inverse(i);
  }
  multiply(scaled, swept.transpose(), result, 1);
}

}  // namespace foucault::plate
