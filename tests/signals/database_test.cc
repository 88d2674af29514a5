#include "foucault/signals/storage/database.h"

#include <sys/resource.h>

#include <cmath>
#include <csignal>

#include "foucault/signals/storage/layout.h"
#include "foucault/support/random.h"
#include "harness.h"

namespace foucault::testing {
namespace {

Signals stored_raster(std::size_t cases) {
  Signals signals{.frequencies_hz = {1e3, 2e3},
                  .x_mm = {0, 0.1, 0, 0.1},
                  .z_mm = {-1, -1, 1, 1},
                  .channels = channels_called({"coil.Z", "gmr.Bx", "gmr.By"}),
                  .scenario = std::string(100000, '#'),
                  .probe = {{"probe.lift_off_mm", 0.3}},
                  .history = {"first", "then"}};
  Random random(1);
  for (std::size_t i = 0; i < cases; ++i) {
    signals.cases.push_back({"µ/" + std::to_string(i), "label", "", i % 2 == 1, {{"x_mm", random.normal()}}});
    if (i == 1) signals.cases.back().numbers["depth_mm"] = 2;
    for (std::size_t k = 0; k < signals.values_per_case(); ++k) {
      signals.base.emplace_back(random.normal(), random.normal());
      signals.delta.emplace_back(random.normal(), random.normal());
    }
  }
  return signals;
}

}  // namespace

TEST_CASE("a database gives back exactly what was stored, whole or in blocks") {
  const ScratchFolder folder;
  const Signals stored = stored_raster(5);
  write_database(folder / "a.h5", stored);
  const Signals read = read_database(folder / "a.h5");
  CHECK(read.cases == stored.cases);
  CHECK(read.base == stored.base);
  CHECK(read.delta == stored.delta);
  CHECK(read.frequencies_hz == stored.frequencies_hz);
  CHECK(read.x_mm == stored.x_mm);
  CHECK(read.z_mm == stored.z_mm);
  CHECK(read.channels == stored.channels);
  CHECK(read.scenario == stored.scenario);
  CHECK(read.probe == stored.probe);
  CHECK(read.history == stored.history);

  DatabaseWriter writer(folder / "b.h5", stored, columns_of(stored), 5);
  writer.append(select_cases(stored, {0, 1}));
  writer.append(select_cases(stored, {2, 3, 4}));
  CHECK(!exists(folder / "b.h5"));
  writer.commit();
  const Signals block = DatabaseReader(folder / "b.h5").read(1, 2);
  CHECK(block.cases == select_cases(stored, {1, 2}).cases);
  CHECK(block.delta == select_cases(stored, {1, 2}).delta);
}

TEST_CASE("a truncated, foreign or newer database is refused by name") {
  const ScratchFolder folder;
  const auto file = folder / "a.h5";
  const auto failure = [&] { return failure_of([&] { read_database(file); }); };
  CHECK(mentions(failure(), "No such file"));
  write_file(file, "case,x_mm\n");
  CHECK(mentions(failure(), "not HDF5"));
  hdf5::Writer(file, {"foucault model", 1}).commit();
  CHECK(mentions(failure(), "but a foucault model file"));
  hdf5::Writer(file, {database_format.name, 99}).commit();
  CHECK(mentions(failure(), "version 99"));
  hdf5::Writer(file, database_format).commit();
  CHECK(mentions(failure(), "it has no 'frequency_hz'"));
  write_database(file, stored_raster(5));
  resize_file(file, file_size(file) - 1);
  CHECK(mentions(failure(), "truncated"));
}

TEST_CASE("a database whose axes make no sense is refused") {
  const ScratchFolder folder;
  const auto failure_with = [&](const Signals& signals) {
    write_database(folder / "a.h5", signals);
    return failure_of([&] { read_database(folder / "a.h5"); });
  };
  CHECK(mentions(failure_with(stored_raster(0)), "no readings"));
  Signals signals = stored_raster(1);
  signals.x_mm[1] = not_a_number;
  CHECK(mentions(failure_with(signals), "must be finite"));
}

TEST_CASE("a disk that fills at any point harms no earlier database") {
  const ScratchFolder folder;
  const auto file = folder / "a.h5";
  const Signals large = stored_raster(300);
  write_database(file, large);
  const std::size_t needed = file_size(file);
  write_database(file, stored_raster(2));
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, SIG_IGN);
  for (std::size_t room = 1; room < needed; room += needed / 97) {
    const rlimit limit{room, before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
    const std::string message = failure_of([&] { write_database(file, large); });
    setrlimit(RLIMIT_FSIZE, &before);
    CHECK(mentions(message, "a.h5: cannot write it: File too large"));
  }
  CHECK(read_database(file).cases.size() == 2);
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

}  // namespace foucault::testing
