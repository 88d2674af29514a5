#pragma once

#include <string_view>

#include "foucault/hardware/formats/collector.h"

namespace foucault {

/// A kind of file to import. A new one is a file in this folder and an entry in import.cc.
struct ImportFormat {
  std::string_view name;
  /// Gets the start of the file, in lower case.
  bool (*recognises)(const Lines& start);
  void (*read)(Lines lines, ReadingCollector& collector);
};

ImportFormat keysight_4294a_format();
ImportFormat keysight_e4990a_format();
ImportFormat labview_format();
ImportFormat plain_table_format();
ImportFormat smart_format();
ImportFormat touchstone_format();
ImportFormat wayne_kerr_format();
ImportFormat zplot_format();

}  // namespace foucault
