#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace foucault {

/// A failure that is not the input's fault: a full disk, a silent instrument, a solve that misses its
/// tolerance. The command exits with 1.
class Error : public std::runtime_error {
 public:
  template <class... Values>
  explicit Error(fmt::format_string<Values...> text, Values&&... values)
      : std::runtime_error(fmt::format(text, std::forward<Values>(values)...)) {}
};

/// Input that the user must mend. The message reads "file:line: cause; remedy". The command exits with 2.
class InputError : public Error {
 public:
  using Error::Error;
};

}  // namespace foucault
