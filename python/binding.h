#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <atomic>
#include <mutex>
#include <tuple>

#include "foucault/jobs/jobs.h"
#include "foucault/support/stop.h"

// What the two extension modules share. Only _core registers these types with Python.
namespace foucault::python {

namespace py = pybind11;

/// Between work without the GIL and the Python thread that waits for it. The work never calls into Python: it
/// leaves its news here.
class Watcher {
 public:
  using Step = std::tuple<std::string, std::size_t, std::size_t>;

  /// Calls `work(progress)` without the GIL.
  template <class Work>
  auto run(const Work& work) {
    const py::gil_scoped_release released;
    const StopScope scope(&is_stopped_);
    return work(Progress{[this](std::string_view stage, std::size_t done, std::size_t total) {
                           stop_if_asked();
                           const std::scoped_lock lock(mutex_);
                           step_ = {std::string(stage), done, total};
                         },
                         [this](std::string_view message) {
                           const std::scoped_lock lock(mutex_);
                           warnings_.emplace_back(message);
                         }});
  }

  void stop() { is_stopped_ = true; }

  /// The latest step, if it is new, and the new warnings.
  std::pair<std::optional<Step>, std::vector<std::string>> take_news() {
    const std::scoped_lock lock(mutex_);
    return {std::exchange(step_, {}), std::exchange(warnings_, {})};
  }

 private:
  std::atomic<bool> is_stopped_ = false;
  std::mutex mutex_;
  std::optional<Step> step_;
  std::vector<std::string> warnings_;
};

/// A request, and the NumPy arrays that it borrows.
struct HeldRequest {
  jobs::Request request;
  std::vector<py::buffer_info> buffers;
};

/// Thrown in _core by a job that turns out to need the solver.
struct NeedsSolver {};

/// Each module defines this.
const jobs::LabSolver& linked_solver();

/// Calls `job(request)` without the GIL.
template <class Job>
auto run_job(Watcher& watcher, const HeldRequest& held, const Job& job) {
  return watcher.run([&](const Progress& progress) {
    jobs::Request request = held.request;
    request.progress = progress;
    request.solver = linked_solver;
    return job(request);
  });
}

inline void define_job(py::module_& module, const char* name, jobs::Findings (*job)(const jobs::Request&)) {
  module.def(name, [job](Watcher& watcher, const HeldRequest& held) { return run_job(watcher, held, job); });
}

inline void define_job(py::module_& module, const char* name, Signals (*job)(const jobs::Request&)) {
  module.def(name, [job](Watcher& watcher, const HeldRequest& held) {
    return run_job(watcher, held, [&](const jobs::Request& request) { return arrays_of(job(request)); });
  });
}

/// Those that take a scenario or signals are in both modules, so that signals never load the solver.
inline void define_lab_jobs(py::module_& module) {
  define_job(module, "compare", jobs::compare);
  define_job(module, "pod", jobs::pod);
  define_job(module, "report", jobs::draw_report);
}

/// The values of a buffer, which must outlive them. Python's side has made it contiguous.
template <class Value>
std::span<const Value> values_in(const py::buffer_info& buffer) {
  if (buffer.itemsize != sizeof(Value) || PyBuffer_IsContiguous(buffer.view(), 'C') == 0)
    throw py::type_error("an array is not contiguous, or not of the expected type");
  return {static_cast<const Value*>(buffer.ptr), static_cast<std::size_t>(buffer.size)};
}

/// Files may hold bytes that are not UTF-8.
inline py::str python_text(std::string_view text) {
  return py::reinterpret_steal<py::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

}  // namespace foucault::python
