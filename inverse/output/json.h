#pragma once

#include <nlohmann/json_fwd.hpp>

#include "foucault/inverse/training.h"

namespace foucault::inverse {

using Json = nlohmann::ordered_json;

/// A list of {case, label, confidence, x_mm, …, intervals, sound, unfamiliar, flags, novelty}.
Json as_json(const std::vector<Answer>& answers);
/// {accuracy, confusion, errors}, each where it applies.
Json as_json(const Scores& scores);
/// {method, accuracy, errors, fit_s, estimators, sizing, notes, …}
Json as_json(const Training& training);

/// Indented, with a last line break. Bytes that are not UTF-8 are replaced.
std::string json_text(const Json& json);
std::string json_text(const std::vector<Answer>& answers);
std::string json_text(const Training& training);

}  // namespace foucault::inverse
