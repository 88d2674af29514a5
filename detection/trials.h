#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "foucault/signals/tables/lines.h"
#include "foucault/support/progress.h"

namespace foucault::detection {

/// One inspection of one flaw.
struct Trial {
  double size = 0;
  double outcome = 0;  ///< The response; or 1 for a hit, 0 for a miss, and between them a share of hits.
  double weight = 1;   ///< The repeats of one flaw share a weight of 1.
};

struct Trials {
  enum class Kind { response, hit_or_miss };

  Kind kind = Kind::response;
  std::vector<Trial> flawed;
  std::vector<double> unflawed;  ///< The outcomes at sites of size 0.
  std::string size_name = "size";
  std::string outcome_name = "response";
  std::string source;  ///< The file that messages should name.

  [[nodiscard]] double flaw_count() const;
};

/// Which columns of a table hold what. Several columns of responses, or of hits, are repeats.
struct TrialColumns {
  std::string size;
  std::vector<std::string> responses;
  std::vector<std::string> hits;
  /// Rows that agree in it and in size are repeats. By default, a column named id, flaw or flaw_id.
  std::optional<std::string> flaw;
  std::optional<char> decimal_mark;
};

Trials read_trials(Lines lines, const TrialColumns& columns, const Progress& progress = {});

}  // namespace foucault::detection
