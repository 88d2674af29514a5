#pragma once

#include <string>

// Both are made from the declarations that the reader uses.
namespace foucault {

/// A JSON schema (draft 7), for editors.
std::string scenario_schema();
/// The page docs/reference/scenario-keys.md.
std::string scenario_reference();

}  // namespace foucault
