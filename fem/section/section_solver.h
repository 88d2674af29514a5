#pragma once

#include "foucault/fem/core/solver.h"

namespace foucault {

/// The solver of planar and tube problems, which are two-dimensional in their cross-section.
extern const Method section_method;

}  // namespace foucault
