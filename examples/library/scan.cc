#include <foucault/fem/simulate.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const foucault::Signals signals = foucault::simulate(foucault::read_scenario(argv[1]));
  for (std::size_t i = 0; i < signals.x_mm.size(); ++i)  // the first case, frequency and channel
    std::cout << signals.x_mm[i] << ' ' << signals.delta[signals.index(0, 0, i, 0)] << '\n';
}
