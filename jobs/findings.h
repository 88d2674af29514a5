#pragma once

#include <functional>
#include <string>

namespace foucault::jobs {

/// What a job found, in each form that a user may ask for. A form that it lacks is empty.
struct Findings {
  using Form = std::function<std::string()>;

  Form text;
  Form json;
  Form html;
  Form csv;
  /// Why the job did not wholly succeed, though what it found stands.
  std::string failure;
};

}  // namespace foucault::jobs
