#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "foucault/signals/known.h"
#include "foucault/signals/storage/database.h"
#include "foucault/signals/storage/variable.h"
#include "foucault/signals/storage/version_1.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

/// Arithmetic and merges in xarray drop a file's attributes, but its variables still tell what it is.
hdf5::Group open_database(const std::filesystem::path& file) {
  if (hdf5::is_hdf5(file) && hdf5::format_of(file).empty())
    if (hdf5::Group root = hdf5::open(file); root.has("setup_mark") && root.has("quantity")) return root;
  return hdf5::open(file, database_format);
}

bool are_finite(const std::vector<double>& axis) {
  return std::ranges::all_of(axis, [](double value) { return std::isfinite(value); });
}

/// Joined databases may each have a case of one name.
std::vector<std::string> made_unique(std::vector<std::string> names) {
  std::set<std::string> taken(names.begin(), names.end());
  std::map<std::string, std::size_t> uses;
  for (std::string& name : names) {
    std::size_t& use = uses[name];
    if (++use == 1) continue;
    while (taken.contains(fmt::format("{}-{}", name, use))) ++use;
    name = *taken.insert(fmt::format("{}-{}", name, use)).first;
  }
  return names;
}

/// The variables of those facts of one kind of owner that a file has.
template <class Owner>
class StoredFacts {
 public:
  StoredFacts() = default;
  StoredFacts(const Store& root, const std::vector<Dimension>& dimensions) : file_(root.source()) {
    for (const Fact<Owner>& fact : facts_of<Owner>()) {
      const std::string name(fact.name);
      if (!root.has(name)) continue;
      if (fact.is_word)
        variables_.emplace_back(&fact, Variable<std::string>(root, name, dimensions));
      else
        variables_.emplace_back(&fact, Variable<double>(root, name, dimensions));
    }
  }

  [[nodiscard]] bool is_empty() const { return variables_.empty(); }

  /// `owners` are all those of these rows.
  void read_rows(std::size_t first, std::size_t count, std::vector<Owner>& owners) const {
    for (const auto& entry : variables_) {
      const Fact<Owner>& fact = *entry.first;
      const auto read = [&](const auto& variable) {
        auto owner = owners.begin();
        for (const auto& value : variable.read_rows(first, count)) {
          if (is_stated(value) && !fact.set(*owner, value))
            throw InputError("{}: '{}' holds {}; it must be {}", file_, fact.name,
                             excerpt(fmt::to_string(value)), fact.allowed);
          ++owner;
        }
      };
      std::visit(read, entry.second);
    }
  }

 private:
  std::string file_;
  std::vector<std::pair<const Fact<Owner>*, std::variant<Variable<double>, Variable<std::string>>>>
      variables_;
};

}  // namespace

class DatabaseReader::Contents {
 public:
  explicit Contents(Store store) : header{.source = store.source()}, root_(std::move(store)) {
    is_resaved = !root_.file() || !root_.has("history");
    read_axes();
    if (root_.has_attribute("scenario")) header.scenario = root_.text_attribute("scenario");
    if (root_.has_attribute("format_version") && root_.number_attribute("format_version") < 2)
      read_version_1_header();
    else
      read_header();
    open_cases();
    for (const char* name : {"base", "delta"}) open_readings(name);
  }

  [[nodiscard]] std::vector<CaseInfo> read_cases(std::size_t first, std::size_t count) const {
    if (first + count > cases.size) throw Error("{}: it has only {} cases", header.source, cases.size);
    std::vector<CaseInfo> infos(count);
    for (const auto& [member, variable] : texts_) {
      std::vector<std::string> texts = variable.read_rows(first, count);
      for (std::size_t i = 0; i < count; ++i) infos[i].*member = std::move(texts[i]);
    }
    const auto roles = is_test_ ? is_test_->read_rows(first, count) : std::vector<double>(count);
    const auto numbers = numbers_ ? numbers_->read_rows(first, count) : std::vector<double>();
    for (std::size_t i = 0; i < count; ++i) {
      if (!unique_names_.empty()) infos[i].name = unique_names_[first + i];
      infos[i].is_test = std::abs(roles[i]) > 0;
      for (std::size_t k = 0; k < number_keys_.size(); ++k)
        if (const double value = numbers[i * number_keys_.size() + k]; !std::isnan(value))
          infos[i].numbers.emplace(number_keys_[k], value);
    }
    case_facts_.read_rows(first, count, infos);
    read_series(first, infos);
    return infos;
  }

  /// Of `base` for 0 and of `delta` for 1.
  [[nodiscard]] std::vector<Complex> read_readings(std::size_t which, std::size_t first,
                                                   std::size_t count) const {
    const auto as_complex = [&](const auto& variable) -> std::vector<Complex> {
      auto values = variable.read_rows(first, count);
      if constexpr (std::is_same_v<decltype(values), std::vector<Complex>>)
        return values;
      else
        return {values.begin(), values.end()};
    };
    std::vector<Complex> values = std::visit(as_complex, readings_.at(which));
    const auto is_infinite = [](Complex value) {
      return std::isinf(value.real()) || std::isinf(value.imag());
    };
    if (is_resaved && std::ranges::any_of(values, is_infinite))
      throw InputError("{}: a reading is infinite; mark one that is missing as NaN", header.source);
    for (std::size_t channel = 0; channel < header.channels.size(); ++channel) {
      const ChannelInfo& info = header.channels[channel];
      for (std::size_t i = channel; info.parts != ChannelInfo::Parts::both && i < values.size();
           i += header.channels.size())
        values[i] = is_known(info.read_part(values[i])) ? info.read_part(values[i]) : not_read;
    }
    return values;
  }

  Signals header;
  Dimension cases;
  bool is_resaved = false;
  std::optional<Version1Migration> migration;

 private:
  void require(const std::string& name) const {
    if (root_.has(name)) return;
    throw InputError(
        "{}: it has no '{}'; {}", header.source, name,
        is_resaved
            ? "in xarray, keep the coordinates (no drop=True with a single value) and both base and delta"
            : "the file is damaged or incomplete");
  }

  /// That of the variable which lists its values. It may have been renamed, or dropped by a selection.
  [[nodiscard]] Dimension dimension_of(const std::string& variable, const std::string& usual_name) const {
    require(variable);
    const Store::Array dataset = root_.array(variable);
    const hdf5::Shape shape = dataset.shape();
    const std::vector<std::string> names = dataset.dimensions();
    if (shape.size() == 1) return {names[0].empty() ? usual_name : names[0], shape[0]};
    const auto usual = std::ranges::find(names, usual_name);
    return {usual_name, usual == names.end() ? 1 : shape[usual - names.begin()]};
  }

  template <class Value>
  [[nodiscard]] Variable<Value> variable(const std::string& name, std::vector<Dimension> dimensions) const {
    return {root_, name, std::move(dimensions)};
  }

  void read_axes() {
    const bool is_over_time = root_.has("time_s");
    const std::string samples_name = is_over_time ? "time_s" : "frequency_hz";
    samples_ = dimension_of(samples_name, is_over_time ? "time" : "frequency");
    positions_ = dimension_of("x_mm", "position");
    channels_ = dimension_of("channel", "channel");
    cases = dimension_of("case", "case");
    if (cases.size == 0 || samples_.size == 0 || positions_.size == 0 || channels_.size == 0)
      throw InputError("{}: there are no readings in it", header.source);
    (is_over_time ? header.times_s : header.frequencies_hz) =
        variable<double>(samples_name, {samples_}).read();
    header.x_mm = variable<double>("x_mm", {positions_}).read();
    if (root_.has("z_mm")) header.z_mm = variable<double>("z_mm", {positions_}).read();
    for (std::string& name : variable<std::string>("channel", {channels_}).read())
      header.channels.push_back({std::move(name)});
    if (!are_finite(header.x_mm) || !are_finite(header.z_mm) || !are_finite(header.samples()) ||
        (!is_over_time && std::ranges::min(header.frequencies_hz) < 0))
      throw InputError("{}: its positions and times must be finite, and its frequencies 0 or more",
                       header.source);
  }

  void read_version_1_header() {
    if (is_resaved)
      throw InputError(
          "{}: it is of format version 1, whose corrections were in a group that xarray does not save; run "
          "'foucault import OLD.h5 -o NEW.h5' on the original, and open that instead",
          header.source);
    const hdf5::Group probe = root_.file()->group("probe"), history = root_.file()->group("history");
    for (const std::string& key : probe.attribute_names()) header.probe[key] = probe.number_attribute(key);
    for (const std::string& step : history.attribute_names())
      header.history.push_back(history.text_attribute(step));
    const std::string origin = root_.text_attribute("origin");
    migration.emplace(header, origin == "simulated"  ? Origin::simulated
                              : origin == "measured" ? Origin::measured
                                                     : Origin::unknown);
  }

  void read_header() {
    for (const char* name : {"quantity", "reference"}) require(name);
    for (const std::string& name : root_.attribute_names())
      if (name.starts_with(probe_attribute))
        header.probe[name.substr(probe_attribute.size())] = root_.number_attribute(name);
    const std::string history = root_.has_attribute("history") ? root_.text_attribute("history") : "";
    for (const std::string_view step : split(history, '\n'))
      if (!step.empty()) header.history.emplace_back(step);
    StoredFacts<ChannelInfo>(root_, {channels_}).read_rows(0, channels_.size, header.channels);
    case_facts_ = {root_, {cases}};
    series_facts_ = {root_, {cases, samples_, channels_}};
    if (!is_resaved || !root_.has("setup_mark")) return;
    const std::vector<double> marks = variable<double>("setup_mark", {cases}).read();
    if (std::ranges::count(marks, setup_mark(header)) == std::ssize(marks)) return;
    header.scenario.clear();
    header.probe.clear();
    header.history.emplace_back("joined by another program, which keeps the history of the first file only");
  }

  void open_cases() {
    for (const auto& [name, member] :
         {std::pair("case", &CaseInfo::name), {"label", &CaseInfo::label}, {"group", &CaseInfo::group}})
      if (root_.has(name)) texts_.emplace_back(member, variable<std::string>(name, {cases}));
    if (is_resaved) unique_names_ = made_unique(texts_.front().second.read());
    if (root_.has("is_test")) is_test_ = variable<double>("is_test", {cases});
    if (!root_.has("parameters")) return;
    const Dimension parameters = dimension_of("parameter", "parameter");
    if (parameters.size == 0) return;
    number_keys_ = variable<std::string>("parameter", {parameters}).read();
    numbers_ = variable<double>("parameters", {cases, parameters});
  }

  void open_readings(const std::string& name) {
    require(name);
    const std::vector dimensions{cases, samples_, positions_, channels_};
    if (root_.array(name).is_complex())
      readings_.emplace_back(variable<Complex>(name, dimensions));
    else if (std::ranges::count(header.channels, ChannelInfo::Parts::real, &ChannelInfo::parts) ==
             std::ssize(header.channels))
      readings_.emplace_back(variable<double>(name, dimensions));
    else
      throw InputError("{}: '{}' is real, and its channels hold complex phasors; save both parts",
                       header.source, name);
  }

  void read_series(std::size_t first, std::vector<CaseInfo>& infos) const {
    if (series_facts_.is_empty()) return;
    std::vector<SeriesInfo> all(infos.size() * samples_.size * channels_.size);
    series_facts_.read_rows(first, infos.size(), all);
    auto series = all.begin();
    for (CaseInfo& info : infos)
      for (std::size_t sample = 0; sample < samples_.size; ++sample)
        for (std::size_t channel = 0; channel < channels_.size; ++channel, ++series)
          if (*series != SeriesInfo()) info.series[header.series_key(sample, channel)] = *series;
  }

  Store root_;
  Dimension samples_, positions_, channels_;
  std::vector<std::pair<std::string CaseInfo::*, Variable<std::string>>> texts_;
  std::vector<std::string> unique_names_;
  std::optional<Variable<double>> is_test_, numbers_;
  std::vector<std::string> number_keys_;
  StoredFacts<CaseInfo> case_facts_;
  StoredFacts<SeriesInfo> series_facts_;
  std::vector<std::variant<Variable<Complex>, Variable<double>>> readings_;
};

DatabaseReader::DatabaseReader(const std::filesystem::path& file)
    : contents_(std::make_unique<Contents>(Store(open_database(file), file.string()))) {}
DatabaseReader::DatabaseReader(NamedArrays arrays, const std::string& source)
    : contents_(std::make_unique<Contents>(Store(std::move(arrays), source))) {}
DatabaseReader::~DatabaseReader() = default;

const Signals& DatabaseReader::header() const { return contents_->header; }
std::size_t DatabaseReader::case_count() const { return contents_->cases.size; }
bool DatabaseReader::is_resaved() const { return contents_->is_resaved; }

std::vector<CaseInfo> DatabaseReader::read_cases(std::size_t first, std::size_t count) const {
  std::vector<CaseInfo> cases = contents_->read_cases(first, count);
  if (const auto& migration = contents_->migration)
    for (CaseInfo& info : cases) migration->migrate(info);
  return cases;
}

Signals DatabaseReader::read(std::size_t first, std::size_t count) const {
  Signals block = header();
  block.cases = contents_->read_cases(first, count);
  block.base = contents_->read_readings(0, first, count);
  block.delta = contents_->read_readings(1, first, count);
  if (const auto& migration = contents_->migration)
    for (std::size_t c = 0; c < count; ++c) migration->migrate(block, c);
  return block;
}

Signals read_database(const std::filesystem::path& file) {
  const DatabaseReader reader(file);
  return reader.read(0, reader.case_count());
}

}  // namespace foucault
