#include "foucault/fem/section/system/frontal_factors.h"

#include <algorithm>
#include <boost/align/aligned_allocator.hpp>

#include "foucault/fem/section/system/product_sum.h"
#include "foucault/support/error.h"
#include "foucault/support/vector_clones.h"

namespace foucault::section {
namespace {

/// So many complex numbers fill the widest vector register. Lines are padded to a multiple of it.
constexpr int front_tile = 4;

Eigen::Index padded(Eigen::Index count) { return (count + front_tile - 1) / front_tile * front_tile; }

/// No tile of it straddles two cache lines.
using Tiles =
    std::vector<Complex, boost::alignment::aligned_allocator<Complex, front_tile * sizeof(Complex)>>;

/// Lines of complex numbers at equal distances.
struct Lines {
  const Complex* first;
  Eigen::Index stride;

  [[nodiscard]] const double* parts(Eigen::Index line, Eigen::Index place) const {
    return reinterpret_cast<const double*>(first + line * stride + place);
  }
};

using HalfTile [[gnu::vector_size(32)]] = double;
using WholeTile [[gnu::vector_size(64)]] = double;

/// A compiler would emulate a whole tile's vector far more slowly than it handles two halves.
bool has_widest_vectors() {
#if defined(__x86_64__) && !defined(__clang__)
  return __builtin_cpu_supports("x86-64-v4") != 0;
#else
  return false;
#endif
}

[[gnu::always_inline]] inline void add_times_j(const HalfTile& term, HalfTile& sum) {
  sum += __builtin_shufflevector(term, term, 1, 0, 3, 2) * HalfTile{-1, 1, -1, 1};
}

[[gnu::always_inline]] inline void add_times_j(const WholeTile& term, WholeTile& sum) {
  sum += __builtin_shufflevector(term, term, 1, 0, 3, 2, 5, 4, 7, 6) * WholeTile{-1, 1, -1, 1, -1, 1, -1, 1};
}

template <class Vector>
[[gnu::always_inline]] inline void scale_line(Complex scale, Complex* begin, const Complex* end) {
  for (Complex* place = begin; place < end; place += sizeof(Vector) / sizeof(Complex)) {
    Vector old;
    std::memcpy(&old, place, sizeof old);
    Vector scaled = old * scale.real();
    add_times_j(old * scale.imag(), scaled);
    std::memcpy(static_cast<void*>(place), &scaled, sizeof scaled);
  }
}

/// targets[t][i] -= Σ sources[k][i] · weights[k][t], over k below `depth`, for i from `begin` to `end`.
template <class Vector, int count>
[[gnu::always_inline]] inline void subtract_products(Complex* const* targets, Lines sources, Lines weights,
                                                     int depth, Eigen::Index begin, Eigen::Index end) {
  constexpr int per_vector = sizeof(Vector) / sizeof(Complex);
  constexpr int vectors = front_tile / per_vector;
  for (Eigen::Index i = begin; i < end && depth > 0; i += front_tile) {
    Vector by_real[count][vectors] = {};
    Vector by_imaginary[count][vectors] = {};
    for (int k = 0; k < depth; ++k) {
      for (int v = 0; v < vectors; ++v) {
        Vector source;
        std::memcpy(&source, sources.parts(k, i + per_vector * v), sizeof source);
        for (int t = 0; t < count; ++t) {
          by_real[t][v] += source * weights.parts(k, t)[0];
          by_imaginary[t][v] += source * weights.parts(k, t)[1];
        }
      }
    }
    for (int t = 0; t < count; ++t) {
      for (int v = 0; v < vectors; ++v) {
        void* const place = targets[t] + i + per_vector * v;
        Vector target;
        std::memcpy(&target, place, sizeof target);
        target -= by_real[t][v];
        add_times_j(-by_imaginary[t][v], target);
        std::memcpy(place, &target, sizeof target);
      }
    }
  }
}

/// std::sqrt guards against overflow, and takes five times as long.
[[gnu::always_inline]] inline Complex inverse_root(Complex number) {
  if (number.real() <= 0) {  // only where Re s < 0, or by rounding
    if (number == 0.0) throw Error("the finite-element matrix is singular");
    return 1.0 / std::sqrt(number);
  }
  const double size = std::sqrt(std::norm(number));
  const double sum = size + number.real();
  return Complex(sum, -number.imag()) * (std::sqrt(sum / 2) * (1 / (sum * size)));
}

/// Takes the pivots' lines out of all later ones. The lines are the front's own columns, which then become
/// its `panel`, or rows of right sides, `width` long. Those of the pivots lie at equal distances.
template <class Vector, bool is_factorising>
[[gnu::always_inline]] inline void eliminate(const Fronts::Front& front, const Complex* panel,
                                             Complex* const* lines, Eigen::Index width) {
  constexpr int at_once = sizeof(Vector) / sizeof(Complex);  // eight sums keep the multipliers busy
  const Eigen::Index stride = padded(front.size);
  for (int first = 0; first < front.size; first += at_once) {
    const Eigen::Index begin = is_factorising ? first / front_tile * front_tile : 0;
    subtract_products<Vector, at_once>(lines + first, {lines[0], width}, {panel + first, stride},
                                       std::min(first, front.pivots), begin, width);
    for (int i = first; i < first + at_once && first < front.pivots; ++i) {
      subtract_products<Vector, 1>(lines + i, {lines[first], width}, {panel + first * stride + i, stride},
                                   std::min(i, front.pivots) - first, begin, width);
      if (i >= front.pivots) continue;
      Complex* const line = lines[i];
      const Complex scale = is_factorising ? inverse_root(line[i]) : panel[i * stride + i];
      scale_line<Vector>(scale, line + begin, line + width);
      if (is_factorising) line[i] = scale;
    }
  }
}

FOUCAULT_VECTOR_CLONES void factorise_front(const Fronts::Front& front, Complex* const* columns) {
  if (has_widest_vectors()) return eliminate<WholeTile, true>(front, columns[0], columns, padded(front.size));
  eliminate<HalfTile, true>(front, columns[0], columns, padded(front.size));
}

FOUCAULT_VECTOR_CLONES void substitute_forward(const Fronts::Front& front, const Complex* panel,
                                               Complex* const* rows, Eigen::Index width) {
  if (has_widest_vectors()) return eliminate<WholeTile, false>(front, panel, rows, width);
  eliminate<HalfTile, false>(front, panel, rows, width);
}

FOUCAULT_VECTOR_CLONES void substitute_back(const Fronts::Front& front, const Complex* panel,
                                            const int* unknowns, Complex* vector) {
  for (int pivot = front.pivots; pivot-- > 0;) {
    const Complex* const column = panel + pivot * padded(front.size);
    // Two sums, as each term waits for the one before. The nearest rows were written last, and come last.
    ProductSum even;
    ProductSum odd;
    int i = front.size - 1;
    for (; i > pivot + 1; i -= 2) {
      even.add(column[i], vector[unknowns[i]]);
      odd.add(column[i - 1], vector[unknowns[i - 1]]);
    }
    if (i > pivot) even.add(column[i], vector[unknowns[i]]);
    vector[unknowns[pivot]] = (vector[unknowns[pivot]] - even.value() - odd.value()) * column[pivot];
  }
}

FOUCAULT_VECTOR_CLONES void clear_lower_tiles(Complex* square, Eigen::Index size) {
  for (Eigen::Index j = 0; j < size; j += front_tile)
    for (Eigen::Index i = j; i < size; i += front_tile)
      for (int t = 0; t < front_tile; ++t)
        std::memset(static_cast<void*>(square + (j + t) * size + i), 0, sizeof(WholeTile));
}

/// Sums the parts of one front after another, and keeps each front until its parent has taken the rest of it.
class FrontAssembly {
 public:
  FrontAssembly(const SymmetricMatrix& matrix, const Fronts& fronts)
      : matrix_(matrix), fronts_(fronts), values_(fronts.all().size()), place_of_(matrix.size()) {}

  /// The front's columns, of which the lower triangle counts.
  const std::vector<Complex*>& assemble(std::size_t number) {
    const Fronts::Front& front = fronts_.all()[number];
    start(padded(front.size), values_[number]);
    for (int place = 0; const int unknown : fronts_.unknowns(front)) place_of_[unknown] = place++;
    const int blocks = static_cast<int>(matrix_.blocks.size());
    for (int part = front.first_part; part != Fronts::none; part = fronts_.next_part(part)) {
      if (part < blocks) {
        const SymmetricMatrix::Block& block = matrix_.blocks[part];
        add(matrix_.unknowns_of(block), &matrix_.values[block.first_value], 0);
      } else {
        const Fronts::Front& child = fronts_.all()[part - blocks];
        Tiles& values = values_[part - blocks];
        if (child.pivots < child.size)
          add(fronts_.unknowns(child).subspan(child.pivots), &values[child.pivots * (padded(child.size) + 1)],
              padded(child.size));
        spare_.push_back(std::move(values));
      }
    }
    return columns_;
  }

 private:
  void start(Eigen::Index size, Tiles& values) {
    if (!spare_.empty()) {
      values = std::move(spare_.back());
      spare_.pop_back();
    }
    if (std::ssize(values) < size * size) values = Tiles(size * size);
    columns_.resize(size);
    for (Eigen::Index j = 0; j < size; ++j) columns_[j] = &values[j * size];
    clear_lower_tiles(values.data(), size);
  }

  /// A lower triangle whose columns are `stride` apart, or packed if that is 0.
  void add(std::span<const int> unknowns, const Complex* diagonal, Eigen::Index stride) {
    const Eigen::Index count = std::ssize(unknowns);
    places_.resize(count);
    int* const places = places_.data();
    for (Eigen::Index i = 0; i < count; ++i) places[i] = place_of_[unknowns[i]];
    for (Eigen::Index j = 0, start = 0; j<count; start += stride> 0 ? stride + 1 : count - j, ++j) {
      Complex* const column = columns_[places[j]];
      for (Eigen::Index i = j; i < count; ++i) column[places[i]] += diagonal[start + i - j];
    }
  }

  const SymmetricMatrix& matrix_;
  const Fronts& fronts_;
  std::vector<Tiles> values_;  // by front
  std::vector<Tiles> spare_;   // still in the processor's cache
  std::vector<Complex*> columns_;
  std::vector<int> place_of_;  // of each unknown in the present front
  std::vector<int> places_;
};

}  // namespace

FrontalFactors::FrontalFactors(const SymmetricMatrix& matrix) : fronts_(matrix) {
  for (const Fronts::Front& front : fronts_.all())
    panel_starts_.push_back(panel_starts_.back() + front.pivots * padded(front.size));
  panels_.resize(panel_starts_.back());
  FrontAssembly assembly(matrix, fronts_);
  for (std::size_t i = 0; i < fronts_.all().size(); ++i) {
    const std::vector<Complex*>& columns = assembly.assemble(i);
    factorise_front(fronts_.all()[i], columns.data());
    std::copy_n(columns[0], panel_starts_[i + 1] - panel_starts_[i], &panels_[panel_starts_[i]]);
  }
}

SparseRows FrontalFactors::first_half(const SparseRows& right_sides) const {
  const std::vector<Fronts::Front>& fronts = fronts_.all();
  std::vector<bool> is_reached(fronts.size());
  for (const int row : right_sides.rows)
    for (int next = fronts_.front_of(row); next != Fronts::none && !is_reached[next];
         next = fronts[next].parent)
      is_reached[next] = true;
  SparseRows half;
  std::vector<int> place(fronts_.unknown_count(), Fronts::none);
  for (std::size_t i = 0; i < fronts.size(); ++i) {
    for (const int row : fronts_.unknowns(fronts[i]).first(is_reached[i] ? fronts[i].pivots : 0)) {
      place[row] = static_cast<int>(half.rows.size());
      half.rows.push_back(row);
    }
  }

  const Eigen::Index columns = right_sides.values.cols();
  const Eigen::Index width = padded(columns);
  const Eigen::Index spare_row = std::ssize(half.rows);  // for the lines that pad a front
  Tiles tiles((spare_row + 1) * width);
  Complex* const values = tiles.data();
  for (Eigen::Index i = 0; i < right_sides.values.rows(); ++i)
    if (const int row = place[right_sides.rows[i]]; row != Fronts::none)
      Eigen::RowVectorXcd::Map(values + row * width, columns) = right_sides.values.row(i);
  std::vector<Complex*> rows;
  for (std::size_t i = 0; i < fronts.size(); ++i) {
    if (!is_reached[i]) continue;
    rows.clear();
    for (const int row : fronts_.unknowns(fronts[i])) rows.push_back(values + place[row] * width);
    rows.resize(padded(fronts[i].size), values + spare_row * width);
    substitute_forward(fronts[i], panel(i), rows.data(), width);
  }
  half.values = ComplexRows::Map(values, spare_row, width).leftCols(columns);
  return half;
}

Eigen::VectorXcd FrontalFactors::second_half(const Eigen::VectorXcd& half) const {
  Eigen::VectorXcd solution = half;
  for (std::size_t i = fronts_.all().size(); i-- > 0;)
    substitute_back(fronts_.all()[i], panel(i), fronts_.unknowns(fronts_.all()[i]).data(), solution.data());
  return solution;
}

void FrontalFactors::second_half(int front, ComplexRows& rows) const {
  const int size = fronts_.all()[front].size;
  const int pivots = fronts_.all()[front].pivots;
  const auto transposed = ComplexRows::Map(panel(front), pivots, padded(size));
  if (size > pivots)
    rows.topRows(pivots) -=
        times(transposed.middleCols(pivots, size - pivots), rows.bottomRows(size - pivots));
  for (int pivot = pivots; pivot-- > 0;) {
    for (int i = pivot + 1; i < pivots; ++i) rows.row(pivot) -= transposed(pivot, i) * rows.row(i);
    rows.row(pivot) *= transposed(pivot, pivot);
  }
}

}  // namespace foucault::section
