#pragma once

#include <optional>

#include "foucault/hardware/formats/import_options.h"
#include "foucault/signals/signals.h"
#include "foucault/signals/tables/lines.h"
#include "foucault/support/progress.h"

namespace foucault {

/// Reads a table of real traces over time, as an oscilloscope saves them: one column or one row a trace.
/// If it is another kind of table, there are none, and `lines` is left as it was.
std::optional<Signals> read_trace_table(Lines& lines, const ImportOptions& options, const Progress& progress);

}  // namespace foucault
