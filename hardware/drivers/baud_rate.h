#pragma once

namespace foucault {

/// Any rate, also one such as 250000 that termios has no name for. False if the port does not take it.
[[nodiscard]] bool set_baud_rate(int descriptor, unsigned baud);
/// 0 if it is no terminal.
unsigned baud_rate(int descriptor);

}  // namespace foucault
