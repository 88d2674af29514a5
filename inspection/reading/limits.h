#pragma once

#include <cstddef>

/// The largest scenario that is read; docs/reference/scenario.md lists these.
namespace foucault::scenario_limit {

inline constexpr std::size_t file_bytes = std::size_t{16} << 20;
inline constexpr std::size_t nesting = 256;
inline constexpr std::size_t text_bytes = 1000;
inline constexpr std::size_t frequencies = 10'000;
inline constexpr std::size_t positions = 1'000'000;
inline constexpr std::size_t readings_per_case = 5'000'000;
inline constexpr std::size_t layers = 100;
inline constexpr std::size_t features = 100;
inline constexpr std::size_t coils = 128;
inline constexpr std::size_t cores = 256;
inline constexpr std::size_t channels = 1024;
inline constexpr std::size_t sensors = 256;
inline constexpr std::size_t case_tables = 100'000;
inline constexpr std::size_t cases = 10'000'000;
inline constexpr std::size_t defects_per_case = 100;
inline constexpr std::size_t vertices = 1000;
inline constexpr std::size_t curve_points = 10'000;
inline constexpr std::size_t highest_harmonic = 15;
inline constexpr std::size_t ranges_per_case = 200;

}  // namespace foucault::scenario_limit
