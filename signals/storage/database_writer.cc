#include <fmt/ranges.h>

#include <algorithm>

#include "foucault/signals/storage/database.h"
#include "foucault/signals/storage/layout.h"
#include "foucault/support/error.h"
#include "foucault/support/hash.h"

namespace foucault {
namespace {

/// xarray saves no groups, so all is in the file's own attributes. The groups repeat it, for h5py.
void write_attributes(const hdf5::Group& root, const Signals& header, const CaseInfo& columns) {
  root.set_attribute("origin", std::string(origin_word({.cases = {columns}})));
  root.set_attribute("scenario", header.scenario);
  root.set_attribute("history", fmt::to_string(fmt::join(header.history, "\n")));
  const hdf5::Group probe = root.create_group("probe");
  for (const auto& [key, value] : header.probe) {
    root.set_attribute(std::string(probe_attribute) + key, value);
    probe.set_attribute(key, value);
  }
  const hdf5::Group history = root.create_group("history");
  for (std::size_t i = 0; i < header.history.size(); ++i)
    history.set_attribute(fmt::format("{:08}", i + 1), header.history[i]);
}

template <class Value, class Owner, class Member>
std::vector<Value> column_of(const std::vector<Owner>& owners, Member member) {
  std::vector<Value> column(owners.size());
  std::ranges::transform(owners, column.begin(), member);
  return column;
}

template <class Owner>
void write_fact(const hdf5::Dataset& dataset, std::size_t first, const Fact<Owner>& fact,
                const std::vector<Owner>& owners) {
  const auto write_as = [&]<class Value>(const Value&) {
    dataset.write_rows<Value>(first, column_of<Value>(owners, [&](const Owner& owner) {
                                return std::get<Value>(fact.get(owner));
                              }));
  };
  std::visit(write_as, fact.get(Owner()));
}

/// Returns their names, each after a blank.
template <class Owner>
std::string create_facts(const hdf5::Group& root, const hdf5::Dataset& scale) {
  std::string names;
  for (const Fact<Owner>& fact : facts_of<Owner>()) {
    const std::string name(fact.name);
    (fact.is_word ? root.create_dataset<std::string>(name, scale.shape())
                  : root.create_dataset<double>(name, scale.shape()))
        .attach_scales({scale});
    names += ' ' + name;
  }
  return names;
}

}  // namespace

double setup_mark(const Signals& header) {
  std::string text = header.scenario;
  for (const auto& [key, value] : header.probe) text += fmt::format("{} {}", key, value);
  return static_cast<double>(stable_hash(text) >> 16);  // exact in a double
}

DatabaseWriter::DatabaseWriter(const std::filesystem::path& file, const Signals& header,
                               const CaseInfo& columns, std::size_t case_count)
    : writer_(file, database_format), case_count_(case_count), setup_mark_(setup_mark(header)) {
  for (const auto& number : columns.numbers) number_keys_.push_back(number.first);
  const hdf5::Group& root = writer_.root();
  write_attributes(root, header, columns);
  const bool is_over_time = header.is_over_time();
  const std::string samples_name = is_over_time ? "time_s" : "frequency_hz";
  const hdf5::Dataset cases = root.create_dataset<std::string>("case", {case_count});
  const hdf5::Dataset sample = root.write(is_over_time ? "time" : "frequency", header.samples());
  const hdf5::Dataset position = root.write("position", header.x_mm);
  sample.set_attribute("units", std::string(is_over_time ? "s" : "Hz"));
  position.set_attribute("units", std::string("mm"));
  const hdf5::Dataset channel = root.write("channel", names_of(header.channels));
  root.write(samples_name, header.samples()).attach_scales({sample});
  root.write("x_mm", header.x_mm).attach_scales({position});
  if (!header.z_mm.empty()) root.write("z_mm", header.z_mm).attach_scales({position});
  root.create_dataset<std::string>("label", {case_count}).attach_scales({cases});
  root.create_dataset<std::string>("group", {case_count}).attach_scales({cases});
  root.create_dataset<std::int64_t>("is_test", {case_count}).attach_scales({cases});
  root.create_dataset<double>("setup_mark", {case_count}).attach_scales({cases});
  if (!number_keys_.empty())
    root.create_dataset<double>("parameters", {case_count, number_keys_.size()})
        .attach_scales({cases, root.write("parameter", number_keys_)});

  // xarray keeps coordinates with the readings, and its masks leave them alone. It joins only files that have
  // the same ones, so all are written, stated or not.
  std::string coordinates =
      "label group is_test setup_mark " + samples_name + (header.z_mm.empty() ? " x_mm" : " x_mm z_mm");
  coordinates += create_facts<CaseInfo>(root, cases);
  coordinates += create_facts<ChannelInfo>(root, channel);
  for (const Fact<ChannelInfo>& fact : facts_of<ChannelInfo>())
    write_fact(root.dataset(std::string(fact.name)), 0, fact, header.channels);
  for (const Fact<SeriesInfo>& fact : facts_of<SeriesInfo>())
    if (std::ranges::any_of(columns.series,
                            [&](const auto& entry) { return is_stated(fact.get(entry.second)); }))
      root.create_dataset<double>(std::string(fact.name),
                                  {case_count, header.samples().size(), header.channels.size()})
          .attach_scales({cases, sample, channel});
  const hdf5::Shape shape{case_count, header.samples().size(), header.x_mm.size(), header.channels.size()};
  for (const char* name : {"base", "delta"}) {
    const hdf5::Dataset readings = holds_pulses(header) ? root.create_dataset<double>(name, shape)
                                                        : root.create_dataset<Complex>(name, shape);
    readings.attach_scales({cases, sample, position, channel});
    readings.set_attribute("coordinates", coordinates);
  }
}

template <class Value>
void DatabaseWriter::write_rows(const std::string& name, const std::vector<Value>& values) const {
  writer_.root().dataset(name).write_rows<Value>(written_, values);
}

void DatabaseWriter::append_series(const Signals& block) const {
  const CaseInfo columns = columns_of(block);
  const SeriesInfo stated = columns.series.empty() ? SeriesInfo() : columns.series.begin()->second;
  for (const Fact<SeriesInfo>& fact : facts_of<SeriesInfo>()) {
    const std::string name(fact.name);
    if (!writer_.root().has(name)) {
      if (is_stated(fact.get(stated))) throw Error("the database was begun without {}", name);
      continue;
    }
    std::vector<double> values;
    for (std::size_t c = 0; c < block.cases.size(); ++c)
      for (std::size_t sample = 0; sample < block.samples().size(); ++sample)
        for (std::size_t channel = 0; channel < block.channels.size(); ++channel)
          values.push_back(std::get<double>(fact.get(block.series_info(c, sample, channel))));
    write_rows(name, values);
  }
}

void DatabaseWriter::append_readings(const std::string& name, const std::vector<Complex>& values,
                                     const Signals& block) const {
  using enum ChannelInfo::Parts;
  if (holds_pulses(block))
    return write_rows(name, column_of<double>(values, [](Complex value) { return value.real(); }));
  if (std::ranges::count(block.channels, both, &ChannelInfo::parts) == std::ssize(block.channels))
    return write_rows(name, values);
  // To other programs, a 0 would pass for a reading.
  std::vector<Complex> marked = values;
  for (std::size_t i = 0; i < marked.size(); ++i) {
    const ChannelInfo::Parts parts = block.channels[i % block.channels.size()].parts;
    if (parts == real) marked[i].imag(not_a_number);
    if (parts == imaginary) marked[i].real(not_a_number);
  }
  write_rows(name, marked);
}

void DatabaseWriter::append(const Signals& block) {
  write_rows("case", column_of<std::string>(block.cases, &CaseInfo::name));
  write_rows("label", column_of<std::string>(block.cases, &CaseInfo::label));
  write_rows("group", column_of<std::string>(block.cases, &CaseInfo::group));
  write_rows("is_test", column_of<std::int64_t>(block.cases, &CaseInfo::is_test));
  write_rows("setup_mark", std::vector<double>(block.cases.size(), setup_mark_));
  for (const Fact<CaseInfo>& fact : facts_of<CaseInfo>())
    write_fact(writer_.root().dataset(std::string(fact.name)), written_, fact, block.cases);
  std::vector<double> numbers;
  for (const CaseInfo& info : block.cases)
    for (const std::string& key : number_keys_) {
      const auto found = info.numbers.find(key);
      numbers.push_back(found == info.numbers.end() ? not_a_number : found->second);
    }
  if (!numbers.empty()) write_rows("parameters", numbers);
  append_series(block);
  append_readings("base", block.base, block);
  append_readings("delta", block.delta, block);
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
