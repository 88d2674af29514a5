#include "foucault/fem/ranks.h"

#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <fstream>
#include <thread>
#include <vector>

#include "foucault/support/error.h"
#include "foucault/support/files.h"
#include "foucault/support/parallel.h"

namespace foucault {
namespace {

/// MPI_Barrier would spin, and take a core from the ranks that still work.
void sleep_until_all_arrive(MPI_Comm ranks) {
  MPI_Request arrival = MPI_REQUEST_NULL;
  MPI_Ibarrier(ranks, &arrival);
  for (int all_here = 0; MPI_Test(&arrival, &all_here, MPI_STATUS_IGNORE), all_here == 0;)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

std::pair<int, int> own_rank_and_count(MPI_Comm ranks) {
  std::pair<int, int> place;
  MPI_Comm_rank(ranks, &place.first);
  MPI_Comm_size(ranks, &place.second);
  return place;
}

/// The first of these variables that is set, as NAME=VALUE; else empty.
std::string first_variable(std::initializer_list<const char*> names) {
  for (const char* name : names)
    if (const char* value = std::getenv(name)) return fmt::format("{}={}", name, value);
  return "";
}

bool parent_has_variable(const std::string& variable) {
  std::ifstream environment(fmt::format("/proc/{}/environ", getppid()));
  for (std::string entry; std::getline(environment, entry, '\0');)
    if (entry == variable) return true;
  return false;
}

}  // namespace

Launch find_launch() {
  const std::string rank = first_variable({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"});
  const std::string count = first_variable({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
  if (rank.empty() || count.ends_with("=1")) return Launch::alone;
  // A launcher gives the rank to its child, and does not have it itself.
  return parent_has_variable(rank) ? Launch::script : Launch::direct;
}

MpiSession::MpiSession(std::uint64_t job) {
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
  std::vector<std::uint64_t> jobs(own_rank_and_count(MPI_COMM_WORLD).second);
  MPI_Allgather(&job, 1, MPI_UINT64_T, jobs.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);
  MPI_Comm team = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, static_cast<int>(std::ranges::find(jobs, job) - jobs.begin()), 0, &team);
  const auto [own, count] = own_rank_and_count(team);
  ranks_ = {static_cast<std::size_t>(own), static_cast<std::size_t>(count),
            [team] { sleep_until_all_arrive(team); }};
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &ranks_on_machine_);
  MPI_Comm_free(&machine);
}

MpiSession::~MpiSession() {
  if (std::uncaught_exceptions() > 0) return;
  sleep_until_all_arrive(MPI_COMM_WORLD);
  MPI_Finalize();
}

std::size_t MpiSession::own_cores() const {
  return std::clamp<std::size_t>(sysconf(_SC_NPROCESSORS_ONLN) / ranks_on_machine_, 1, thread_count());
}

JobTurn::JobTurn(const std::filesystem::path& output, std::uint64_t job)
    : lock_file_(output.parent_path() / fmt::format(".{}.{:016x}.lock", output.filename().string(), job)) {
  std::error_code absent;
  create_directories(absolute(output).parent_path(), absent);
  const auto written_before = last_write_time(output, absent);
  // It is opened anew each time, as its holder removes it.
  while (true) {
    descriptor_ = open(lock_file_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0) throw Error("{}: cannot write it: {}", output.string(), std::strerror(errno));
    if (take_lock(descriptor_)) break;
    close(descriptor_);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  is_done_ = last_write_time(output, absent) != written_before;
}

JobTurn::~JobTurn() {
  unlink(lock_file_.c_str());
  close(descriptor_);
}

}  // namespace foucault
