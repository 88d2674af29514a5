#include "foucault/hardware/formats/column_map.h"
#include "foucault/hardware/originals.h"
#include "foucault/inverse/model_file.h"
#include "foucault/python/core/parts.h"
#include "foucault/support/heap.h"
#include "foucault/support/parallel.h"

namespace foucault::python {
namespace {

struct HeldModel {
  std::shared_ptr<const inverse::Model> model;
};

void raise_as(const char* kind, std::string_view message) {
  PyErr_SetObject(py::module_::import("foucault.errors").attr(kind).ptr(), python_text(message).ptr());
}

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's type
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const InputError& fault) {
    raise_as("InputError", fault.what());
  } catch (const Error& fault) {
    raise_as("Error", fault.what());
  } catch (const std::filesystem::filesystem_error& fault) {
    raise_as("Error", fault.what());
  } catch (const Stopped&) {
    PyErr_SetNone(PyExc_SystemExit);  // nobody waits for it, and so it ends a background thread quietly
  } catch (const NeedsSolver&) {
    raise_as("NeedsSolver", "");
  }
}

py::tuple news_of(Watcher& watcher) {
  const auto [step, warnings] = watcher.take_news();
  py::list texts;
  for (const std::string& warning : warnings) texts.append(python_text(warning));
  return py::make_tuple(step, texts);
}

py::object form_of(Watcher& watcher, const jobs::Findings& findings, const std::string& name) {
  const jobs::Findings::Form& form = name == "json"   ? findings.json
                                     : name == "html" ? findings.html
                                                      : findings.text;
  if (!form) return py::none();
  return python_text(watcher.run([&](const Progress&) { return form(); }));
}

void define_models(py::module_& module) {
  const py::class_<HeldModel> held_model(module, "Model");
  module.def("hold_model", [](HeldRequest& held, const std::string& name, const HeldModel& model) {
    held.request.held[name] = model.model;
  });
  module.def("train", [](Watcher& watcher, const HeldRequest& held) {
    jobs::Trained trained = run_job(watcher, held, jobs::train);
    return std::pair(HeldModel{trained.model}, std::move(trained.findings));
  });
  module.def("load_model", [](Watcher& watcher, const HeldRequest& held) {
    return HeldModel{run_job(
        watcher, held, [](const jobs::Request& request) { return request.model(request.operands.at(0)); })};
  });
  module.def("save_model", [](Watcher& watcher, const HeldRequest& held) {
    run_job(watcher, held, [](const jobs::Request& request) {
      protect_original(request.required("output"), Product::model, request.has("force"));
      inverse::save_model(request.required("output"), *request.model(request.operands.at(0)));
    });
  });
}

void define_jobs(py::module_& module) {
  define_job(module, "read", jobs::import_inputs);
  define_job(module, "channels", jobs::channels);
  define_job(module, "disturb", jobs::disturb);
  define_job(module, "infer", jobs::infer);
  define_job(module, "indications", jobs::find_indications);
  define_lab_jobs(module);
  module.def("write", [](Watcher& watcher, const HeldRequest& held) { run_job(watcher, held, jobs::write); });
  module.def("masks", [](Watcher& watcher, const HeldRequest& held) {
    return run_job(watcher, held, [](const jobs::Request& request) { return jobs::masks(request).arrays(); });
  });
  module.def("resolved", [](Watcher& watcher, const HeldRequest& held) {
    return run_job(watcher, held, [](const jobs::Request& request) {
      return request.scenario(request.operands.at(0)).resolved();
    });
  });
  module.def("write_page",
             [](Watcher& watcher, const std::string& file, const std::string& html, bool force) {
               watcher.run([&](const Progress&) {
                 protect_original(file, Product::page, force);
                 write_file(file, html);
               });
             });
}

}  // namespace

const jobs::LabSolver& linked_solver() { throw NeedsSolver(); }

PYBIND11_MODULE(_core, module) {
  keep_freed_memory();
  py::register_exception_translator(translate);
  module.attr("version") = FOUCAULT_VERSION;
  module.def("set_thread_count", set_thread_count);
  module.def("thread_count", thread_count);
  module.def("plain_channel", [](const std::string& name) {
    const ChannelInfo channel = channel_called(full_channel_name(name));
    return std::pair(channel.name, std::string(channel.symbol()));
  });
  py::class_<Watcher>(module, "Watcher")
      .def(py::init())
      .def("stop", &Watcher::stop)
      .def("take_news", news_of);
  py::class_<jobs::Findings>(module, "Findings").def_readonly("failure", &jobs::Findings::failure);
  module.def("form_of", form_of);
  define_arrays(module);
  define_models(module);
  define_jobs(module);
  define_learners(module);
}

}  // namespace foucault::python
