#include "foucault/support/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <fstream>
#include <set>

#include "harness.h"

namespace foucault::testing {

TEST_CASE("an output that is never committed leaves the earlier file and nothing else") {
  const ScratchFolder folder;
  write_file(folder / "result.txt", "earlier");
  OutputFile(folder / "result.txt").append("half");
  CHECK(read_file(folder / "result.txt", 100) == "earlier");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("a writer removes the drafts that killed writers left of its file, and no others") {
  const ScratchFolder folder;
  for (const char* name : {".a.csv.1.draft", "..a.csv.1.draft.1.draft", ".a.csv.2.draft", ".b.csv.1.draft"})
    std::ofstream(folder / name) << "half";
  const int living_writer = open((folder / ".a.csv.2.draft").c_str(), O_WRONLY);
  REQUIRE(take_lock(living_writer));
  write_file(folder / "a.csv", "whole");
  close(living_writer);
  std::set<std::string> left;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
    left.insert(entry.path().filename());
  CHECK(left == std::set<std::string>{"a.csv", ".a.csv.2.draft", ".b.csv.1.draft"});
}

TEST_CASE("only another holder refuses a lock, and not a file that cannot be locked") {
  const ScratchFolder folder;
  const FolderLock first(folder / "study");
  CHECK(first.is_held());
  CHECK(!FolderLock(folder / "study").is_held());
  CHECK(take_lock(-1));
}

TEST_CASE("a private file stays private when it is replaced") {
  using std::filesystem::perms;
  const ScratchFolder folder;
  write_file(folder / "result.txt", "earlier");
  permissions(folder / "result.txt", perms::owner_read | perms::owner_write);
  write_file(folder / "result.txt", "later");
  CHECK(status(folder / "result.txt").permissions() == (perms::owner_read | perms::owner_write));
}

TEST_CASE("a file that is protected against writing is not replaced") {
  using std::filesystem::perms;
  const ScratchFolder folder;
  write_file(folder / "result.txt", "earlier");
  permissions(folder.path(), perms::all);
  permissions(folder / "result.txt", perms::owner_read);
  const uid_t user = geteuid();
  constexpr uid_t nobody = 65534;
  if (user == 0 && seteuid(nobody) != 0) SKIP_TEST("root may write anything");
  CHECK_THROWS(write_file(folder / "result.txt", "later"));
  REQUIRE(seteuid(user) == 0);
  CHECK(read_file(folder / "result.txt", 100) == "earlier");
}

TEST_CASE("a missing file, a folder and an oversized file are refused by name") {
  const ScratchFolder folder;
  write_file(folder / "large.txt", std::string(101, 'x'));
  CHECK(mentions(failure_of([&] { read_file(folder / "absent.txt", 100); }), "absent.txt: cannot read"));
  CHECK(mentions(failure_of([&] { read_file(folder.path(), 100); }), "directory"));
  CHECK(mentions(failure_of([&] { read_file(folder / "large.txt", 100); }), "over the limit"));
  CHECK(mentions(failure_of([&] { write_file(folder.path(), ""); }), "not an ordinary file"));
  CHECK(mentions(failure_of([&] { write_file(folder / "large.txt/a/b", ""); }), "Not a directory"));
}

}  // namespace foucault::testing
