#pragma once

#include "foucault/signals/signals.h"

// What a writer must know of all cases before it writes the first.
namespace foucault {

/// Gives `columns` whatever `info` has and it lacks: a label, a group, a role, numbers and facts.
void add_columns(CaseInfo& columns, const CaseInfo& info);
/// `add_columns` of all its cases.
CaseInfo columns_of(const Signals& signals);

/// Whether all are real traces over time, which are stored as real numbers.
bool holds_pulses(const Signals& header);

}  // namespace foucault
