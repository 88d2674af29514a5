#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/signals/storage/builder.h"
#include "foucault/signals/storage/fact_columns.h"

namespace foucault {

/// Gathers what the rows of a signal table say of their cases, channels and series. Rows of version 1, and of
/// a user's own table, may stand among those that state their facts; their cases go through the migration.
class TableFacts {
 public:
  explicit TableFacts(SignalBuilder& builder) : builder_(builder) {}

  /// Takes the facts' columns out of `columns`, which is null if the table has none.
  void start_table(const LabTable& table, std::vector<std::size_t>* columns, bool is_pulse);
  /// `reading` has all but its values. Returns the parts that the row's channel has.
  ChannelInfo::Parts read_row(LabTable& table, const SignalBuilder::Reading& reading, bool states_facts);
  void read_history(std::size_t case_index, std::string_view history, std::string_view origin,
                    bool states_facts);
  /// `signals` are what the builder made.
  void finish(Signals& signals) const;

 private:
  using Cells = std::vector<std::string>;

  /// A channel's last row, which its next one mostly repeats.
  struct ChannelRow {
    std::string name;
    ChannelInfo::Parts parts = ChannelInfo::Parts::both;
    Cells channel_cells, series_cells;
    std::pair<std::size_t, double> series;  ///< Its case and frequency.
  };
  /// What version 1 wrote in the first row of a table.
  struct Account {
    std::vector<std::string> history;
    Origin origin = Origin::unknown;
  };
  struct CaseState {
    bool states_facts = false;
    std::size_t account = 0;
  };

  ChannelRow& row_of(std::string_view channel);
  void read_case(LabTable& table, std::size_t case_index);
  void read_channel(LabTable& table, ChannelRow& row);
  void read_series(LabTable& table, const SignalBuilder::Reading& reading, ChannelRow& row);
  void migrate(Signals& signals) const;

  SignalBuilder& builder_;
  std::optional<FactColumnReader<CaseInfo>> case_columns_;
  std::optional<FactColumnReader<ChannelInfo>> channel_columns_;
  std::optional<FactColumnReader<SeriesInfo>> series_columns_;
  bool is_pulse_ = false;
  std::size_t last_case_ = 0, last_channel_ = 0;
  Cells case_cells_;
  std::vector<ChannelRow> channel_rows_;
  std::vector<CaseState> cases_;
  std::map<std::string, ChannelInfo> stated_channels_;
  std::vector<Account> accounts_{1};
  bool has_account_ = false;
  std::string last_history_;
  std::vector<std::string> history_;
};

/// What a row's origin cell says, with the history beside it if the row is of version 1.
Origin origin_in_row(std::string_view word, std::string_view history);

}  // namespace foucault
