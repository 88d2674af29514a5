#include "foucault/jobs/solving/solving_jobs.h"
#include "foucault/python/binding.h"
#include "foucault/signals/storage/layout.h"
#include "foucault/study/forward_solver.h"
#include "foucault/study/training_stream.h"

namespace foucault::python {
namespace {

Signals simulated(const jobs::Request& request) {
  return jobs::lab_solver().simulate(jobs::scenario_to_solve(request), request.progress);
}

/// Calls `work(values)` without the GIL.
template <class Work>
auto at_values(Watcher& watcher, const py::buffer& points, const Work& work) {
  const py::buffer_info buffer = points.request();
  const std::span<const double> values = values_in<double>(buffer);
  return watcher.run([&](const Progress&) { return work(values); });
}

NamedArray flat_array(std::vector<Complex> values) { return scale_array("", std::move(values)); }

void define_forward_solver(py::module_& module) {
  using Part = ForwardSolver::Part;
  py::enum_<Part>(module, "Part")
      .value("base", Part::base)
      .value("delta", Part::delta)
      .value("whole", Part::whole);
  py::class_<ForwardSolver>(module, "ForwardSolver")
      .def("has_defects", &ForwardSolver::has_defects)
      .def("is_real", [](const ForwardSolver& solver) { return holds_pulses(solver.header()); })
      .def("header", [](const ForwardSolver& solver) { return header_arrays(solver.header(), {}); })
      .def("unknowns", [](const ForwardSolver& solver) {
        std::vector<std::tuple<std::string, double, double, double>> unknowns;
        for (const Range& range : solver.unknowns())
          unknowns.emplace_back(range.key, range.min, range.at(0.5), range.max);
        return unknowns;
      });
  module.def("forward_solver", [](Watcher& watcher, const HeldRequest& held) {
    return run_job(watcher, held, [](const jobs::Request& request) {
      return std::make_unique<ForwardSolver>(jobs::scenario_to_solve(request), request.text("case"));
    });
  });
  module.def("readings", [](Watcher& watcher, const ForwardSolver& solver, const py::buffer& points,
                            Part part) {
    return at_values(watcher, points, [&](auto values) { return flat_array(solver.readings(values, part)); });
  });
  module.def("tangents",
             [](Watcher& watcher, const ForwardSolver& solver, const py::buffer& points, Part part) {
               ForwardSolver::Tangents all =
                   at_values(watcher, points, [&](auto values) { return solver.tangents(values, part); });
               return std::pair(flat_array(std::move(all.readings)), flat_array(std::move(all.slopes)));
             });
  module.def("signals_at", [](Watcher& watcher, const ForwardSolver& solver, const py::buffer& points) {
    return at_values(watcher, points, [&](auto values) { return arrays_of(solver.signals(values)); });
  });
}

void define_stream(py::module_& module) {
  const py::class_<TrainingStream> stream_class(module, "TrainingStream");
  module.def("training_stream", [](Watcher& watcher, const HeldRequest& held) {
    return run_job(watcher, held, [](const jobs::Request& request) {
      const Scenario scenario = jobs::scenario_to_solve(request);
      const StreamOptions options{request.count("batch-size").value_or(StreamOptions().batch_size),
                                  request.count("seed").value_or(scenario.seed()),
                                  jobs::asked_effects(request, scenario)};
      return std::make_unique<TrainingStream>(scenario, options, request.progress);
    });
  });
  module.def("batch", [](Watcher& watcher, const TrainingStream& stream, std::size_t number) {
    return watcher.run([&](const Progress& progress) { return arrays_of(stream.batch(number, progress)); });
  });
}

}  // namespace

const jobs::LabSolver& linked_solver() { return jobs::lab_solver(); }

PYBIND11_MODULE(_solver, module) {
  define_job(module, "simulate", simulated);
  define_job(module, "invert", jobs::invert);
  define_job(module, "run", jobs::run_study);
  define_lab_jobs(module);
  define_forward_solver(module);
  define_stream(module);
}

}  // namespace foucault::python
