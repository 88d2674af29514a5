#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/signals/signals.h"

namespace foucault {

/// Equal within 1e-5, which covers the six digits that analyzers print.
bool same_frequency(double a_hz, double b_hz);

/// For each wanted frequency, the nearest of `available` if that is the same.
std::vector<std::optional<std::size_t>> match_frequencies(const std::vector<double>& wanted,
                                                          const std::vector<double>& available);

/// Those of `frequencies` that lie between the lowest and the highest of `band`, or within 1 % of them: an
/// instrument may round the ends of a sweep. This and the two above serve for times too.
std::vector<double> frequencies_within(std::vector<double> frequencies, const std::vector<double>& band);

/// For each wanted channel, its place in `available`. An unnamed impedance on either side matches the
/// other side's only impedance.
std::vector<std::optional<std::size_t>> match_channels(const std::vector<ChannelInfo>& wanted,
                                                       const std::vector<ChannelInfo>& available);

/// Refuses signals at frequencies where `user` has times, and the reverse.
void require_axis(const Signals& signals, bool is_over_time, std::string_view user);

/// The readings at exactly these frequencies or times and these channels, in this order and under these
/// names; all else about a channel stays the signals' own. Dense traces are interpolated in time. A reading
/// that is missing is an InputError that names the file, what it has and what `user` (such as "the model")
/// needs.
Signals select_readings(const Signals& signals, const std::vector<double>& samples,
                        const std::vector<ChannelInfo>& channels, std::string_view user);

/// Likewise, at all frequencies or times.
Signals select_channels(const Signals& signals, const std::vector<ChannelInfo>& channels,
                        std::string_view user);

/// `select_readings` of those samples and channels that the signals have. It is an InputError if they
/// have none of the samples or none of the channels.
Signals select_shared_readings(const Signals& signals, const std::vector<double>& samples,
                               const std::vector<ChannelInfo>& channels, std::string_view user);

}  // namespace foucault
