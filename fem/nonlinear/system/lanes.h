#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <cstring>
#include <type_traits>
#include <vector>

// The instants of a period, or its harmonics, are problems on one mesh. Side by side in the lanes of a vector
// register, eight cost little more than one.
namespace foucault::nonlinear {

using FourLanes [[gnu::vector_size(32)]] = double;
using EightLanes [[gnu::vector_size(64)]] = double;
using LaneBuffer = std::vector<double, boost::alignment::aligned_allocator<double, sizeof(EightLanes)>>;

template <class Lanes>
inline constexpr int lanes_in = sizeof(Lanes) / sizeof(double);

/// Also of complex lanes, which lie as all real parts and then all imaginary ones.
template <class Lanes>
[[gnu::always_inline]] inline Lanes load(const double* from) {
  if constexpr (std::is_class_v<Lanes>) {
    using Part = decltype(Lanes::real);
    return {load<Part>(from), load<Part>(from + lanes_in<Part>)};
  } else {
    Lanes lanes;
    std::memcpy(&lanes, from, sizeof lanes);
    return lanes;
  }
}

template <class Lanes>
[[gnu::always_inline]] inline void store(double* to, const Lanes& lanes) {
  if constexpr (std::is_class_v<Lanes>) {
    store(to, lanes.real);
    store(to + lanes_in<Lanes> / 2, lanes.imaginary);
  } else {
    std::memcpy(to, &lanes, sizeof lanes);
  }
}

template <class Lanes>
[[gnu::always_inline]] inline void add_to(double* to, const Lanes& lanes) {
  store(to, load<Lanes>(to) + lanes);
}

}  // namespace foucault::nonlinear
