#pragma once

#include <optional>
#include <string>
#include <vector>

#include "foucault/hardware/formats/formula_choice.h"
#include "foucault/hardware/formats/table_columns.h"

namespace foucault {

/// The columns of one coil or sensor, at one frequency if the headings state it.
struct FoundChannel {
  ColumnRole::Source source;
  std::optional<FormulaChoice> whole;
  std::optional<FormulaChoice> change;
};

/// The readings that a table holds: under plain headings or, failing those, under an instrument's prefixes;
/// as phasors or, failing those, as a reactance alone. It is an InputError if there are none.
/// `frequencies_hz` are those of the sample's rows, for columns whose headings state none.
std::vector<FoundChannel> find_channels(const TableColumns& columns, const TableSample& sample,
                                        const std::vector<double>& frequencies_hz);

}  // namespace foucault
