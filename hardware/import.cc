#include "foucault/hardware/import.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "foucault/hardware/formats/formats.h"
#include "foucault/hardware/formats/trace_table.h"
#include "foucault/hardware/read.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/signals/storage/builder.h"
#include "foucault/signals/storage/case_columns.h"
#include "foucault/signals/storage/csv.h"
#include "foucault/signals/storage/database.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

/// Renames a lone case, or the repeats of one. A file of several specimens keeps their names.
void name_specimen(Signals& signals, const std::string& name) {
  const std::string old_name = signals.cases.size() == 1 ? signals.cases[0].name : signals.cases[0].group;
  const auto is_repeat = [&](const CaseInfo& info) {
    return info.group == old_name && info.group_kind != GroupKind::stated;
  };
  if (signals.cases.size() > 1 && !std::ranges::all_of(signals.cases, is_repeat)) return;
  for (std::size_t c = 0; c < signals.cases.size(); ++c) {
    CaseInfo& info = signals.cases[c];
    // A repeat keeps its own number, if it still has one.
    const std::string ending =
        info.name.starts_with(old_name) ? info.name.substr(old_name.size()) : fmt::format("-{}", c + 1);
    info.name = name + ending;
    if (info.group == old_name) info.group = name;
  }
}

Signals import_labelled(const LabelledFile& entry, const ImportPlan& plan, const Progress& progress) {
  Signals signals = entry.read(entry.file, plan.options, progress);
  if (!entry.info.name.empty()) name_specimen(signals, entry.info.name);
  for (CaseInfo& info : signals.cases) {
    if (!entry.info.label.empty()) info.label = entry.info.label;
    if (!entry.info.group.empty()) info.group = entry.info.group;
    if (!entry.info.group.empty()) info.group_kind = GroupKind::stated;
    info.is_test |= entry.info.is_test;
    for (const auto& [key, value] : entry.info.numbers) info.numbers[key] = value;
  }
  if (plan.x_mm.empty()) return signals;
  signals = resample_on_grid(signals, plan.x_mm, progress);
  if (std::ranges::none_of(signals.delta, is_known))
    throw InputError("{}: its scan lies wholly outside --grid, or has a gap there", signals.source);
  return signals;
}

/// Joins files into one set, where near frequencies become one and clashing names get their file's.
class FileJoiner {
 public:
  void add(Signals part, const LabelledFile& entry) {
    if (!files_.insert(std::filesystem::weakly_canonical(entry.file)).second)
      throw InputError("{}: it is given twice", part.source);
    const auto matches = match_frequencies(part.frequencies_hz, frequencies_hz_);
    std::vector<double> shared_hz = part.frequencies_hz;
    for (std::size_t f = 0; f < matches.size(); ++f) {
      if (matches[f])
        shared_hz[f] = frequencies_hz_[*matches[f]];
      else
        frequencies_hz_.push_back(shared_hz[f]);
    }
    if (shared_hz != part.frequencies_hz) part = select_readings(part, shared_hz, part.channels, "joining");
    make_names_unique(part, entry);
    builder_.add(part);
    if (files_.size() == 1) header_ = {.source = part.source};
    for (const CaseInfo& info : part.cases) probe_of_case_.emplace(info.name, probes_.size());
    probes_.push_back(part.probe);
    add_steps(header_.history, part.history);
  }

  Signals finish() {
    Signals joined = builder_.finish(fmt::format("{} and {} more", header_.source, files_.size() - 1));
    if (std::ranges::count(probes_, probes_.front()) == std::ssize(probes_))
      joined.probe = probes_.front();
    else
      tell_probes_apart(joined);
    joined.history = header_.history;
    joined.history.push_back(fmt::format("joined {} files", files_.size()));
    return joined;
  }

 private:
  /// A number in which the files' probes differ becomes each case's own, as in a scenario that varies it.
  void tell_probes_apart(Signals& joined) const {
    std::map<std::string, std::set<double>> values;
    for (const auto& probe : probes_)
      for (const auto& [key, value] : probe) values[key].insert(value);
    for (CaseInfo& info : joined.cases)
      for (const auto& number : probes_[probe_of_case_.at(info.name)])
        if (values[number.first].size() > 1) info.numbers.insert(number);
  }

  void make_names_unique(Signals& part, const LabelledFile& entry) {
    const std::string stem = entry.file.stem().string();
    const std::string folder = std::filesystem::absolute(entry.file).parent_path().filename().string();
    std::string prefix;
    const auto clashes = [&](const CaseInfo& info) { return names_.contains(prefix + info.name); };
    for (int attempt = 1; entry.info.name.empty() && std::ranges::any_of(part.cases, clashes); ++attempt) {
      prefix = (part.cases.front().name.starts_with(stem) ? folder : stem) + '-';
      if (attempt > 1) prefix += fmt::format("{}-", files_.size() + attempt - 2);
    }
    for (CaseInfo& info : part.cases) {
      // A group that the importer named after its case follows it; one that the user named may span files.
      if (info.group_kind != GroupKind::stated) {
        info.group.insert(0, prefix);
        info.group_kind = GroupKind::partial;
      }
      names_.insert(info.name.insert(0, prefix));
    }
  }

  SignalBuilder builder_;
  Signals header_;
  std::vector<std::map<std::string, double>> probes_;  ///< Of each file.
  std::map<std::string, std::size_t> probe_of_case_;
  std::vector<double> frequencies_hz_;
  std::set<std::string> names_;
  std::set<std::filesystem::path> files_;
};

Signals with_named_channel(Signals signals, const ImportOptions& options) {
  if (options.channel && names_of(signals.channels) == std::vector{std::string(unnamed_impedance)}) {
    const ChannelInfo named = channel_called(full_channel_name(*options.channel));
    signals = select_channels(signals, {{named.name, ChannelInfo::Quantity::impedance}}, "--channel");
    signals.channels[0].quantity = named.quantity;
  }
  return signals;
}

Signals read_any_format(Lines lines, const ImportOptions& options, const Progress& progress) {
  if (is_signal_csv(lines))
    return with_named_channel(parse_signal_csv(std::move(lines), options.decimal_mark, progress), options);
  const std::array formats{touchstone_format(), keysight_e4990a_format(), keysight_4294a_format(),
                           zplot_format(),      labview_format(),         smart_format(),
                           wayne_kerr_format(), plain_table_format()};
  const Lines start = lines.ahead_in_lower_case();
  const auto* format =
      std::ranges::find_if(formats, [&](const ImportFormat& one) { return one.recognises(start); });
  if (format == &formats.back())
    if (std::optional<Signals> traces = read_trace_table(lines, options, progress)) return std::move(*traces);
  ReadingCollector collector(lines.file(), options, progress);
  format->read(std::move(lines), collector);
  return collector.finish(format->name);
}

Signals with_times_corrected(Signals signals, const ImportOptions& options) {
  correct_times(signals, options.times);
  return signals;
}

}  // namespace

Signals import_text(Lines lines, const ImportOptions& options, const Progress& progress) {
  return with_times_corrected(read_any_format(std::move(lines), options, progress), options);
}

Signals import_signals(Signals signals, const ImportOptions& options) {
  return with_times_corrected(with_named_channel(std::move(signals), options), options);
}

bool is_scenario_file(const std::filesystem::path& file) {
  return lower_case(file.string()).ends_with(".toml");
}

Signals import_file(const std::filesystem::path& file, const ImportOptions& options,
                    const Progress& progress) {
  if (hdf5::is_hdf5(file)) return import_signals(read_database(file), options);
  Lines lines(file);
  if (is_scenario_file(file))
    throw InputError(
        "{}: this is a scenario, and signals or a measurement belong here. 'foucault simulate' makes signals "
        "of it, and 'foucault check' describes it; where a command takes both, the scenario comes first",
        file.string());
  return import_text(std::move(lines), options, progress);
}

Signals read_signals(const std::filesystem::path& file, const Progress& progress) {
  return import_file(file, {}, progress);
}

std::vector<LabelledFile> read_file_list(const std::filesystem::path& list) {
  const auto is_known = [](const Heading& heading) {
    return heading.key == "file" || heading.key == "case" || heading.key == "label" ||
           heading.key == "group" || heading.key == "role" || !heading.unit.empty();
  };
  LabTable table(Lines(list), {.is_known = is_known});
  const std::vector<Heading>& headings = table.headings();
  const std::size_t file_column = std::ranges::find(headings, "file", &Heading::key) - headings.begin();
  const std::size_t case_column = std::ranges::find(headings, "case", &Heading::key) - headings.begin();
  if (file_column == headings.size())
    throw InputError("{}: a list of files needs the column 'file' and one such as 'label'", list.string());
  std::vector<std::size_t> others;
  for (std::size_t i = 0; i < headings.size(); ++i)
    if (i != file_column && i != case_column) others.push_back(i);
  CaseColumns columns(table, headings, others);
  std::vector<LabelledFile> files;
  while (table.next_row()) {
    const std::string file(table.cell(file_column));
    if (file.empty()) table.fail_at(file_column, "is empty");
    CaseInfo& info = files.emplace_back(LabelledFile{list.parent_path() / file, {.name = file}}).info;
    columns.read_row(table, info);
    info.name = text_at(table, case_column);
  }
  if (files.empty()) throw InputError("{}: it lists no files", list.string());
  return files;
}

Signals import_files(const ImportPlan& plan, const Progress& progress) {
  if (plan.files.empty()) throw InputError("there is no file to import; name some, or give --list");
  Signals signals;
  if (plan.files.size() == 1) {
    signals = import_labelled(plan.files.front(), plan, progress);
  } else {
    FileJoiner joiner;
    for (std::size_t i = 0; i < plan.files.size(); ++i) {
      joiner.add(import_labelled(plan.files[i], plan, progress), plan.files[i]);
      progress.advance("import", i + 1, plan.files.size());
    }
    signals = joiner.finish();
  }
  if (!plan.x_mm.empty())
    signals.history.push_back(fmt::format("resampled to {} positions from {} to {} mm", plan.x_mm.size(),
                                          plan.x_mm.front(), plan.x_mm.back()));
  if (const std::size_t read = std::ranges::count_if(signals.delta, is_known); read < signals.delta.size())
    progress.warn(
        fmt::format("{}: the cases were read at only {} of the {} points of their common grid; --grid "
                    "resamples scans to the same positions, --gates traces to the same times, and --name "
                    "joins the files of one scan",
                    signals.source, read, signals.delta.size()));
  correct(signals, plan.corrections, progress);
  return signals;
}

}  // namespace foucault
