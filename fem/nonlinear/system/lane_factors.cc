#include "foucault/fem/nonlinear/system/lane_factors.h"

#include "foucault/support/vector_clones.h"

namespace foucault::nonlinear {
namespace {

template <class Lanes>
struct ComplexLanes {
  Lanes real;
  Lanes imaginary;

  using Self = ComplexLanes;
  [[gnu::always_inline]] friend Self operator-(const Self& a, const Self& b) {
    return {a.real - b.real, a.imaginary - b.imaginary};
  }
  [[gnu::always_inline]] friend Self operator*(const Self& a, const Self& b) {
    return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
  }
  [[gnu::always_inline]] friend Self operator/(double a, const Self& b) {
    const Lanes scale = a / (b.real * b.real + b.imaginary * b.imaginary);
    return {scale * b.real, -scale * b.imaginary};
  }
};

/// Takes a run of earlier columns from the one that is being worked on.
template <class Number, int run>
[[gnu::always_inline]] inline void subtract_columns(const Pattern& pattern, const Pattern::Link* links,
                                                    const double* values, const double* pivots,
                                                    double* work) {
  constexpr std::ptrdiff_t step = lanes_in<Number>;
  const double* columns[run];
  Number weights[run];
  for (int k = 0; k < run; ++k) {
    columns[k] = values + links[k].entry * step;
    weights[k] = load<Number>(columns[k]) * load<Number>(pivots + links[k].column * step);
  }
  const int* const rows = &pattern.rows[links->entry];
  const int count = pattern.column_starts[links->column + 1] - links->entry;
  for (int i = 0; i < count; ++i) {
    double* const place = work + rows[i] * step;
    auto sum = load<Number>(place);
    for (int k = 0; k < run; ++k) sum = sum - load<Number>(columns[k] + i * step) * weights[k];
    store(place, sum);
  }
}

/// Column by column, from the columns to its left. The diagonal then holds 1/D.
template <class Number>
FOUCAULT_VECTOR_CLONES void factorise_lanes(const Pattern& pattern, double* __restrict values,
                                            double* __restrict work) {
  constexpr std::ptrdiff_t step = lanes_in<Number>;
  const int* const rows = pattern.rows.data();
  const int* const starts = pattern.column_starts.data();
  double* const pivots = work + pattern.size() * step;
  for (int column = 0; column < pattern.size(); ++column) {
    for (int entry = starts[column]; entry < starts[column + 1]; ++entry)
      store(work + rows[entry] * step, load<Number>(values + entry * step));
    for (int i = pattern.row_starts[column]; i < pattern.row_starts[column + 1]; i += pattern.links[i].run) {
      const Pattern::Link* const links = &pattern.links[i];
      static_assert(Pattern::longest_run == 4);
      if (links->run == 1)
        subtract_columns<Number, 1>(pattern, links, values, pivots, work);
      else if (links->run == 2)
        subtract_columns<Number, 2>(pattern, links, values, pivots, work);
      else if (links->run == 3)
        subtract_columns<Number, 3>(pattern, links, values, pivots, work);
      else
        subtract_columns<Number, 4>(pattern, links, values, pivots, work);
    }
    const auto pivot = load<Number>(work + column * step);
    const Number inverse = 1.0 / pivot;
    store(pivots + column * step, pivot);
    store(values + starts[column] * step, inverse);
    for (int entry = starts[column] + 1; entry < starts[column + 1]; ++entry)
      store(values + entry * step, load<Number>(work + rows[entry] * step) * inverse);
  }
}

template <class Number>
FOUCAULT_VECTOR_CLONES void substitute_lanes(const Pattern& pattern, const double* __restrict values,
                                             double* __restrict sides) {
  constexpr std::ptrdiff_t step = lanes_in<Number>;
  const int* const rows = pattern.rows.data();
  const int* const starts = pattern.column_starts.data();
  for (int column = 0; column < pattern.size(); ++column) {
    const auto known = load<Number>(sides + column * step);
    for (int entry = starts[column] + 1; entry < starts[column + 1]; ++entry) {
      double* const sum = sides + rows[entry] * step;
      store(sum, load<Number>(sum) - load<Number>(values + entry * step) * known);
    }
    store(sides + column * step, known * load<Number>(values + starts[column] * step));
  }
  for (int column = pattern.size(); column-- > 0;) {
    auto sum = load<Number>(sides + column * step);
    for (int entry = starts[column + 1]; --entry > starts[column];)
      sum = sum - load<Number>(values + entry * step) * load<Number>(sides + rows[entry] * step);
    store(sides + column * step, sum);
  }
}

template <class Number>
struct Kind {
  using Type = Number;
};

template <class Work>
void with_kind(int width, bool is_complex, const Work& work) {
  if (!is_complex) return width == 1 ? work(Kind<double>()) : work(Kind<EightLanes>());
  if (width == 1) return work(Kind<ComplexLanes<double>>());
  return width == 4 ? work(Kind<ComplexLanes<FourLanes>>()) : work(Kind<ComplexLanes<EightLanes>>());
}

}  // namespace

void LaneFactors::reserve(const Pattern& pattern, int count, bool is_complex) {
  pattern_ = &pattern;
  count_ = count;
  width_ = count % 8 == 0 ? 8 : count % 4 == 0 ? 4 : 1;
  is_complex_ = is_complex;
  const std::size_t parts = is_complex ? 2 : 1;
  const auto grow = [](LaneBuffer& buffer, std::size_t size) {
    if (buffer.size() >= size) return;
    if (buffer.capacity() < size) {
      buffer = LaneBuffer();
      buffer.reserve(size + size / 4);  // the next mesh is often a little larger
    }
    buffer.resize(size);
  };
  grow(values_, parts * count * (pattern.entries() + 1));
  grow(work_, parts * width_ * 2 * pattern.size());
}

void LaneFactors::set_real(const Pattern& pattern, std::span<const double> stiffness,
                           std::span<const double> mass, double rate, int count) {
  reserve(pattern, count, false);
  double* next = values_.data();
  for (int first = 0; first < count; first += width_) {
    for (int entry = 0; entry <= pattern.entries(); ++entry) {
      const double value = stiffness[entry] + rate * mass[entry];
      next = width_ == 1 ? std::fill_n(next, 1, value) : std::fill_n(next, 8, value);
    }
  }
}

void LaneFactors::set_complex(const Pattern& pattern, std::span<const double> stiffness,
                              std::span<const double> mass, std::span<const double> rates) {
  reserve(pattern, static_cast<int>(rates.size()), true);
  with_kind(width_, true, [&]<class Number>(Kind<Number>) {
    constexpr int width = (lanes_in<Number> + 1) / 2;
    double* __restrict next = values_.data();
    for (int first = 0; first < count_; first += width) {
      for (int entry = 0; entry <= pattern.entries(); ++entry, next += 2 * width) {
        for (int lane = 0; lane < width; ++lane) {
          next[lane] = stiffness[entry];
          next[width + lane] = rates[first + lane] * mass[entry];
        }
      }
    }
  });
}

void LaneFactors::factorise() {
  with_kind(width_, is_complex_, [&]<class Number>(Kind<Number>) {
    for (int first = 0; first < count_; first += width_)
      factorise_lanes<Number>(*pattern_, entries_from(is_complex_ ? 2 * first : first), work_.data());
  });
}

double LaneFactors::pivot(int row, int matrix) const {
  const std::ptrdiff_t entry = matrix / width_ * (pattern_->entries() + 1L) + pattern_->column_starts[row];
  const double* const inverse = &values_[entry * width_ * (is_complex_ ? 2 : 1) + matrix % width_];
  return 1 / (is_complex_ ? std::hypot(inverse[0], inverse[width_]) : inverse[0]);
}

void LaneFactors::solve(RealRows& sides) {
  const int parts = is_complex_ ? 2 : 1;
  with_kind(width_, is_complex_, [&]<class Number>(Kind<Number>) {
    constexpr int width = std::is_class_v<Number> ? lanes_in<Number> / 2 : lanes_in<Number>;
    for (int first = 0; first < count_; first += width) {
      const auto for_each_run = [&](const auto& copy) {
        for (int row = 0; row < pattern_->size(); ++row)
          for (int part = 0; part < parts; ++part)
            copy(&sides(row, part * count_ + first), &work_[(row * parts + part) * width]);
      };
      for_each_run([](const double* side, double* own) { std::memcpy(own, side, width * sizeof(double)); });
      substitute_lanes<Number>(*pattern_, entries_from(parts * first), work_.data());
      for_each_run([](double* side, const double* own) { std::memcpy(side, own, width * sizeof(double)); });
    }
  });
}

}  // namespace foucault::nonlinear
