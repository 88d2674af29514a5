#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace foucault {

/// How long work talks to its caller; the library itself never prints. Calls come one at a time.
struct Progress {
  std::function<void(std::string_view stage, std::size_t done, std::size_t total)> advance =
      [](std::string_view, std::size_t, std::size_t) {};
  std::function<void(std::string_view message)> warn = [](std::string_view) {};
};

}  // namespace foucault
