#pragma once

#include <optional>

#include "foucault/inspection/shapes/body_outline.h"
#include "foucault/inverse/fit/forward_model.h"

// Lengths in this library are in millimetres.
namespace foucault::outline {

/// One number of an outline's bounding box.
struct Limit {
  double min = 0;
  double max = 0;
  std::optional<std::size_t> unknown;  ///< Its place among the model's unknowns, unless it is fixed.
};

/// What a scenario allows of a free outline. One that is open has its mouth at depth 0 and reaches down from
/// there, whichever side it is on.
struct Limits {
  enum class Kind {
    buried,
    wall_loss,
    crack,            ///< Its corners are evenly spaced along it.
    crack_at_feature  ///< Likewise, and it starts at x = 0, on a hole's wall or an edge.
  };

  Kind kind = Kind::buried;
  Limit x;  ///< Of its middle.
  Limit top;
  Limit width;
  Limit height;

  [[nodiscard]] bool is_open() const { return kind != Kind::buried; }
  [[nodiscard]] bool is_crack() const { return is_open() && kind != Kind::wall_loss; }
};

/// A value for all unknowns, and an outline whose bounding box agrees with them.
struct Guess {
  fit::Point point;
  Polygon outline;
};

/// An outline where it lies in the specimen.
struct Placed {
  Polygon outline;
  double wall = 0;  ///< The thickness of the metal that holds it.
  bool opens_at_bottom = false;
};

/// What the fit of an outline needs of the physics. It serves one fit, and throws Error where it fails.
class OutlineModel {
 public:
  virtual ~OutlineModel() = default;

  [[nodiscard]] virtual const Limits& limits() const = 0;
  /// The same unknowns with a plain shape in the outline's place.
  [[nodiscard]] virtual const fit::ForwardModel& plain() const = 0;
  [[nodiscard]] virtual Placed placed(const Guess& guess) const = 0;
  /// Whether each unknown of the outline costs a solve, so that they must be few.
  [[nodiscard]] virtual bool pays_for_slopes() const { return false; }

  /// The readings for the first guess, then for the others, which are nearby and have as many corners.
  virtual std::vector<fit::Readings> around(std::span<const Guess> guesses,
                                            fit::ForwardModel::Accuracy accuracy) = 0;

  /// A model whose answers are only a sketch makes them exact at this guess, and so nearly right round it.
  /// Others do nothing, and return false.
  virtual bool anchor(const Guess& /*guess*/) { return false; }
};

}  // namespace foucault::outline
