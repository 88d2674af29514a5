#include "foucault/hardware/drivers/baud_rate.h"

#include <asm/termbits.h>
#include <sys/ioctl.h>

#include <cmath>

namespace foucault {

bool set_baud_rate(int descriptor, unsigned baud) {
  termios2 settings{};
  if (ioctl(descriptor, TCGETS2, &settings) != 0) return false;
  settings.c_cflag = (settings.c_cflag & ~(CBAUD | CIBAUD)) | BOTHER;
  settings.c_ispeed = settings.c_ospeed = baud;
  // An adapter takes the nearest rate that it can make, and a byte's ten bits allow a few percent.
  constexpr double most_mismatch = 0.03;
  return ioctl(descriptor, TCSETS2, &settings) == 0 &&
         std::abs(1.0 * baud_rate(descriptor) / baud - 1) < most_mismatch;
}

unsigned baud_rate(int descriptor) {
  termios2 settings{};
  return ioctl(descriptor, TCGETS2, &settings) == 0 ? settings.c_ospeed : 0;
}

}  // namespace foucault
