#include "foucault/hardware/originals.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "foucault/hardware/acquire.h"
#include "foucault/signals/storage/block_writer.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"
#include "foucault/support/input_file.h"

namespace foucault {
namespace {

/// What a file is, as far as replacing it goes.
struct Content {
  std::string_view name;           ///< For the message.
  std::optional<Product> remakes;  ///< What may replace it.
  bool is_measurement = false;
};

constexpr Content foreign_content{"a file that foucault did not write, or cannot read"};

Content signals_from(Origin origin) {
  if (origin == Origin::simulated) return {"simulated signals", Product::signals};
  if (origin == Origin::unknown) return {"signals that may be measured"};
  return {origin == Origin::measured ? "measured signals" : "a scan of the virtual bench", {}, true};
}

Content content_of_database(const std::filesystem::path& file) {
  const DatabaseReader reader(file);
  const std::size_t step = cases_per_block(reader.header());
  for (std::size_t first = 0; first < reader.case_count(); first += step)
    for (const CaseInfo& info : reader.read_cases(first, std::min(step, reader.case_count() - first)))
      if (info.origin != Origin::simulated) return signals_from(info.origin);
  return reader.is_resaved() ? Content{"signals that another program has saved"}
                             : signals_from(Origin::simulated);
}

Content content_of_text(const std::filesystem::path& file) {
  const std::string start = InputFile(file, std::numeric_limits<std::size_t>::max()).next_piece();
  if (start.starts_with("# foucault scan journal")) return {"the journal of a scan that broke off"};
  if (start.starts_with("<!DOCTYPE html>") && contains(start, R"(<div class="brand">foucault</div>)"))
    return {"a report", Product::page};
  if (start.starts_with("case,kind,x_mm,z_mm,length_mm,") && start.find(",side,doubts\n") < start.find('\n'))
    return {"a list of indications", Product::page};
  if (start.starts_with('<') && contains(start, "<VTKFile") && contains(start, R"(Name="loss_density")"))
    return {"simulated fields", Product::fields};
  if (start.starts_with('{') && contains(start, R"("simulate_s")") && contains(start, R"("learn_s")"))
    return {"a study's summary", Product::study};
  // A table with a title above it, or with its columns moved, has been through other hands.
  if (start.starts_with("case,frequency_hz,x_mm,") || start.starts_with("case,time_s,x_mm,"))
    return signals_from(least_replaceable_origin(Lines(file)));
  return foreign_content;
}

Content content_of(const std::filesystem::path& file) {
  try {
    if (!hdf5::is_hdf5(file)) return content_of_text(file);
    if (hdf5::format_of(file) == "foucault model") return {"a model", Product::model};
    if (hdf5::format_of(file) == "foucault masks") return {"masks", Product::masks};
    return content_of_database(file);
  } catch (const InputError&) {
    return foreign_content;
  }
}

/// Writing reports a folder or a device in its own words.
bool holds_nothing(const std::filesystem::path& file) {
  std::error_code absent;
  return !is_regular_file(file, absent) || file_size(file, absent) == 0;
}

[[noreturn]] void refuse_to_replace(const std::filesystem::path& file, std::string_view content) {
  throw InputError("{}: the output would replace {}; give it another name, or add --force", file.string(),
                   content);
}

void protect_study(const std::filesystem::path& folder, bool force,
                   const std::vector<std::filesystem::path>& inputs) {
  protect_original(folder / "signals.h5", Product::signals, force, inputs);
  protect_original(folder / "model.h5", Product::model, force, inputs);
  protect_original(folder / "report.html", Product::page, force, inputs);
  if (force) return;
  const std::filesystem::path summary = folder / "summary.json", resolved = folder / "resolved-scenario.toml";
  const bool has_summary = !holds_nothing(summary);
  if (has_summary && content_of(summary).remakes != Product::study)
    refuse_to_replace(summary, content_of(summary).name);
  // Nothing in a scenario tells who wrote it, but a study never leaves one without its summary. It does not
  // write over the one that it runs.
  if (!has_summary && !holds_nothing(resolved) && !is_among(resolved, inputs))
    refuse_to_replace(resolved, foreign_content.name);
}

}  // namespace

void protect_original(const std::filesystem::path& output, Product product, bool force,
                      const std::vector<std::filesystem::path>& inputs) {
  if (product == Product::study) return protect_study(output, force, inputs);
  refuse_to_overwrite(output, inputs);
  if (force) return;
  if (std::error_code absent; is_symlink(output, absent) && !exists(output, absent))
    refuse_to_replace(output, "a link to a file that is not there");
  if (holds_nothing(output)) return;
  const Content content = content_of(output);
  if (content.remakes == (product == Product::scan ? Product::signals : product)) return;
  // A scan keeps its journal until it has no gaps, and the journal has all that the earlier output had.
  if (product == Product::scan && content.is_measurement && exists(journal_of(output))) return;
  refuse_to_replace(output, content.name);
}

}  // namespace foucault
