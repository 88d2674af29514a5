#pragma once

#include <span>
#include <vector>

#include "foucault/fem/section/problem.h"

namespace foucault::section {

/// A support that is given as a defect costs many times the groove beside it, and stays as it is while a fit
/// or a training set varies the groove. So it is solved as a feature, whose work the cases share.
///
/// Returns the problems with that body as their one feature, or none if they have no such body in common.
std::vector<Problem> with_large_body_as_feature(std::span<const Problem> problems);

}  // namespace foucault::section
