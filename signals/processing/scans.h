#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "foucault/signals/signals.h"

namespace foucault {

/// The places, in a list of `count` positions, of those that share a coordinate. No coordinates means 0.
std::map<double, std::vector<std::size_t>> group_positions(const std::vector<double>& coordinates,
                                                           std::size_t count);

/// A case's deviations, or its whole readings, for each position of a scan.
std::vector<Complex> scan_values(const Signals& signals, std::size_t case_index, std::size_t frequency,
                                 std::size_t channel, bool is_change = true);
/// Likewise for each frequency.
std::vector<Complex> sweep_values(const Signals& signals, std::size_t case_index, std::size_t position,
                                  std::size_t channel, bool is_change = true);

/// One case that is the mean of all, each point over the cases that read it.
Signals mean_of_cases(const Signals& signals);

/// The cases of that name or, failing that, of that group or label. An InputError if there is none.
std::vector<std::size_t> find_cases(const Signals& signals, const std::string& name);

/// Refuses signals whose cases are not all repeats of one specimen. `purpose` is such as "a reference".
void require_one_specimen(const Signals& signals, const std::string& purpose);

/// The file's name without its folder, which would mean nothing where a history is read later.
std::string source_name(const Signals& signals);

}  // namespace foucault
