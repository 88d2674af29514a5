#include "foucault/hardware/scan_journal.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "foucault/signals/known.h"
#include "foucault/signals/storage/case_columns.h"
#include "foucault/signals/storage/csv.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"
#include "foucault/support/files.h"

namespace foucault {
namespace {

constexpr std::string_view journal_title = "# foucault scan journal, version ";
constexpr std::string_view journal_version = "2";

/// The numbers of a note such as "# zero 1.5 0", if the line is one of that name.
std::optional<std::vector<double>> numbers_of_note(std::string_view line, std::string_view name) {
  if (!line.starts_with(name)) return std::nullopt;
  std::vector<double> numbers;
  for (const std::string_view word : split(line.substr(name.size()), ' '))
    if (const auto number = parse_number(word)) numbers.push_back(*number);
  return numbers;
}

}  // namespace

ScanJournal::ScanJournal(std::filesystem::path file, const std::string& identity) : file_(std::move(file)) {
  descriptor_ = open(file_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw Error("{}: cannot write it: {}", file_.string(), std::strerror(errno));
  const bool is_ours = take_lock(descriptor_);
  try {
    if (!is_ours) throw Error("{}: another scan is writing it", file_.string());
    std::string text = read_file(file_, largest_text_file);
    text.resize(text.rfind('\n') + 1);  // a power cut may have torn the last line
    if (!text.empty()) load(text, identity);
    if (!origin_) text.clear();
    if (ftruncate(descriptor_, text.size()) != 0)
      throw Error("{}: cannot write it: {}", file_.string(), std::strerror(errno));
    if (text.empty())
      append(
          fmt::format("{}{}\n# {}\ncase,frequency_hz,x_mm,z_mm,channel,base_re,base_im,delta_re,delta_im\n",
                      journal_title, journal_version, identity));
  } catch (...) {
    if (is_ours && lseek(descriptor_, 0, SEEK_END) == 0) unlink(file_.c_str());
    close(descriptor_);
    throw;
  }
}

ScanJournal::~ScanJournal() {
  if (is_discarded_ || !origin_) unlink(file_.c_str());
  close(descriptor_);
}

void ScanJournal::load(const std::string& text, const std::string& identity) {
  Lines lines(file_.string(), text);
  const std::string_view title = lines.next().value_or("");
  if (!title.starts_with(journal_title))
    lines.fail("this is no scan journal; move it away, or choose another output");
  if (const std::string_view version = title.substr(journal_title.size());
      version != "1" && version != journal_version)
    lines.fail(fmt::format("this journal has version {}, and this foucault reads up to version {}",
                           excerpt(version), journal_version));
  if (const std::string_view earlier = lines.next().value_or(""); earlier != "# " + identity)
    lines.fail(
        fmt::format("it holds an unfinished scan with other settings; repeat those, choose another output, "
                    "or delete it.\n  then: {}\n  now:  # {}",
                    earlier, identity));
  lines.next();
  bool has_rows = false;
  while (const auto line = lines.next()) {
    has_rows |= !line->starts_with('#');
    load_note(*line);
  }
  if (!has_rows) return;
  if (!origin_) lines.fail("the journal has lost its origin; import it, or delete it");
  const Signals stored = parse_signal_csv(Lines(file_.string(), text));
  for (std::size_t c = 0; c < stored.cases.size(); ++c)
    for (std::size_t f = 0; f < stored.frequencies_hz.size(); ++f)
      for (std::size_t p = 0; p < stored.x_mm.size(); ++p)
        if (is_known(stored.base[stored.index(c, f, p, 0)]))
          points_.emplace(stored.cases[c].name, stored.frequencies_hz[f],
                          StagePoint{stored.x_mm[p], stored.z_mm.empty() ? 0 : stored.z_mm[p]});
}

void ScanJournal::load_note(std::string_view line) {
  const bool is_of_version_1 = line.starts_with("# origin");
  if (const auto at = numbers_of_note(line, is_of_version_1 ? "# origin" : "# zero"); at && at->size() == 2) {
    origin_ = {(*at)[0], (*at)[1]};
    has_displayed_positions_ = is_of_version_1;
  }
  if (const auto leg = numbers_of_note(line, "# stage"))
    last_leg_ =
        leg->size() == 4 ? std::optional(Leg{{(*leg)[0], (*leg)[1]}, {(*leg)[2], (*leg)[3]}}) : std::nullopt;
  if (const auto ends = numbers_of_note(line, "# travel"); ends && ends->size() == 4)
    free_way_ = {Travel{(*ends)[0], (*ends)[1]}, Travel{(*ends)[2], (*ends)[3]}};
  if (const auto is_on = numbers_of_note(line, "# open correction"); is_on && is_on->size() == 1)
    corrections_.open = is_on->front() != 0;
  if (const auto is_on = numbers_of_note(line, "# short correction"); is_on && is_on->size() == 1)
    corrections_.shorted = is_on->front() != 0;
}

void ScanJournal::append(std::string_view text) {
  const off_t size = lseek(descriptor_, 0, SEEK_END);
  if (write_all(descriptor_, text) && fdatasync(descriptor_) == 0) return;
  const std::string cause = std::strerror(errno);
  // Half a line would run into the next note.
  [[maybe_unused]] const int best_effort = ftruncate(descriptor_, size);
  throw Error("{}: cannot write it: {}", file_.string(), cause);
}

bool ScanJournal::has(const std::string& case_name, double frequency_hz, StagePoint scan_point) const {
  return points_.contains({case_name, frequency_hz, scan_point});
}

void ScanJournal::note_origin(StagePoint origin, StagePoint position) {
  append(fmt::format("# zero {0} {1}\n# stage {2} {3} to {2} {3}\n", origin[0], origin[1], position[0],
                     position[1]));
  origin_ = origin;
  last_leg_ = {position, position};
  has_displayed_positions_ = false;
}

void ScanJournal::note_free_way(const FreeWay& way) {
  append(fmt::format("# travel {} to {} and {} to {}\n", way[0].low, way[0].high, way[1].low, way[1].high));
  free_way_ = way;
}

void ScanJournal::note_corrections(const FixtureCorrections& corrections) {
  if (corrections == corrections_) return;
  if (corrections.open) append(fmt::format("# open correction {:d}\n", *corrections.open));
  if (corrections.shorted) append(fmt::format("# short correction {:d}\n", *corrections.shorted));
  corrections_ = corrections;
}

void ScanJournal::note_leg(const std::optional<Leg>& leg) {
  append(leg ? fmt::format("# stage {} {} to {} {}\n", leg->from[0], leg->from[1], leg->to[0], leg->to[1])
             : "# stage lost\n");
  last_leg_ = leg;
}

void ScanJournal::add(const std::string& case_name, double frequency_hz, StagePoint scan_point,
                      const std::string& channel, Complex impedance) {
  append(fmt::format("{},{},{},{},{},{},{},0,0\n", text_to_cell(case_name), frequency_hz, scan_point[0],
                     scan_point[1], text_to_cell(channel), impedance.real(), impedance.imag()));
  points_.emplace(case_name, frequency_hz, scan_point);
}

Signals ScanJournal::readings() const { return read_signal_csv(file_); }

}  // namespace foucault
