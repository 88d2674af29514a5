#pragma once

#include <span>
#include <string>
#include <string_view>

#include "foucault/inspection/keys/keys.h"

namespace foucault {

/// In S/m: annealed copper has 100 %IACS.
inline constexpr double per_cent_iacs = 0.58e6;

/// Nominal values at room temperature. Real stock differs by several per cent.
struct Alloy {
  std::string_view name;
  double conductivity = 0;
  double relative_permeability = 1;  ///< NaN for a magnetic metal that has no one value.
  std::string_view source;
};

std::span<const Alloy> all_alloys();

/// By its name in any letter case and punctuation, or by as many of its words as only one alloy has, such as
/// "6061-T6". Otherwise a KeyError at `path`.
const Alloy& alloy_named(std::string_view name, const std::string& path);

/// The keys, with `material` and `conductivity_iacs` as other ways to give their conductivity.
Keys with_material_keys(Keys keys);

}  // namespace foucault
