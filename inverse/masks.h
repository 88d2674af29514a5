#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "foucault/signals/signals.h"
#include "foucault/support/hdf5.h"

// Each case's defects as a picture, for networks that learn to draw them.
namespace foucault::inverse {

inline constexpr hdf5::Format masks_format{"foucault masks", 1};

/// Equal pixels side by side, in millimetres.
struct PixelAxis {
  double from = 0;  ///< The first one's edge.
  double step = 0;
  std::size_t count = 0;
};

/// From edge to edge; the last pixel may end beyond `to`. Anything but a rising run is an InputError.
PixelAxis pixels_between(double from, double to, double step);
std::vector<double> pixel_centres(const PixelAxis& axis);

struct MaskGrid {
  PixelAxis x;
  PixelAxis depth;
};

/// An axis that is not given holds all the cases' outlines, and the surface. Its pixels are as large as the
/// other's or, with neither given, a 64th of the longer side.
MaskGrid mask_grid(const Signals& signals, std::optional<PixelAxis> x, std::optional<PixelAxis> depth);

/// The share of each pixel that lies in any of the outlines, over (depth, x).
std::vector<float> mask_of(const std::vector<OutlineMm>& outlines, const MaskGrid& grid);

/// Only the cases of the signals are needed. One that may have a defect, but has no outline, is an
/// InputError.
void write_masks(const std::filesystem::path& file, const Signals& signals, const MaskGrid& grid);

}  // namespace foucault::inverse
