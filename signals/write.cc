#include "foucault/signals/write.h"

#include "foucault/signals/storage/csv.h"
#include "foucault/signals/storage/database.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault {

SignalFormat output_format(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".csv") return SignalFormat::csv;
  if (extension == ".h5" || extension == ".hdf5") return SignalFormat::hdf5;
  throw InputError("{}: signals are written as .h5 or .csv; end the name with one of these", file.string());
}

void write_signals(const std::filesystem::path& file, const Signals& signals) {
  if (output_format(file) == SignalFormat::csv)
    write_signal_csv(file, signals);
  else
    write_database(file, signals);
}

}  // namespace foucault
