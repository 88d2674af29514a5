#pragma once

namespace foucault {

/// The bytes that one thread's solve may take: its share of the machine, and no more than `most`. By default
/// that is ten minutes' worth of factorising in 3D.
double memory_for_one_solve(double most = 6e9);

}  // namespace foucault
