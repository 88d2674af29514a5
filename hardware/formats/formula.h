#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "foucault/hardware/formats/measures.h"

namespace foucault {

/// A table's row as its numbers were written, by column.
using NumberRow = std::span<const Complex>;

/// How a row gives one phasor: from a pair of columns, from a complex one, or from a reactance alone.
struct ReadingFormula {
  struct Term {
    std::size_t column;
    Measure measure;
    double scale;  ///< To SI, with its sign.
  };

  std::optional<Term> first;
  Term second;

  [[nodiscard]] bool is_reactance_alone() const { return !first && second.measure != Measure::phasor; }

  [[nodiscard]] Complex value(NumberRow row, double omega) const {
    const Complex last = second.scale * row[second.column];
    if (first)
      return phasor_from({first->measure, second.measure}, first->scale * row[first->column].real(),
                         last.real(), omega);
    if (second.measure == Measure::phasor) return last;
    const bool is_inductance =
        second.measure == Measure::inductance || second.measure == Measure::parallel_inductance;
    return {0, is_inductance ? omega * last.real() : last.real()};
  }

  template <class Test>
  [[nodiscard]] bool any_cell(NumberRow row, Test test) const {
    return test(row[second.column].real()) || (first && test(row[first->column].real()));
  }
};

}  // namespace foucault
