#pragma once

namespace foucault {

/// The bytes that one thread's 3D solve may take.
double memory_for_one_solve();

}  // namespace foucault
