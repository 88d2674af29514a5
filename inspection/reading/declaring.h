#pragma once

#include "foucault/inspection/keys/keys.h"

// What the declarations of a scenario's keys have in common.

namespace foucault {

// Far outside any inspection, and near enough that no product of them overflows.
inline constexpr Bounds size_mm{0, 1e6, true};
inline constexpr Bounds distance_mm{0, 1e6};
inline constexpr Bounds place_mm{-1e6, 1e6};
inline constexpr Bounds conductivities{0, 1e12};
inline constexpr Bounds permeabilities{0, 1e7, true};

inline Key required(Key key) {
  key.required = true;
  return key;
}

inline Key at_most(std::size_t most, Key key) {
  key.most = most;
  return key;
}

inline Key of(Owner owner, Key key) {
  key.meaning.owner = owner;
  return key;
}

inline Key as(Role role, Key key) {
  key.meaning.role = role;
  return key;
}

inline Keys joined(Keys first, const Keys& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace foucault
