#include "foucault/signals/storage/database.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "foucault/support/error.h"

namespace foucault {
namespace {

Signals read_database_header(const hdf5::Group& root) {
  Signals header{.frequencies_hz = root.read<double>("frequency_hz"),
                 .x_mm = root.read<double>("x_mm"),
                 .channels = channels_called(root.read<std::string>("channel")),
                 .scenario = root.text_attribute("scenario")};
  if (root.has("z_mm")) header.z_mm = root.read<double>("z_mm");
  const hdf5::Group probe = root.group("probe");
  for (const std::string& key : probe.attribute_names()) header.probe[key] = probe.number_attribute(key);
  const hdf5::Group history = root.group("history");
  for (const std::string& step : history.attribute_names())
    header.history.push_back(history.text_attribute(step));
  return header;
}

bool are_finite(const std::vector<double>& axis) {
  return std::ranges::all_of(axis, [](double value) { return std::isfinite(value); });
}

void write_provenance(const hdf5::Group& root, const Signals& header) {
  root.set_attribute("origin", std::string(origin_word(header)));
  root.set_attribute("scenario", header.scenario);
  const hdf5::Group probe = root.create_group("probe");
  for (const auto& [key, value] : header.probe) probe.set_attribute(key, value);
  const hdf5::Group history = root.create_group("history");
  for (std::size_t i = 0; i < header.history.size(); ++i)
    history.set_attribute(fmt::format("{:08}", i + 1), header.history[i]);
}

template <class Value, class Member>
std::vector<Value> column_of_cases(const std::vector<CaseInfo>& cases, Member member) {
  std::vector<Value> column(cases.size());
  std::ranges::transform(cases, column.begin(), member);
  return column;
}

}  // namespace

DatabaseReader::DatabaseReader(const std::filesystem::path& file)
    : root_(hdf5::open(file, database_format)), header_(read_database_header(root_)) {
  header_.source = file.string();
  const std::string origin = root_.text_attribute("origin");
  migration_.emplace(header_, origin == "simulated"  ? Origin::simulated
                              : origin == "measured" ? Origin::measured
                                                     : Origin::unknown);
  const hdf5::Shape cases = root_.dataset("case").shape();
  case_count_ = cases.empty() ? 0 : cases[0];
  const auto expect = [&](const std::string& name, const hdf5::Shape& shape) {
    if (root_.dataset(name).shape() != shape)
      throw InputError("{}: the shape of '{}' does not match the file's axes; the file is damaged",
                       header_.source, name);
  };
  for (const char* name : {"case", "label", "group", "is_test"}) expect(name, {case_count_});
  for (const char* name : {"base", "delta"})
    expect(name, {case_count_, header_.frequencies_hz.size(), header_.x_mm.size(), header_.channels.size()});
  if (root_.has("z_mm")) expect("z_mm", {header_.x_mm.size()});
  if (case_count_ == 0 || header_.values_per_case() == 0)
    throw InputError("{}: there are no readings in it", header_.source);
  if (!are_finite(header_.x_mm) || !are_finite(header_.z_mm) || !are_finite(header_.frequencies_hz) ||
      std::ranges::min(header_.frequencies_hz) <= 0)
    throw InputError("{}: its positions must be finite, and its frequencies above 0", header_.source);
  if (!root_.has("parameter")) return;
  number_keys_ = root_.read<std::string>("parameter");
  expect("parameters", {case_count_, number_keys_.size()});
}

std::vector<CaseInfo> DatabaseReader::read_stored_cases(std::size_t first, std::size_t count) const {
  auto names = root_.dataset("case").read_rows<std::string>(first, count);
  auto labels = root_.dataset("label").read_rows<std::string>(first, count);
  auto groups = root_.dataset("group").read_rows<std::string>(first, count);
  const auto is_test = root_.dataset("is_test").read_rows<std::int64_t>(first, count);
  std::vector<double> numbers;
  if (!number_keys_.empty()) numbers = root_.dataset("parameters").read_rows<double>(first, count);
  std::vector<CaseInfo> cases(count);
  for (std::size_t i = 0; i < count; ++i) {
    cases[i] = {std::move(names[i]), std::move(labels[i]), std::move(groups[i]), is_test[i] != 0};
    for (std::size_t k = 0; k < number_keys_.size(); ++k)
      if (const double value = numbers[i * number_keys_.size() + k]; !std::isnan(value))
        cases[i].numbers.emplace(number_keys_[k], value);
  }
  return cases;
}

std::vector<CaseInfo> DatabaseReader::read_cases(std::size_t first, std::size_t count) const {
  std::vector<CaseInfo> cases = read_stored_cases(first, count);
  for (CaseInfo& info : cases)
    if (migration_) migration_->migrate(info);
  return cases;
}

Signals DatabaseReader::read(std::size_t first, std::size_t count) const {
  Signals block = header_;
  block.base = root_.dataset("base").read_rows<Complex>(first, count);
  block.delta = root_.dataset("delta").read_rows<Complex>(first, count);
  block.cases = read_stored_cases(first, count);
  if (migration_) migration_->migrate(block);
  return block;
}

DatabaseWriter::DatabaseWriter(const std::filesystem::path& file, const Signals& header,
                               std::size_t case_count, std::vector<std::string> number_keys)
    : writer_(file, database_format), case_count_(case_count), number_keys_(std::move(number_keys)) {
  const hdf5::Group& root = writer_.root();
  write_provenance(root, header);
  const hdf5::Dataset cases = root.create_dataset<std::string>("case", {case_count});
  const hdf5::Dataset frequency = root.write("frequency", header.frequencies_hz);
  const hdf5::Dataset position = root.write("position", header.x_mm);
  frequency.set_attribute("units", std::string("Hz"));
  position.set_attribute("units", std::string("mm"));
  const hdf5::Dataset channel = root.write("channel", names_of(header.channels));
  root.write("frequency_hz", header.frequencies_hz).attach_scales({frequency});
  root.write("x_mm", header.x_mm).attach_scales({position});
  if (!header.z_mm.empty()) root.write("z_mm", header.z_mm).attach_scales({position});
  root.create_dataset<std::string>("label", {case_count}).attach_scales({cases});
  root.create_dataset<std::string>("group", {case_count}).attach_scales({cases});
  root.create_dataset<std::int64_t>("is_test", {case_count}).attach_scales({cases});
  if (!number_keys_.empty())
    root.create_dataset<double>("parameters", {case_count, number_keys_.size()})
        .attach_scales({cases, root.write("parameter", number_keys_)});
  for (const char* name : {"base", "delta"}) {
    const hdf5::Dataset readings = root.create_dataset<Complex>(
        name, {case_count, header.frequencies_hz.size(), header.x_mm.size(), header.channels.size()});
    readings.attach_scales({cases, frequency, position, channel});
    // The netCDF convention by which xarray keeps these with the readings.
    readings.set_attribute("coordinates",
                           std::string("label frequency_hz x_mm") + (header.z_mm.empty() ? "" : " z_mm"));
  }
}

void DatabaseWriter::append(const Signals& block) {
  const hdf5::Group& root = writer_.root();
  const auto write_column = [&]<class Value>(const char* name, const std::vector<Value>& values) {
    root.dataset(name).write_rows<Value>(written_, values);
  };
  write_column("case", column_of_cases<std::string>(block.cases, &CaseInfo::name));
  write_column("label", column_of_cases<std::string>(block.cases, &CaseInfo::label));
  write_column("group", column_of_cases<std::string>(block.cases, &CaseInfo::group));
  write_column("is_test", column_of_cases<std::int64_t>(block.cases, &CaseInfo::is_test));
  std::vector<double> numbers;
  for (const CaseInfo& info : block.cases)
    for (const std::string& key : number_keys_) {
      const auto found = info.numbers.find(key);
      numbers.push_back(found == info.numbers.end() ? not_a_number : found->second);
    }
  if (!numbers.empty()) write_column("parameters", numbers);
  write_column("base", block.base);
  write_column("delta", block.delta);
  written_ += block.cases.size();
}

void DatabaseWriter::commit() {
  if (written_ != case_count_) throw Error("a database of {} cases was given {}", case_count_, written_);
  writer_.commit();
}

Signals read_database(const std::filesystem::path& file) {
  const DatabaseReader reader(file);
  return reader.read(0, reader.case_count());
}

void write_database(const std::filesystem::path& file, const Signals& signals) {
  std::set<std::string> keys;
  for (const CaseInfo& info : signals.cases)
    for (const auto& number : info.numbers) keys.insert(number.first);
  DatabaseWriter writer(file, signals, signals.cases.size(), {keys.begin(), keys.end()});
  writer.append(signals);
  writer.commit();
}

}  // namespace foucault
