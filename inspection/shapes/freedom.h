#pragma once

namespace foucault {

/// Whether a defect's outline is open as its ranges are, to be drawn or fitted; and if so, where its mouth
/// is.
enum class Freedom {
  none,
  buried,
  open_at_top,    ///< Wall loss or a crack, whose depth varies along its mouth.
  open_at_bottom  ///< The same, from the far side.
};

}  // namespace foucault
