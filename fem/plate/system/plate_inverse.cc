#include "foucault/fem/plate/system/plate_inverse.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "foucault/fem/plate/system/depth_response.h"
#include "foucault/support/dense/products.h"

namespace foucault::plate {
namespace {

using MatrixMap = Eigen::Map<Eigen::MatrixXd>;
using ConstMatrixMap = Eigen::Map<const Eigen::MatrixXd>;

/// The block of the spectral Green's function between two components: a matrix over their factors in depth,
/// for each wave along and each wave across.
///
/// It is stored as real numbers with a column for each wave across, so that the sum over those is one product
/// by the BLAS. Within a column the waves along come first, so that the sum over them runs through memory.
class Kernel {
 public:
  Kernel(const SlotGrid& grid, Direction of_rows, Direction of_columns, Eigen::Index waves_along,
         Eigen::Index waves_across)
      : one(of_rows),
        other(of_columns),
        one_depths_(grid.used_range(down, space_of(one, down))),
        other_depths_(grid.used_range(down, space_of(other, down))),
        waves_along_(waves_along),
        values_(waves_along * parts * one_depths_.count * other_depths_.count, waves_across) {}

  /// Room for the blocks of all waves along, one a column.
  [[nodiscard]] Eigen::MatrixXcd blank_blocks() const {
    return Eigen::MatrixXcd(one_depths_.count * other_depths_.count, waves_along_);
  }

  void set_blocks(Eigen::Index wave_across, const Eigen::MatrixXcd& blocks) {
    const ConstMatrixMap real(reinterpret_cast<const double*>(blocks.data()), parts * blocks.rows(),
                              waves_along_);
    MatrixMap(values_.col(wave_across).data(), waves_along_, real.rows()) = real.transpose();
  }

  /// Its sums over the waves across, one for each column of weights.
  [[nodiscard]] Eigen::MatrixXd summed_across(const Eigen::MatrixXd& weights) const {
    return times(values_, weights);
  }

  /// Of one such sum, the entry between two functions in depth: over (wave along, real or imaginary).
  [[nodiscard]] auto spectrum(const Eigen::MatrixXd::ConstColXpr& sum, int one_depth, int other_depth) const {
    const Eigen::Index size = waves_along_ * parts;
    const ConstMatrixMap by_other(sum.data(), size * one_depths_.count, other_depths_.count);
    const ConstMatrixMap by_one(by_other.col(other_depth - other_depths_.first).data(), size,
                                one_depths_.count);
    return ConstMatrixMap(by_one.col(one_depth - one_depths_.first).data(), waves_along_, parts);
  }

  Direction one;
  Direction other;

 private:
  static constexpr Eigen::Index parts = 2;

  FunctionRange one_depths_;
  FunctionRange other_depths_;
  Eigen::Index waves_along_;
  Eigen::MatrixXd values_;
};

/// One for each pair of components; the others follow by symmetry.
std::vector<Kernel> kernels_of(const SlotGrid& grid, const Frequency& frequency,
                               const Eigen::VectorXd& alphas, const Eigen::VectorXd& betas) {
  enum Pair { along_along, along_across, across_across, along_down, across_down, down_down };
  constexpr std::array<std::array<Direction, 2>, 6> pairs{
      {{along, along}, {along, across}, {across, across}, {along, down}, {across, down}, {down, down}}};
  std::vector<Kernel> kernels;
  std::vector<Eigen::MatrixXcd> blocks;
  for (const auto& [one, other] : pairs)
    blocks.push_back(kernels.emplace_back(grid, one, other, alphas.size(), betas.size()).blank_blocks());

  const auto [first, last] = std::ranges::minmax(
      grid.layout().boxes, {}, [](const SlotLayout::Box& box) { return box.segments[down]; });
  DepthResponse response(grid, frequency, first.segments[down], last.segments[down]);
  const int lateral = grid.used_range(down, continuous).count;
  const int downward = grid.used_range(down, discontinuous).count;
  for (Eigen::Index j = 0; j < betas.size(); ++j) {
    for (Eigen::Index i = 0; i < alphas.size(); ++i) {
      // TE and TM refer to the wave's own direction, so they are turned onto the grid's axes.
      const double wavenumber = std::hypot(alphas[i], betas[j]);
      const double cosine = alphas[i] / wavenumber;
      const double sine = betas[j] / wavenumber;
      const Eigen::MatrixXcd& te = response.te(wavenumber);
      const Eigen::MatrixXcd& tm = response.tm(wavenumber);
      const auto tm_lateral = tm.topLeftCorner(lateral, lateral);
      const auto set = [&](Pair pair, const auto& block) {
        Eigen::Map<Eigen::MatrixXcd>(blocks[pair].col(i).data(), block.rows(), block.cols()) = block;
      };
      set(along_along, cosine * cosine * tm_lateral + sine * sine * te);
      set(along_across, cosine * sine * (tm_lateral - te));
      set(across_across, sine * sine * tm_lateral + cosine * cosine * te);
      set(along_down, cosine * tm.topRightCorner(lateral, downward));
      set(across_down, sine * tm.topRightCorner(lateral, downward));
      set(down_down, tm.bottomRightCorner(downward, downward));
    }
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) kernels[pair].set_blocks(j, blocks[pair]);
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

/// The sum over the waves along of two functions' coefficients times a spectrum.
Complex summed_along(const Eigen::MatrixXd::ConstColXpr& one, const Eigen::MatrixXd::ConstColXpr& other,
                     const ConstMatrixMap& spectrum) {
  double real = 0;
  double imaginary = 0;
#pragma omp simd reduction(+ : real, imaginary)
  for (Eigen::Index wave = 0; wave < spectrum.rows(); ++wave) {
    real += one[wave] * other[wave] * spectrum(wave, 0);
    imaginary += one[wave] * other[wave] * spectrum(wave, 1);
  }
  return {real, imaginary};
}

/// Sums a kernel over the waves across, for each pair of sheets, and then over the waves along.
void fill_block(const SlotGrid& grid, const Kernel& kernel, const AxisWaves& waves_along,
                const AxisWaves& waves_across, Eigen::MatrixXcd& inverse) {
  const Eigen::MatrixXd& one_along = waves_along.coefficients[space_of(kernel.one, along)];
  const Eigen::MatrixXd& other_along = waves_along.coefficients[space_of(kernel.other, along)];
  const Eigen::MatrixXd& one_across = waves_across.coefficients[space_of(kernel.one, across)];
  const Eigen::MatrixXd& other_across = waves_across.coefficients[space_of(kernel.other, across)];
  const bool is_on_diagonal = kernel.one == kernel.other;  // then its upper triangle is enough
  const std::vector<Sheet> other_sheets = sheets_of(grid, kernel.other);
  std::span<const Sheet> partners = other_sheets;

  for (const Sheet& sheet : sheets_of(grid, kernel.one)) {
    Eigen::MatrixXd weights(one_across.rows(), partners.size());
    for (std::size_t n = 0; n < partners.size(); ++n)
      weights.col(n) =
          one_across.col(sheet.across_function).cwiseProduct(other_across.col(partners[n].across_function));
    const Eigen::MatrixXd sums = kernel.summed_across(weights);
    for (std::size_t n = 0; n < partners.size(); ++n) {
      for (int column = partners[n].first; column < partners[n].end; ++column) {
        const Triple& other = grid.unknowns()[column].functions;
        const int end = is_on_diagonal ? std::min(sheet.end, column + 1) : sheet.end;
        for (int row = sheet.first; row < end; ++row) {
          const Triple& one = grid.unknowns()[row].functions;
          inverse(row, column) = inverse(column, row) =
              summed_along(one_along.col(one[along]), other_along.col(other[along]),
                           kernel.spectrum(sums.col(n), one[down], other[down]));
        }
      }
    }
    if (is_on_diagonal) partners = partners.subspan(1);
  }
}

}  // namespace

Eigen::MatrixXcd plate_inverse(const SlotGrid& grid, const Frequency& frequency) {
  const AxisWaves waves_along(grid.axis(along));
  const AxisWaves waves_across(grid.axis(across));
  Eigen::MatrixXcd inverse(grid.unknowns().size(), grid.unknowns().size());
  for (const Kernel& kernel : kernels_of(grid, frequency, waves_along.wavenumbers, waves_across.wavenumbers))
    fill_block(grid, kernel, waves_along, waves_across, inverse);
  return inverse;
}

}  // namespace foucault::plate
