#pragma once

namespace foucault::probes {

/// What a probe's model must serve.
struct Demand {
  /// What lies in the layers, and sends a field back to the cores.
  enum class Bodies {
    none,
    voids,  ///< They can do no more than take the layers' reflection away.
    any
  };

  double tolerance = 1e-2;  ///< Of the bodies' signal.
  Bodies bodies = Bodies::none;
  bool operator==(const Demand&) const = default;
};

}  // namespace foucault::probes
