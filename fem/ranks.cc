#include "foucault/fem/ranks.h"

#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <thread>

#include "foucault/support/parallel.h"

namespace foucault {
namespace {

/// MPI_Barrier would spin, and take a core from the ranks that still work.
void sleep_until_all_arrive() {
  MPI_Request arrival = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &arrival);
  for (int all_here = 0; MPI_Test(&arrival, &all_here, MPI_STATUS_IGNORE), all_here == 0;)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

}  // namespace

MpiSession::MpiSession() {
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  is_started_ = is_set("OMPI_COMM_WORLD_SIZE") || is_set("PMIX_RANK") || is_set("PMI_SIZE");
  if (!is_started_) return;
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
  int own = 0;
  int count = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &own);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  ranks_ = {static_cast<std::size_t>(own), static_cast<std::size_t>(count), sleep_until_all_arrive};
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &ranks_on_machine_);
  MPI_Comm_free(&machine);
}

MpiSession::~MpiSession() {
  if (is_started_ && std::uncaught_exceptions() == 0) MPI_Finalize();
}

std::size_t MpiSession::own_cores() const {
  return std::clamp<std::size_t>(sysconf(_SC_NPROCESSORS_ONLN) / ranks_on_machine_, 1, thread_count());
}

}  // namespace foucault
