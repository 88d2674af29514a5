#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "foucault/signals/signals.h"
#include "foucault/support/listed.h"

// The two-column descriptions that `check` and `info` print.
namespace foucault::cli {

void print_row(std::string_view heading, std::string_view text);

/// Such as "1 case" or "3 cases".
std::string counted(std::size_t count, std::string_view noun);

void print_axes(bool is_over_time, const std::vector<double>& samples, const std::vector<double>& x_mm,
                const std::vector<double>& z_mm, const std::vector<std::string>& channels);
/// With what each channel is.
void print_axes(const Signals& header);

}  // namespace foucault::cli
