#pragma once

#include "foucault/python/binding.h"

namespace foucault::python {

/// Arrays on their way out to NumPy, and requests with the arrays that come in.
void define_arrays(py::module_& module);
void define_learners(py::module_& module);

}  // namespace foucault::python
