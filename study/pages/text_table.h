#pragma once

#include <string>

#include "foucault/report/page.h"

namespace foucault::study {

/// A report's table for a terminal: its title, its headings and its rows, in columns.
std::string table_text(const report::Table& table);

}  // namespace foucault::study
