#pragma once

#include <vector>

#include "foucault/hardware/acquire.h"
#include "foucault/hardware/scan_journal.h"

// Where a scan takes the stage, settled before anything moves.
namespace foucault {

/// In the scenario's order, so that every row of a raster runs the same way and has the same backlash.
std::vector<StagePoint> scan_path(const Scan& scan);

/// The stage's coordinates of the scan's zero: where it stands for a new scan, else by the journal. Where
/// the controller may have lost its position since, it is an InputError that says how to go on.
StagePoint scan_origin(const ScanJournal& journal, StagePoint position, AcquireOptions::Origin choice);

/// Refuses a path that leaves the stage's travel, and warns where the ends of that are unknown.
void check_travel(const std::vector<StagePoint>& path, StagePoint origin, const Stage::State& state,
                  const AcquireOptions& options);

}  // namespace foucault
