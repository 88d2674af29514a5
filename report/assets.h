#pragma once

namespace foucault::report {

// Defined in a source that embed.cmake makes from assets/ and from Vega.
extern const char* const page_style;
extern const char* const page_script;

}  // namespace foucault::report
