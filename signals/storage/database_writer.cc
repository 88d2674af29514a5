#include "foucault/signals/storage/database.h"
#include "foucault/signals/storage/layout.h"
#include "foucault/support/error.h"
#include "foucault/support/hash.h"

namespace foucault {
namespace {

/// xarray saves no groups, so all is in the file's own attributes. The groups repeat it, for h5py.
void write_groups(const hdf5::Group& root, const Signals& header) {
  const hdf5::Group probe = root.create_group("probe");
  for (const auto& [key, value] : header.probe) probe.set_attribute(key, value);
  const hdf5::Group history = root.create_group("history");
  for (std::size_t i = 0; i < header.history.size(); ++i)
    history.set_attribute(fmt::format("{:08}", i + 1), header.history[i]);
}

/// The scales of its dimensions must be there.
void create_dataset_for(const hdf5::Group& root, const NamedArray& array) {
  const hdf5::Dataset dataset =
      std::visit([&]<class Value>(
                     std::span<const Value>) { return root.create_dataset<Value>(array.name, array.shape); },
                 array.values);
  for (const auto& [name, text] : array.attributes) dataset.set_attribute(name, text);
  if (array.is_scale()) return;
  std::vector<hdf5::Dataset> scales;
  scales.reserve(array.dimensions.size());
  for (const std::string& dimension : array.dimensions) scales.push_back(root.dataset(dimension));
  dataset.attach_scales(scales);
}

void write_array(const hdf5::Group& root, const NamedArray& array, std::size_t first_row) {
  std::visit([&](auto values) { root.dataset(array.name).write_rows(first_row, values); }, array.values);
}

}  // namespace

double setup_mark(const Signals& header) {
  std::string text = header.scenario;
  for (const auto& [key, value] : header.probe) text += fmt::format("{} {}", key, value);
  return static_cast<double>(stable_hash(text) >> 16);  // exact in a double
}

DatabaseWriter::DatabaseWriter(const std::filesystem::path& file, const Signals& header,
                               const CaseInfo& columns, std::size_t case_count)
    : writer_(file, database_format),
      case_count_(case_count),
      columns_(columns),
      setup_mark_(setup_mark(header)) {
  const hdf5::Group& root = writer_.root();
  const NamedArrays fixed = header_arrays(header, columns);
  for (const auto& attribute : fixed.attributes)
    std::visit([&](const auto& value) { root.set_attribute(attribute.first, value); }, attribute.second);
  write_groups(root, header);
  for (const NamedArray& array : fixed.variables) {
    create_dataset_for(root, array);
    write_array(root, array, 0);
  }
  for (NamedArray& array : case_arrays(select_cases(header, {}), columns, setup_mark_)) {
    array.shape[0] = case_count;
    create_dataset_for(root, array);
  }
}

void DatabaseWriter::append(const Signals& block) {
  for (const NamedArray& array : case_arrays(block, columns_, setup_mark_))
    write_array(writer_.root(), array, written_);
  written_ += block.cases.size();
}

void DatabaseWriter::commit() {
  if (written_ != case_count_) throw Error("a database of {} cases was given {}", case_count_, written_);
  writer_.commit();
}

void write_database(const std::filesystem::path& file, const Signals& signals) {
  DatabaseWriter writer(file, signals, columns_of(signals), signals.cases.size());
  writer.append(signals);
  writer.commit();
}

}  // namespace foucault
