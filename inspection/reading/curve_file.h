#pragma once

#include <array>
#include <filesystem>

#include "foucault/inspection/keys/keys.h"
#include "foucault/signals/tables/heading.h"

namespace foucault {

struct CurveFile {
  std::array<Heading, 2> headings;  ///< Empty ones if the table has no header.
  std::vector<std::pair<double, double>> points;
};

/// Reads the table of two columns that the key at `path` names, relative to the scenario's own file.
/// A wider table serves if each of `symbols` starts one heading, and no other. A fault is a KeyError.
CurveFile read_curve_file(const Curve& curve, const std::string& path, const std::filesystem::path& scenario,
                          std::size_t most_points, std::array<std::string_view, 2> symbols = {});

}  // namespace foucault
