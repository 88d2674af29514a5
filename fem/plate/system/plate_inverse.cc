#include "foucault/fem/plate/system/plate_inverse.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "foucault/fem/plate/system/depth_response.h"
#include "foucault/support/dense/products.h"

namespace foucault::plate {
namespace {

constexpr std::array<std::array<int, 2>, 6> component_pairs{
    {{along, along}, {along, across}, {across, across}, {along, down}, {across, down}, {down, down}}};

/// For one pair of components: rows over (second's depth factor, first's, real or imaginary, wave along),
/// and a column for each wave across.
using Kernel = Eigen::MatrixXd;

/// Stores the answers to all waves along for one wave across, given as columns, in a kernel's column.
void store_column(const Eigen::MatrixXcd& answers, Eigen::Ref<Eigen::VectorXd> column) {
  const Eigen::Map<const Eigen::MatrixXd> parts(reinterpret_cast<const double*>(answers.data()),
                                                2 * answers.rows(), answers.cols());
  Eigen::Map<Eigen::MatrixXd>(column.data(), parts.cols(), parts.rows()) = parts.transpose();
}

std::array<Kernel, 6> kernels_of(const SlotGrid& grid, double frequency_hz, const Eigen::VectorXd& alphas,
                                 const Eigen::VectorXd& betas) {
  const auto [first, last] = std::ranges::minmax(
      grid.layout().boxes, {}, [](const SlotLayout::Box& box) { return box.segments[down]; });
  DepthResponse response(grid, frequency_hz, first.segments[down], last.segments[down]);
  std::array<Kernel, 6> kernels;
  std::array<Eigen::MatrixXcd, 6> answers;
  const auto count = [&](int component) { return grid.used_range(down, space_of(component, down))[1]; };
  for (std::size_t pair = 0; pair < 6; ++pair) {
    answers[pair].resize(count(component_pairs[pair][0]) * count(component_pairs[pair][1]), alphas.size());
    kernels[pair].resize(2 * answers[pair].size(), betas.size());
  }
  const int lateral = count(along);
  const int downward = count(down);
  for (Eigen::Index j = 0; j < betas.size(); ++j) {
    for (Eigen::Index i = 0; i < alphas.size(); ++i) {
      const double wavenumber = std::hypot(alphas[i], betas[j]);
      const double cosine = alphas[i] / wavenumber;
      const double sine = betas[j] / wavenumber;
      const Eigen::MatrixXcd& circling = response.circling(wavenumber);
      const Eigen::MatrixXcd& dipping = response.dipping(wavenumber);
      const auto level = dipping.topLeftCorner(lateral, lateral);
      const auto put = [&](int pair, const auto& block) {
        Eigen::Map<Eigen::MatrixXcd>(answers[pair].col(i).data(), block.rows(), block.cols()) = block;
      };
      put(0, cosine * cosine * level + sine * sine * circling);
      put(1, cosine * sine * (level - circling));
      put(2, sine * sine * level + cosine * cosine * circling);
      put(3, cosine * dipping.topRightCorner(lateral, downward));
      put(4, sine * dipping.topRightCorner(lateral, downward));
      put(5, dipping.bottomRightCorner(downward, downward));
    }
    for (std::size_t pair = 0; pair < 6; ++pair) store_column(answers[pair], kernels[pair].col(j));
  }
  return kernels;
}

/// The unknowns of one component that share their factor across: a run of the grid's list.
struct Sheet {
  int across_function;
  int first;
  int end;
};

std::vector<Sheet> sheets_of(const SlotGrid& grid, int component) {
  std::vector<Sheet> sheets;
  for (int i = 0; i < std::ssize(grid.unknowns()); ++i) {
    const Unknown& unknown = grid.unknowns()[i];
    if (unknown.component != component) continue;
    if (sheets.empty() || sheets.back().across_function != unknown.functions[across])
      sheets.push_back({unknown.functions[across], i, i});
    ++sheets.back().end;
  }
  return sheets;
}

/// Sums a kernel over the waves across, for each pair of sheets, and then over the waves along.
void add_pair(const SlotGrid& grid, const std::array<int, 2>& components, const Kernel& kernel,
              const AxisWaves& waves_along, const AxisWaves& waves_across, Eigen::MatrixXcd& inverse) {
  const auto [one, other] = components;
  const Eigen::MatrixXd& one_along = waves_along.coefficients[space_of(one, along)];
  const Eigen::MatrixXd& other_along = waves_along.coefficients[space_of(other, along)];
  const auto [one_top, one_depths] = grid.used_range(down, space_of(one, down));
  const int other_top = grid.used_range(down, space_of(other, down))[0];
  const Eigen::Index waves = one_along.rows();
  const std::vector<Sheet> other_sheets = sheets_of(grid, other);
  std::span<const Sheet> partners = other_sheets;

  for (const Sheet& sheet : sheets_of(grid, one)) {
    Eigen::MatrixXd products(kernel.cols(), partners.size());
    for (std::size_t n = 0; n < partners.size(); ++n)
      products.col(n) = waves_across.coefficients[space_of(one, across)]
                            .col(sheet.across_function)
                            .cwiseProduct(waves_across.coefficients[space_of(other, across)].col(
                                partners[n].across_function));
    const Eigen::MatrixXd summed = times(kernel, products);
    for (std::size_t n = 0; n < partners.size(); ++n) {
      for (int column = partners[n].first; column < partners[n].end; ++column) {
        const Triple& second = grid.unknowns()[column].functions;
        for (int row = sheet.first; row < (one == other ? std::min(sheet.end, column + 1) : sheet.end);
             ++row) {
          const Triple& first = grid.unknowns()[row].functions;
          const double* real =
              &summed(((second[down] - other_top) * one_depths + first[down] - one_top) * 2 * waves, n);
          const double* left = &one_along(0, first[along]);
          const double* right = &other_along(0, second[along]);
          double real_sum = 0;
          double imaginary_sum = 0;
#pragma omp simd reduction(+ : real_sum, imaginary_sum)
          for (Eigen::Index i = 0; i < waves; ++i) {
            real_sum += left[i] * right[i] * real[i];
            imaginary_sum += left[i] * right[i] * real[waves + i];
          }
          inverse(row, column) = inverse(column, row) = {real_sum, imaginary_sum};
        }
      }
    }
    if (one == other) partners = partners.subspan(1);
  }
}

}  // namespace

Eigen::MatrixXcd plate_inverse(const SlotGrid& grid, double frequency_hz) {
  const AxisWaves waves_along(grid.axis(along));
  const AxisWaves waves_across(grid.axis(across));
  const std::array<Kernel, 6> kernels =
      kernels_of(grid, frequency_hz, waves_along.wavenumbers, waves_across.wavenumbers);
  Eigen::MatrixXcd inverse(grid.unknowns().size(), grid.unknowns().size());
  for (std::size_t pair = 0; pair < 6; ++pair)
    add_pair(grid, component_pairs[pair], kernels[pair], waves_along, waves_across, inverse);
  return inverse;
}

}  // namespace foucault::plate
