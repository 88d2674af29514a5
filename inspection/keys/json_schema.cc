#include <cmath>
#include <nlohmann/json.hpp>

#include "foucault/inspection/keys/key_reference.h"
#include "foucault/inspection/reading/scenario_spec.h"

namespace foucault {
namespace {

using Schema = nlohmann::ordered_json;

Schema object_schema(const Keys& keys);

Schema number_schema(const Key& key, const char* type = "number") {
  Schema schema{{"type", Schema::array({type, "string"})}};  // text is an expression
  if (std::isfinite(key.bounds.low))
    schema[key.bounds.excludes_low ? "exclusiveMinimum" : "minimum"] = key.bounds.low;
  if (std::isfinite(key.bounds.high)) schema["maximum"] = key.bounds.high;
  return schema;
}

Schema word_schema(const Key& key) {
  Schema schema{{"type", "string"}};
  if (!key.choices.empty()) schema["enum"] = key.choices;
  return schema;
}

Schema list_schema(const Key& key, const Schema& item) {
  return {{"type", "array"}, {"items", item}, {"maxItems", key.most}};
}

/// One item, a list of them, or one of the named definitions.
Schema one_or_list(const Key& key, const Schema& item, const std::vector<std::string>& definitions = {}) {
  Schema forms = Schema::array({item, list_schema(key, item)});
  for (const std::string& name : definitions) forms.push_back({{"$ref", "#/definitions/" + name}});
  return {{"anyOf", forms}};
}

Schema quantity_schema(const Key& key) { return one_or_list(key, number_schema(key), {"range", "steps"}); }

Schema value_schema(const Key& key) {
  return std::visit(
      Overloaded{
          [&](bool*) {
            return Schema{{"type", "boolean"}};
          },
          [&](std::size_t*) { return number_schema(key, "integer"); },
          [&](double*) { return number_schema(key); },
          [&](std::optional<double>*) { return number_schema(key); },
          [&](std::string*) { return word_schema(key); },
          [&](std::vector<std::size_t>*) { return one_or_list(key, number_schema(key, "integer")); },
          [&](std::vector<double>*) { return one_or_list(key, number_schema(key)); },
          [&](std::vector<std::string>*) { return one_or_list(key, word_schema(key)); },
          [&](Steps*) { return one_or_list(key, number_schema(key), {"steps"}); },
          [&](Quantity*) { return quantity_schema(key); },
          [&](Vertices*) {
            return list_schema(
                key, {{"type", "array"}, {"items", quantity_schema(key)}, {"minItems", 2}, {"maxItems", 2}});
          },
          [&](Curve*) {
            const Schema pair{
                {"type", "array"}, {"items", number_schema(key)}, {"minItems", 2}, {"maxItems", 2}};
            return Schema{{"anyOf", Schema::array({list_schema(key, pair), word_schema(key)})}};
          },
          [&](WeightedNames*) {
            Schema schema = one_or_list(key, word_schema(key));
            schema["anyOf"].push_back({{"type", "object"}});
            return schema;
          },
          [&](Parameters*) {
            return Schema{{"type", "object"}, {"additionalProperties", quantity_schema(key)}};
          },
          [&](const Shorthand&) { return word_schema(key); },
          [&](const Table& nested) { return object_schema(nested.keys()); },
          [&](const TableList& list) { return list_schema(key, object_schema(list.keys(0))); },
      },
      key.target);
}

Schema object_schema(const Keys& keys) {
  Schema schema{{"type", "object"}, {"additionalProperties", false}};
  for (const Key& key : keys) {
    Schema& property = schema["properties"][std::string(key.name)];
    property["description"] = key.help;
    property.update(value_schema(key));
    if (key.required && key.meaning.role == Role::conductivity)
      for (const std::string_view name : {key.name, {"conductivity_iacs"}, {"material"}})
        schema["anyOf"].push_back({{"required", Schema::array({name})}});
    else if (key.required)
      schema["required"].push_back(key.name);
  }
  return schema;
}

}  // namespace

std::string scenario_schema() {
  ScenarioSpec scenario;
  Quantity range;
  StepRule steps;
  Schema schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "foucault scenario"}};
  schema.update(object_schema(keys_of(scenario)));
  schema["definitions"] = {{"range", object_schema(keys_of(range))},
                           {"steps", object_schema(keys_of(steps))}};
  return schema.dump(1) + '\n';
}

}  // namespace foucault
