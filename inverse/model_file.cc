#include "foucault/inverse/model_file.h"

#include <algorithm>

#include "foucault/inverse/model_migration.h"
#include "foucault/support/error.h"
#include "foucault/support/hash.h"

// The record's numbers lie end to end in one dataset and its texts in another, each with an index. A dataset
// for each of the hundreds of small entries would make loading the slowest part of `infer`.
namespace foucault::inverse {
namespace {

using learning::Archive;
using learning::Record;

/// It shows a flipped bit that HDF5 itself would pass on as another weight.
std::string checksum(const std::vector<double>& values) {
  return fmt::format(
      "{:016x}", stable_hash({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)}));
}

template <class Value>
struct Packed {
  std::vector<std::string> names;
  std::vector<std::int64_t> shapes;  ///< The rows and columns of each entry.
  std::vector<Value> values;

  void add(const std::string& name, const Value* first, Index rows, Index columns) {
    names.push_back(name);
    shapes.insert(shapes.end(), {rows, columns});
    values.insert(values.end(), first, first + rows * columns);
  }

  void write(const hdf5::Group& group) const {
    group.write("names", names);
    group.write<std::int64_t>("shapes", shapes, {names.size(), 2});
    group.write("values", values);
  }

  static Packed read(const hdf5::Group& group) {
    return {group.read<std::string>("names"), group.read<std::int64_t>("shapes"),
            group.read<Value>("values")};
  }

  void for_each(const std::function<void(const std::string&, const Value*, Index, Index)>& take) const {
    if (shapes.size() != 2 * names.size()) throw InputError("its index is broken");
    Index first = 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Index rows = shapes[2 * i];
      const Index columns = shapes[2 * i + 1];
      if (std::min(rows, columns) < 0 || std::max(rows, columns) > 1'000'000'000 ||
          first + rows * columns > std::ssize(values))
        throw InputError("'{}' lies outside its values", names[i]);
      take(names[i], values.data() + first, rows, columns);
      first += rows * columns;
    }
  }
};

}  // namespace

void save_model(const std::filesystem::path& file, const Model& model) {
  Record record;
  const_cast<Model&>(model).exchange(Archive(record, Archive::Direction::save));  // saving changes nothing
  Packed<double> numbers;
  Packed<std::string> texts;
  for (const auto& [name, matrix] : record.numbers)
    numbers.add(name, matrix.data(), matrix.rows(), matrix.cols());
  for (const auto& [name, list] : record.texts) texts.add(name, list.data(), 1, std::ssize(list));
  hdf5::Writer writer(file, model_format);
  numbers.write(writer.root().create_group("numbers"));
  texts.write(writer.root().create_group("texts"));
  writer.root().set_attribute("checksum", checksum(numbers.values));
  writer.commit();
}

Model load_model(const std::filesystem::path& file) {
  const hdf5::Group root = hdf5::open(file, model_format);
  const auto numbers = Packed<double>::read(root.group("numbers"));
  const auto texts = Packed<std::string>::read(root.group("texts"));
  const bool is_intact = root.text_attribute("checksum") == checksum(numbers.values);
  try {
    if (!is_intact) throw InputError("its numbers do not match their checksum");
    Record record;
    numbers.for_each([&](const std::string& name, const double* first, Index rows, Index columns) {
      record.numbers[name] = Eigen::Map<const Matrix>(first, rows, columns);
    });
    texts.for_each([&](const std::string& name, const std::string* first, Index rows, Index columns) {
      record.texts[name].assign(first, first + rows * columns);
    });
    if (root.number_attribute("format_version") == 1) migrate_version_1(record);
    add_optional_effects(record);
    Model model;
    model.exchange(Archive(record, Archive::Direction::load));
    return model;
  } catch (const InputError& fault) {
    throw InputError("{}: the model is damaged: {}", file.string(), fault.what());
  }
}

}  // namespace foucault::inverse
