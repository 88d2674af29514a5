#include "foucault/hardware/read.h"

#include "foucault/signals/csv.h"
#include "foucault/signals/database.h"

namespace foucault {

Signals read_signals(const std::filesystem::path& file, const Progress& progress) {
  if (hdf5::is_hdf5(file)) return read_database(file);
  return parse_signal_csv(Lines(file.string(), read_text(file)), progress);
}

}  // namespace foucault
