#include "foucault/signals/storage/shards.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "foucault/signals/storage/block_writer.h"
#include "foucault/signals/tables/text.h"
#include "foucault/signals/write.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

const std::string shard_index_key = "shard.case";
const std::string shard_total_key = "shard.total_cases";
const std::string shard_scenario_key = "shard.scenario";
constexpr std::string_view import_advice =
    "merge joins the shards of one 'simulate --shard' run; join other files with 'foucault import FILE... -o "
    "OUT'";

struct ShardMark {
  double index = 0;
  double total = 0;
  double scenario = 0;
};

ShardMark take_shard_mark(CaseInfo& info, const std::string& source) {
  const auto take = [&](const std::string& key) {
    const auto number = info.numbers.extract(key);
    if (number.empty())
      throw InputError("{}: case '{}' has no '{}'; {}", source, info.name, key, import_advice);
    return number.mapped();
  };
  return {take(shard_index_key), take(shard_total_key), take(shard_scenario_key)};
}

void for_each_block(const std::filesystem::path& file, const std::function<void(Signals)>& visit) {
  if (!hdf5::is_hdf5(file)) return visit(read_signal_csv(file));
  const DatabaseReader reader(file);
  const std::size_t step = cases_per_block(reader.header());
  for (std::size_t first = 0; first < reader.case_count(); first += step)
    visit(reader.read(first, std::min(step, reader.case_count() - first)));
}

/// What a first pass learns of one shard.
struct ShardContents {
  Signals header;
  CaseInfo columns;
  ShardMark first;
  double last_index = -1;
  std::size_t cases = 0;
};

ShardContents survey_shard(const std::filesystem::path& file) {
  if (!hdf5::is_hdf5(file) && !is_signal_csv(Lines(file)))
    throw InputError("{}: it is not a shard; {}", file.string(), import_advice);
  ShardContents shard;
  for_each_block(file, [&](Signals block) {
    for (CaseInfo& info : block.cases) {
      const ShardMark mark = take_shard_mark(info, file.string());
      if (shard.cases++ == 0) shard.first = mark;
      if (mark.index <= shard.last_index || mark.index >= shard.first.total ||
          mark.scenario != shard.first.scenario)
        throw InputError("{}: case '{}' is out of place; the shard was changed after it was written",
                         file.string(), info.name);
      shard.last_index = mark.index;
      add_columns(shard.columns, info);
    }
    if (std::ranges::any_of(block.delta, [](Complex value) { return std::isnan(value.real()); }))
      throw InputError("{}: some readings are missing; the shard is incomplete", file.string());
    shard.header = select_cases(block, {});
  });
  if (shard.cases == 0) throw InputError("{}: it holds no cases", file.string());
  shard.header.source = file.string();
  return shard;
}

void check_neighbours(const ShardContents& before, const ShardContents& after) {
  const Signals& a = before.header;
  const Signals& b = after.header;
  if (before.first.scenario != after.first.scenario)
    throw InputError("{} and {} come from different scenarios or tolerances; {}", a.source, b.source,
                     import_advice);
  if (after.first.index <= before.last_index)
    throw InputError("{} and {} hold some of the same cases; give each shard of one split once", a.source,
                     b.source);
  if (a.frequencies_hz != b.frequencies_hz || a.times_s != b.times_s || a.x_mm != b.x_mm ||
      a.z_mm != b.z_mm || names_of(a.channels) != names_of(b.channels))
    throw InputError("{} and {} have different frequencies, positions or channels", a.source, b.source);
}

std::string where_cases_are_missing(const std::vector<ShardContents>& shards) {
  double next = 0;
  for (const ShardContents& shard : shards) {
    if (shard.first.index != next) return "before " + shard.header.source;
    next += static_cast<double>(shard.cases);
    if (shard.last_index + 1 != next) return "within " + shard.header.source;
  }
  return "after " + shards.back().header.source;
}

}  // namespace

Shard parse_shard(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  const auto whole = [&](std::size_t part) {
    const double value = parts.size() == 2 ? parse_number(parts[part]).value_or(-1) : -1;
    return value == std::floor(value) && value <= 1e9 ? value : -1;
  };
  if (whole(0) < 0 || whole(1) < 1 || whole(0) > whole(1))
    throw InputError("the shard is {}; it must be i/n with i from 1 to n, such as 3/8", excerpt(text));
  return {static_cast<std::size_t>(whole(0) == 0 ? whole(1) : whole(0)), static_cast<std::size_t>(whole(1))};
}

void mark_as_shard(CaseInfo& info, std::size_t index, std::size_t case_count, std::uint64_t fingerprint) {
  info.numbers[shard_index_key] = static_cast<double>(index);
  info.numbers[shard_total_key] = static_cast<double>(case_count);
  info.numbers[shard_scenario_key] = static_cast<double>(fingerprint >> 16);  // exact in a double
}

MergeSummary merge_shards(const std::vector<std::filesystem::path>& files,
                          const std::filesystem::path& output, bool allow_missing) {
  output_format(output);
  refuse_to_overwrite(output, files);
  if (files.empty()) throw InputError("there are no shards to merge");
  std::vector<ShardContents> shards(files.size());
  std::ranges::transform(files, shards.begin(), survey_shard);
  std::ranges::stable_sort(shards, {}, [](const ShardContents& shard) { return shard.first.index; });
  MergeSummary summary;
  CaseInfo columns;
  for (std::size_t i = 0; i < shards.size(); ++i) {
    if (i > 0) check_neighbours(shards[i - 1], shards[i]);
    add_columns(columns, shards[i].columns);
    summary.cases += shards[i].cases;
  }
  const auto total = static_cast<std::size_t>(shards[0].first.total);
  summary.missing = total - summary.cases;
  if (summary.missing > 0 && !allow_missing)
    throw InputError("{} of the {} cases are missing, the first {}; give every shard, or --allow-missing",
                     summary.missing, total, where_cases_are_missing(shards));

  BlockWriter writer(output, shards[0].header, columns, summary.cases);
  for (const ShardContents& shard : shards)
    for_each_block(shard.header.source, [&](Signals block) {
      for (CaseInfo& info : block.cases) take_shard_mark(info, block.source);
      writer.append(block);
    });
  writer.commit();
  return summary;
}

}  // namespace foucault
