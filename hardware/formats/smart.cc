#include "foucault/hardware/formats/formats.h"

namespace foucault {

/// A plain table under two title rows, whose "Sweep Number" counts the repeats. Its header keeps its commas
/// where the computer's locale puts semicolons in the rows.
ImportFormat smart_format() {
  return {"a Solartron SMaRT export",
          [](const Lines& start) { return contains(start.peek().value_or(""), "exported smart"); },
          plain_table_format().read};
}

}  // namespace foucault
