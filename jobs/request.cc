#include "foucault/jobs/request.h"

#include "foucault/hardware/read.h"
#include "foucault/inverse/model_file.h"
#include "foucault/support/error.h"

namespace foucault::jobs {

template <class Kind>
const Kind* Request::held_as(const std::string& name, std::string_view wanted) const {
  const auto found = held.find(name);
  if (found == held.end()) return nullptr;
  if (const Kind* input = std::get_if<Kind>(&found->second)) return input;
  throw InputError("{}: {} belongs here", name, wanted);
}

bool Request::is_scenario(const std::string& name) const {
  return held.contains(name) ? std::holds_alternative<ScenarioText>(held.at(name)) : is_scenario_file(name);
}

bool Request::is_database(const std::string& name) const {
  return held.contains(name) ? std::holds_alternative<NamedArrays>(held.at(name)) : hdf5::is_hdf5(name);
}

Scenario Request::scenario(const std::string& name) const {
  const auto* text = held_as<ScenarioText>(name, "a scenario");
  return text != nullptr ? parse_scenario(text->toml, name, progress) : read_scenario(name, progress);
}

Signals Request::signals(const std::string& name, const ImportOptions& reading) const {
  if (!held.contains(name)) return import_file(name, reading, progress);
  const std::unique_ptr<DatabaseReader> reader = database(name);
  return reader ? import_signals(reader->read(0, reader->case_count()), reading)
                : import_text(lines(name), reading, progress);
}

LabelledFile Request::labelled(const std::string& name) const {
  return {.file = name,
          .read = [this](const std::filesystem::path& file, const ImportOptions& reading, const Progress&) {
            return signals(file.string(), reading);
          }};
}

std::unique_ptr<DatabaseReader> Request::database(const std::string& name) const {
  if (!is_database(name)) return nullptr;
  const auto* arrays = held_as<NamedArrays>(name, "a database");
  return arrays != nullptr ? std::make_unique<DatabaseReader>(*arrays, name)
                           : std::make_unique<DatabaseReader>(name);
}

Lines Request::lines(const std::string& name) const {
  const auto* table = held_as<MemoryTable>(name, "a table");
  return table != nullptr ? Lines(name, *table) : Lines(name);
}

std::shared_ptr<const inverse::Model> Request::model(const std::string& name) const {
  const auto* loaded = held_as<std::shared_ptr<const inverse::Model>>(name, "a model");
  return loaded != nullptr ? *loaded : std::make_shared<const inverse::Model>(inverse::load_model(name));
}

}  // namespace foucault::jobs
