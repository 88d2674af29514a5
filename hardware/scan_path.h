#pragma once

#include <optional>
#include <vector>

#include "foucault/hardware/acquire.h"
#include "foucault/hardware/scan_journal.h"

// Where a scan takes the stage, settled before anything moves. Points are from the scan's zero.
namespace foucault {

/// In the scenario's order, so that every row of a raster runs the same way and has the same backlash.
std::vector<StagePoint> scan_path(const Scan& scan);

/// The stage's coordinates of the scan's zero: where it stands for a new scan, else by the journal. Where
/// the controller may have lost its position since, it is an InputError that says how to go on.
StagePoint scan_origin(const ScanJournal& journal, const Stage::State& state, AcquireOptions::Origin choice);

/// The points that the stage's steps really give, with a warning if they differ. Two points that fall on one
/// step are an InputError.
std::vector<StagePoint> on_whole_steps(const std::vector<StagePoint>& path, const Stage::State& state,
                                       const Progress& progress);

/// How far the stage may go: as stated, or by the limits of a homed controller. A path that leaves it, or
/// that moves along an axis whose travel is unknown, is an InputError.
FreeWay checked_free_way(const std::vector<StagePoint>& path, StagePoint origin, const Stage::State& state,
                         const ScanJournal& journal, const AcquireOptions& options);

/// The moves from one point to another: none if they are the same, and two where the controller would drop
/// so short a one. It is an InputError if there is no room for that detour.
std::vector<StagePoint> moves_between(StagePoint from, StagePoint to, const Stage::State& state,
                                      const FreeWay& way);

}  // namespace foucault
