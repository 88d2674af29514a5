#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/inspection/problem/inspection.h"
#include "foucault/inspection/shapes/freedom.h"
#include "foucault/inspection/study_plan.h"
#include "foucault/support/progress.h"

namespace foucault {

/// A number that the scenario leaves open: `simulate` draws it, `invert` fits it. It is in the unit that
/// its key names, not in SI.
struct Range {
  std::string key;  ///< Such as "defects.0.depth_mm", "layer.0.conductivity_s_per_m" or "probe.lift_off_mm".
  double min = 0;
  double max = 0;
  bool logarithmic = false;
  std::vector<double> grid;  ///< If not empty, `simulate` takes each of these and draws nothing.
  Bounds allowed;            ///< What the key can take at all.
  Meaning meaning;

  /// The value at a fraction of the way from `min` to `max`, on the range's own scale.
  [[nodiscard]] double at(double fraction) const;
};

/// One specimen of a scenario, with every number fixed.
struct Case {
  std::string name;
  std::string label;
  std::string group;
  bool is_test = false;
  Inspection inspection;
  /// Each open number under its key, and the first defect's place and size: "x_mm", "top_mm", "width_mm",
  /// "height_mm" and, in 3D, "length_mm". One that is open at a face also has "depth_mm", its reach from
  /// there.
  std::map<std::string, double> numbers;

  /// `inspection` is `centred` shifted by `shift`. Copies of a defect along x have the same `centred`.
  Inspection centred;
  double shift = 0;

  /// What it took from its defects' lists of shapes and sides, such as {"circle", "far"}.
  std::vector<std::string> choices;
  std::vector<Freedom> freedoms;  ///< One for each defect.
};

/// One [[case]] table, which stands for the cases from `first` to `first + count`.
struct CaseFamily {
  std::string name;
  std::size_t first = 0;
  std::size_t count = 1;
  std::size_t variants = 1;   ///< The combinations of its lists of shapes and sides; 1 without lists.
  std::vector<Range> ranges;  ///< Those of the set-up, then those of its defects.
};

struct FitPlan;

/// A checked scenario. Copies are cheap, and any number of threads may use one.
class Scenario {
 public:
  struct Content;
  explicit Scenario(std::shared_ptr<const Content> content) : content_(std::move(content)) {}

  /// The file that messages should name.
  [[nodiscard]] const std::string& source() const;
  /// TOML with the defaults filled in, which reads back as the same scenario.
  [[nodiscard]] std::string resolved() const;
  /// A hash of all that decides the cases: comments, layout, [study] and [fit] do not count.
  [[nodiscard]] std::uint64_t fingerprint() const;

  /// With each open number in the middle of its range. Frequencies, scan and channels hold for all cases.
  [[nodiscard]] const Setup& setup() const;
  /// Whether its fields vary in all three directions.
  [[nodiscard]] bool is_3d() const;
  [[nodiscard]] double tolerance() const;
  /// The same scenario with another tolerance; one that the key would not take is an InputError.
  [[nodiscard]] Scenario with_tolerance(double tolerance) const;
  [[nodiscard]] std::uint64_t seed() const;
  [[nodiscard]] const StudyPlan& study() const;
  /// Whether the file has a [study] that differs from the defaults.
  [[nodiscard]] bool has_study() const;
  /// Null if the file has no [fit].
  [[nodiscard]] const FitPlan* fit_plan() const;
  /// The probe's fixed numbers, by keys such as "probe.coil.0.turns".
  [[nodiscard]] std::map<std::string, double> probe_numbers() const;

  [[nodiscard]] std::size_t case_count() const;
  /// The same for an index whatever was drawn before.
  [[nodiscard]] Case draw(std::size_t index) const;
  /// The index of the case of that name; an InputError if there is none.
  [[nodiscard]] std::size_t find_case(const std::string& name) const;
  /// Every key that a case's `numbers` may hold, sorted.
  [[nodiscard]] std::vector<std::string> number_keys() const;

  /// At least one: a scenario with no [[case]] has the sound specimen.
  [[nodiscard]] const std::vector<CaseFamily>& families() const;
  /// A family's case with one value for each of its `ranges`. Values within the ranges give a valid
  /// inspection, and others an InputError if they do not.
  [[nodiscard]] Case realise(std::size_t family, std::span<const double> values,
                             std::size_t variant = 0) const;

 private:
  std::shared_ptr<const Content> content_;
};

/// The [fit] table: what `run` fits to its single test cases.
struct FitPlan {
  Scenario candidates;  ///< The same set-up, with the cases of [fit].
  std::optional<double> noise_of_peak;
};

/// Reads and checks all of a scenario. A fault is an InputError that names the file, the line and the key.
/// Numbers that look as if they were typed in another unit get a warning.
Scenario read_scenario(const std::filesystem::path& file, const Progress& progress = {});
/// The same from text; `source` is the name that messages give it.
Scenario parse_scenario(std::string_view text, const std::string& source, const Progress& progress = {});

}  // namespace foucault
