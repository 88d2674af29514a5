#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif

#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>

/// Leaves a test case that cannot run here. ctest then shows its program as skipped, unless another case
/// fails. Catch2 has no SKIP before version 3, and that one still ends in success.
#define SKIP_TEST(reason) return static_cast<void>(std::puts("Skipped a test case: " reason))

namespace foucault::testing {

/// A file of the project, such as "tests/data/cases/lap-joint.csv".
std::filesystem::path project_file(const std::string& relative);

/// The message of the exception that `action` throws; the test fails if there is none.
std::string failure_of(const std::function<void()>& action);

inline bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// An empty folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace foucault::testing
