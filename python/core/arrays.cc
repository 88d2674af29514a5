#include <functional>
#include <numeric>

#include "foucault/python/core/parts.h"
#include "foucault/support/overloaded.h"

// Arrays cross by the buffer protocol, which every NumPy speaks, and are not copied.
namespace foucault::python {
namespace {

/// The buffer protocol's name of a type.
template <class Value>
constexpr const char* format_of = std::is_same_v<Value, Complex>  ? "Zd"
                                  : std::is_same_v<Value, double> ? "d"
                                  : std::is_same_v<Value, float>  ? "f"
                                                                  : "q";

/// Writable, as nothing else holds the values.
py::buffer_info buffer_of(const NamedArray& array) {
  const auto of_numbers = [&]<class Value>(std::span<const Value> values) {
    const std::vector<py::ssize_t> shape(array.shape.begin(), array.shape.end());
    return py::buffer_info(const_cast<Value*>(values.data()), sizeof(Value), format_of<Value>,
                           std::ssize(shape), shape, py::detail::c_strides(shape, sizeof(Value)));
  };
  const auto of_texts = [](std::span<const std::string>) {
    return py::buffer_info(static_cast<double*>(nullptr), 0);
  };
  return std::visit(Overloaded{of_numbers, of_texts}, array.values);
}

/// None if it holds numbers. Most columns repeat one word, which then is one object.
py::object texts_of(const NamedArray& array) {
  const auto* texts = std::get_if<std::span<const std::string>>(&array.values);
  if (texts == nullptr) return py::none();
  py::list list(texts->size());
  py::str last;
  for (std::size_t i = 0; i < texts->size(); ++i) {
    if (i == 0 || (*texts)[i] != (*texts)[i - 1]) last = python_text((*texts)[i]);
    list[i] = last;
  }
  return py::object(std::move(list));
}

py::dict attributes_of(const NamedArrays& arrays) {
  py::dict attributes;
  for (const auto& [name, value] : arrays.attributes)
    attributes[python_text(name)] =
        std::visit(Overloaded{[](double number) -> py::object { return py::float_(number); },
                              [](const std::string& text) -> py::object { return python_text(text); }},
                   value);
  return attributes;
}

/// A name, dimensions, a shape, and a flat list of texts or an array of doubles or of complex doubles.
using GivenArray = std::tuple<std::string, std::vector<std::string>, std::vector<std::size_t>, py::object>;

std::vector<NamedArray> borrowed(const std::vector<GivenArray>& given, HeldRequest& held) {
  std::vector<NamedArray> arrays;
  for (const auto& [name, dimensions, shape, values] : given) {
    NamedArray& array = arrays.emplace_back(NamedArray{name, dimensions, shape});
    if (py::isinstance<py::list>(values)) {
      array = owning_array(name, dimensions, shape, values.cast<std::vector<std::string>>());
    } else if (const auto& buffer = held.buffers.emplace_back(py::buffer(values).request());
               buffer.format == format_of<Complex>) {
      array.values = values_in<Complex>(buffer);
    } else {
      array.values = values_in<double>(buffer);
    }
    const std::size_t count = std::visit([](auto own) { return own.size(); }, array.values);
    if (dimensions.size() != shape.size() ||
        count != std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies()))
      throw InputError("'{}' does not have the shape of its dimensions", name);
  }
  return arrays;
}

}  // namespace

void define_arrays(py::module_& module) {
  py::class_<NamedArray>(module, "Array", py::buffer_protocol())
      .def_buffer(buffer_of)
      .def_readonly("name", &NamedArray::name)
      .def_readonly("dimensions", &NamedArray::dimensions)
      .def_readonly("attributes", &NamedArray::attributes)
      .def("texts", texts_of);
  py::class_<NamedArrays>(module, "Arrays")
      .def("variables", [](const NamedArrays& arrays) { return arrays.variables; })
      .def("attributes", attributes_of);
  module.def("is_database_variable", is_database_variable);

  py::class_<HeldRequest>(module, "Request")
      .def(py::init())
      .def("add_operand",
           [](HeldRequest& held, const std::string& name) { held.request.operands.push_back(name); })
      .def("add_option", [](HeldRequest& held, const std::string& name,
                            const std::vector<std::string>& values) { held.request.options[name] = values; })
      .def("hold_scenario",
           [](HeldRequest& held, const std::string& name, const std::string& toml) {
             held.request.held[name] = jobs::ScenarioText{toml};
           })
      .def("hold_signals",
           [](HeldRequest& held, const std::string& name, const std::vector<GivenArray>& variables,
              const decltype(NamedArrays::attributes)& attributes) {
             held.request.held[name] = NamedArrays{borrowed(variables, held), attributes};
           })
      .def("hold_table", [](HeldRequest& held, const std::string& name,
                            const std::vector<GivenArray>& columns, bool has_header) {
        held.request.held[name] = MemoryTable{borrowed(columns, held), has_header};
      });
}

}  // namespace foucault::python
