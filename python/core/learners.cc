#include "foucault/inspection/keys/toml_keys.h"
#include "foucault/inverse/array_learner.h"
#include "foucault/inverse/methods.h"
#include "foucault/python/core/parts.h"

namespace foucault::python {
namespace {

using inverse::ArrayLearner;
using learning::Archive;
using learning::Matrix;

Eigen::Map<const Matrix> matrix_in(const py::buffer_info& buffer) {
  if (buffer.ndim != 2) throw py::type_error("a matrix has two dimensions");
  return {values_in<double>(buffer).data(), buffer.shape[0], buffer.shape[1]};
}

NamedArray array_of(Matrix matrix) {
  const auto owner = std::make_shared<const Matrix>(std::move(matrix));
  return {.shape = {static_cast<std::size_t>(owner->rows()), static_cast<std::size_t>(owner->cols())},
          .values = std::span(owner->data(), owner->size()),
          .owner = owner};
}

/// `settings` is TOML, as in [study.settings]. There are classes, numbers or, for a transform, neither.
std::unique_ptr<ArrayLearner> fit_learner(Watcher& watcher, const std::string& method,
                                          const std::string& settings, bool tunes, std::uint64_t seed,
                                          const py::buffer& rows, std::vector<int> classes,
                                          const py::buffer& numbers, std::vector<int> groups) {
  const py::buffer_info inputs = rows.request(), wanted = numbers.request();
  const int class_count = classes.empty() ? 0 : std::ranges::max(classes) + 1;
  const learning::Targets targets{std::move(classes), class_count, matrix_in(wanted), std::move(groups)};
  const Eigen::Map<const Matrix> matrix = matrix_in(inputs);
  return watcher.run([&](const Progress&) {
    inverse::ArrayTraining plan{.method = method, .tunes = tunes, .seed = seed};
    read_toml(settings, "settings", keys_of(plan.settings), [] {});
    return std::make_unique<ArrayLearner>(inverse::train_on_arrays(matrix, targets, plan));
  });
}

NamedArray apply_learner(Watcher& watcher, const ArrayLearner& learner, const py::buffer& rows,
                         bool as_probabilities) {
  const py::buffer_info inputs = rows.request();
  const Eigen::Map<const Matrix> matrix = matrix_in(inputs);
  return watcher.run([&](const Progress&) {
    return array_of(as_probabilities ? learner.probabilities(matrix) : learner.outputs(matrix));
  });
}

using LearnerTexts = decltype(learning::Record::texts);

std::pair<std::map<std::string, NamedArray>, LearnerTexts> record_of(ArrayLearner& learner) {
  learning::Record record;
  learner.exchange(Archive(record, Archive::Direction::save));
  std::map<std::string, NamedArray> numbers;
  for (auto& [name, matrix] : record.numbers) numbers[name] = array_of(std::move(matrix));
  return {numbers, record.texts};
}

std::unique_ptr<ArrayLearner> learner_of(const std::map<std::string, py::buffer>& numbers,
                                         LearnerTexts texts) {
  learning::Record record{.texts = std::move(texts)};
  for (const auto& [name, buffer] : numbers) record.numbers[name] = matrix_in(buffer.request());
  auto learner = std::make_unique<ArrayLearner>();
  learner->exchange(Archive(record, Archive::Direction::load));
  return learner;
}

std::map<std::string, std::string> settings_of(const ArrayLearner& learner) {
  std::map<std::string, std::string> texts;
  for (const auto& [name, value] : learner.settings) texts[name] = inverse::setting_text(name, value);
  return texts;
}

}  // namespace

void define_learners(py::module_& module) {
  py::class_<ArrayLearner>(module, "Learner")
      .def(py::init(&learner_of))
      .def_readonly("method", &ArrayLearner::method)
      .def("settings", settings_of)
      .def("record", record_of);
  module.def("fit_learner", fit_learner);
  module.def("apply_learner", apply_learner);
}

}  // namespace foucault::python
