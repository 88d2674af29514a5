#include "harness.h"

#include <cstdlib>

namespace foucault::testing {

std::filesystem::path project_file(const std::string& relative) {
  return std::filesystem::path(FOUCAULT_SOURCE_DIR) / relative;
}

std::string failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& fault) {
    return fault.what();
  }
  FAIL("nothing was thrown");
  return {};
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "foucault-test-XXXXXX";
  REQUIRE(mkdtemp(pattern.data()) != nullptr);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code left_behind;
  std::filesystem::remove_all(path_, left_behind);
}

}  // namespace foucault::testing
