#include "foucault/learning/transforms/scan_view.h"

#include "foucault/learning/core/learner_entry.h"
#include "foucault/support/error.h"
#include "foucault/support/numbers.h"

namespace foucault::learning {
namespace {

// The extra inputs are kept small beside a row of unit length, so that they do not rule its distances.
constexpr double extra_input_weight = 0.25;

/// Two rows: each series' sum of squares, and the part of it that is white noise. Fourth differences show
/// that part, if the series is long enough to be smooth.
Matrix signal_and_noise_power(const Matrix& scans, Index length) {
  Matrix power = Matrix::Zero(2, scans.cols() / length);
  for (Index s = 0; s < power.cols(); ++s) {
    power(0, s) = scans.middleCols(s * length, length).squaredNorm();
    if (length < 20) continue;
    const auto from = [&](Index first) { return scans.middleCols(s * length + first, length - 4); };
    power(1, s) = (from(0) + from(4) - 4 * (from(1) + from(3)) + 6 * from(2)).squaredNorm() / 70;
  }
  return power;
}

Matrix power_shares(const Matrix& scans, Index length) {
  Matrix power = Matrix::Zero(scans.rows(), length);
  for (Index first = 0; first < scans.cols(); first += length)
    power += scans.middleCols(first, length).cwiseAbs2();
  for (Index i = 0; i < power.rows(); ++i) power.row(i) /= power.row(i).sum() + 1e-6;
  return power;
}

}  // namespace

bool ScanView::fits_inputs() const {
  return options_.series > 0 && length() > 0 && options_.window >= whole_scan &&
         options_.window <= length() &&
         options_.series * length() + (options_.window == whole_scan ? 0 : 1) <= input_count();
}

std::string ScanView::recipe() const {
  return fmt::format("{} {} {} {} {}", kind(), options_.only_series, static_cast<int>(options_.baseline),
                     static_cast<int>(options_.scaling), options_.window);
}

void ScanView::fit(const Matrix& inputs, const Targets& /*targets*/) {
  if (!fits_inputs())
    throw InputError("{} inputs do not hold {} series of {} points with a window of {}", inputs.cols(),
                     options_.series, length(), options_.window);
  scales_ = Row::Ones(options_.series);
  const Matrix power = parallel_sum(block_count(inputs.rows()), [&](std::size_t block) {
    return signal_and_noise_power(levelled(row_block(inputs, block)), length());
  });
  const Index per_channel = options_.series_per_channel;
  const Index kept = options_.only_series < 0 ? per_channel : 1;
  const double rows_and_channels = static_cast<double>(inputs.rows()) * per_channel / options_.series;
  Row noise_shares = Row::Constant(options_.series, infinity);
  scales_.setConstant(infinity);
  for (Index start = std::max<Index>(options_.only_series, 0); start < options_.series;
       start += per_channel) {
    const double sum = power.row(0).segment(start, kept).sum();
    scales_.segment(start, kept).setConstant(sum > 0 ? std::sqrt(sum / rows_and_channels) : 1);
    noise_shares.segment(start, kept)
        .setConstant(sum > 0 ? power.row(1).segment(start, kept).sum() / sum : 1);
  }
  // A noisy channel at full weight would drown a clean one, so it gets only as much noise as that has.
  scales_.array() *= (noise_shares.array() / std::max(noise_shares.minCoeff(), 1e-4)).max(1.0).sqrt();
}

Matrix ScanView::levelled(const MatrixView& inputs) const {
  Row ramp = Eigen::Map<const Row>(options_.positions.data(), length());
  ramp.array() -= ramp.mean();
  ramp.normalize();
  Matrix scans = inputs.leftCols(options_.series * length());
  for (Index i = 0; i < scans.rows(); ++i)
    for (Index s = 0; s < options_.series; ++s) {
      auto series = scans.row(i).segment(s * length(), length());
      if (options_.baseline != Baseline::none) series.array() -= series.mean();
      if (options_.baseline == Baseline::drift) series -= series.dot(ramp) * ramp;
      series *= 1 / scales_[s];
    }
  return scans;
}

Matrix ScanView::windowed(const Matrix& scans, const MatrixView& inputs) const {
  const Index side = options_.window;
  const Index width = 2 * side + 1;
  const Eigen::Map<const Row> positions(options_.positions.data(), length());
  Matrix windows = Matrix::Zero(scans.rows(), options_.series * width + (side > 0 ? 2 : 0));
  for (Index i = 0; i < scans.rows(); ++i) {
    Index centre = 0;
    (positions.array() - inputs(i, inputs.cols() - 1)).abs().minCoeff(&centre);
    const Index cut_left = std::max<Index>(0, side - centre);
    const Index cut_right = std::max<Index>(0, centre + side + 1 - length());
    const Index kept = width - cut_left - cut_right;
    for (Index s = 0; s < options_.series; ++s)
      windows.row(i).segment(s * width + cut_left, kept) =
          scans.row(i).segment(s * length() + centre - side + cut_left, kept);
    // The last two inputs tell how much of the window lies beyond each end of the scan.
    if (side > 0)
      windows.row(i).tail(2) << extra_input_weight * cut_left / side, extra_input_weight * cut_right / side;
  }
  return windows;
}

Matrix ScanView::view(const MatrixView& inputs) const {
  Matrix rows = levelled(inputs);
  if (options_.scaling == Scaling::envelope) return power_shares(rows, length());
  if (options_.window != whole_scan) rows = windowed(rows, inputs);
  if (options_.scaling == Scaling::plain) return rows;
  const Index readings = rows.cols() - (options_.window > 0 ? 2 : 0);
  const bool keeps_size = options_.scaling == Scaling::shape_and_size;
  if (keeps_size) rows.conservativeResize(Eigen::NoChange, rows.cols() + 1);
  for (Index i = 0; i < rows.rows(); ++i) {
    const double size = rows.row(i).head(readings).norm() + 1e-2;  // the noise of a sound scan stays small
    rows.row(i).head(readings) /= size;
    if (keeps_size) rows(i, rows.cols() - 1) = extra_input_weight * std::log(size);
  }
  return rows;
}

Matrix ScanView::apply(const MatrixView& inputs) const {
  return map_row_blocks(inputs, view(inputs.topRows(0)).cols(),
                        [&](const MatrixView& block) { return view(block); });
}

void ScanView::exchange_state(const Archive& archive) {
  archive("positions", options_.positions);
  archive("baseline", options_.baseline);
  archive("scaling", options_.scaling);
  archive("window", options_.window);
  archive("scales", scales_);
  options_.series = scales_.size();
  archive.require(fits_inputs());
}

LearnerEntry ScanView::entry() {
  return {make_blank<ScanView>,
          {{"window", "Once x is located: keep the nearest position and so many on each side; -1 keeps all.",
            -1, 1000}}};
}

}  // namespace foucault::learning
