#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "foucault/hardware/formats/column_roles.h"
#include "foucault/hardware/formats/formula.h"
#include "foucault/signals/tables/table.h"

namespace foucault {

/// A column that measures something of a phasor.
struct ValueColumn {
  std::size_t index;
  ColumnRole role;
  std::string heading;  ///< Quoted, for messages.
};

/// What a formula is tried on.
struct Evidence {
  const TableSample& sample;
  std::vector<double> omegas;  ///< For each of its rows.
};

struct FormulaChoice {
  ReadingFormula formula;
  Unit::Dimension dimension = Unit::Dimension::resistance;  ///< Or voltage, or flux density.
  bool assumes_series = false;  ///< Neither the headings nor another column told the circuit.
  std::vector<std::string> doubts;
  std::string contradiction;  ///< Why the table cannot be read so, if it cannot.
};

/// Finds what gives the phasor among the columns of one reading. Where there are more than a pair, they must
/// agree, and that tells whether R is a real part, a parallel resistance or a lock-in's magnitude.
std::optional<FormulaChoice> choose_formula(const std::vector<ValueColumn>& columns,
                                            const Evidence& evidence);

/// For columns that hold an inductance or a reactance and nothing else.
std::optional<FormulaChoice> choose_reactance_alone(const std::vector<ValueColumn>& columns,
                                                    const Evidence& evidence);

}  // namespace foucault
