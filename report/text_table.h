#pragma once

#include <string>

#include "foucault/report/page.h"

namespace foucault::report {

/// A report's table for a terminal: its title, its headings and its rows, in columns.
std::string table_text(const Table& table);

/// A paragraph for a terminal, in lines of at most 100 bytes.
std::string wrapped(std::string text);

}  // namespace foucault::report
