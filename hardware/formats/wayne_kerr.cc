#include "foucault/hardware/formats/formats.h"

namespace foucault {

/// A plain table that names no instrument. Only its ohm sign, the letter O, gives it away.
ImportFormat wayne_kerr_format() {
  return {"a Wayne Kerr 6500B export",
          [](const Lines& start) { return contains(start.peek().value_or(""), " (o)"); },
          plain_table_format().read};
}

}  // namespace foucault
