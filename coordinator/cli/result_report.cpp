#include "coordinator/cli/result_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "common/system/paragraph.hpp"
#include "common/system/text.hpp"
#include "coordinator/cli/statistics_report.hpp"
#include "coordinator/runs/json.hpp"
#include "coordinator/runs/shard_result.hpp"

namespace ktour {
namespace {

std::string by_start_table(const Board& board, const std::vector<BigCount>& by_start) {
  const Square low = board.box_low();
  const Square high = board.box_high();
  std::map<Cell, std::string> entries;
  std::size_t width = column_name(high.col).size();
  auto count = by_start.begin();
  for (const Cell cell : board.usable_cells()) {
    entries[cell] = with_commas((count++)->str());
    width = std::max(width, entries[cell].size());
  }
  const std::size_t margin = std::to_string(high.row + 1).size();
  std::string table = "Directed tours by start square:\n";
  for (int row = high.row; row >= low.row - 1; --row) {
    table += fmt::format("  {:>{}}", row >= low.row ? std::to_string(row + 1) : "", margin);
    for (int col = low.col; col <= high.col; ++col) {
      const auto entry = [&] { return board.is_usable({col, row}) ? entries[board.cell({col, row})] : "#"; };
      table += fmt::format("  {:>{}}", row >= low.row ? entry() : column_name(col), width);
    }
    table += '\n';
  }
  return table;
}

// A line for each name.
std::string count_list(std::string_view title, const std::vector<std::pair<std::string, BigCount>>& rows) {
  std::size_t name_width = 0;
  std::size_t count_width = 0;
  for (const auto& [name, count] : rows) {
    name_width = std::max(name_width, name.size());
    count_width = std::max(count_width, with_commas(count.str()).size());
  }
  std::string list = fmt::format("{}:\n", title);
  for (const auto& [name, count] : rows)
    list += fmt::format("  {:<{}}  {:>{}}\n", name, name_width, with_commas(count.str()), count_width);
  return list;
}

std::string symmetric_text(const Totals& totals) {
  if (!totals.symmetric || totals.symmetric->empty()) return "";
  std::vector<std::pair<std::string, BigCount>> rows;
  for (const SymmetricCount& kept : *totals.symmetric) {
    rows.emplace_back(kept.motion, kept.undirected);
    std::ranges::replace(rows.back().first, '_', '-');
  }
  return count_list("Undirected tours that each motion keeps", rows);
}

// Moves with equal counts share a row, the most used first.
std::string by_move_table(const Board& board, const std::vector<MoveCount>& by_move) {
  std::map<BigCount, std::vector<std::string>, std::greater<>> names;
  for (const MoveCount& part : by_move)
    names[part.directed].push_back(move_name(board, {part.from, part.to}));
  std::string text = names.empty() ? "" : "Directed tours through each move, in either direction:\n";
  for (const auto& [count, moves] : names) {
    const std::size_t width = with_commas(names.begin()->first.str()).size();
    const std::string lead = fmt::format("  {:>{}}  ", with_commas(count.str()), width);
    const std::string list = fmt::format("{}", fmt::join(moves, " "));
    text += lead.size() < kScreenWidth / 2 ? paragraph(lead, list) : lead + list + '\n';
  }
  return text;
}

std::string breakdown_text(const Question& question, const Totals& totals) {
  const Board& board = question.board;
  std::vector<std::pair<std::string, BigCount>> rows;
  std::string text;
  if (totals.by_next) {
    for (const NextCount& part : *totals.by_next) rows.emplace_back(board.name(part.next), part.directed);
    text += count_list(question.start || question.closed ? "Directed tours by next square"
                                                         : "Directed tours by first square",
                       std::exchange(rows, {}));
  } else if (!totals.by_start.empty() && !question.start && board.layers() == 1 && board.graph() == nullptr) {
    text += by_start_table(board, totals.by_start);
  } else if (!totals.by_start.empty() && !question.start) {
    for (const Cell cell : board.usable_cells())
      rows.emplace_back(board.name(cell), totals.by_start[rows.size()]);
    text += count_list("Directed tours by start", std::exchange(rows, {}));
  }
  if (totals.by_move) text += by_move_table(board, *totals.by_move);
  if (!totals.by_ends) return text;
  for (const EndsCount& part : *totals.by_ends) {
    if (part.directed > 0)
      rows.emplace_back(board.name(part.start) + ' ' + board.name(part.end), part.directed);
  }
  return text + count_list(totals.modulo == 0 ? "Directed tours by start and end, where there are any"
                                              : "Directed tours by start and end, where the residue is not 0",
                           rows);
}

void add_breakdown_keys(Json& json, const Board& board, const Totals& totals) {
  if (totals.symmetric) {
    json["symmetric"] = Json::object();
    for (const SymmetricCount& kept : *totals.symmetric)
      json["symmetric"][std::string(kept.motion)] = kept.undirected.str();
  }
  if (totals.by_next) {
    json["by_next"] = Json::object();
    for (const NextCount& part : *totals.by_next)
      json["by_next"][board.name(part.next)] = part.directed.str();
  }
  if (totals.by_move) {
    json["by_move"] = Json::object();
    for (const MoveCount& part : *totals.by_move)
      json["by_move"][move_name(board, {part.from, part.to})] = part.directed.str();
  }
  if (!totals.by_ends) return;
  for (const EndsCount& part : *totals.by_ends)
    json["by_ends"][board.name(part.start)][board.name(part.end)] = part.directed.str();
}

// For each kind of details, its words in the closing line and its keys in the summary.
std::string engine_words(std::monostate /*none*/) { return ""; }
void add_details(Json& /*json*/, std::monostate /*none*/) {}

std::string engine_words(const WalkDetails& walk) {
  return walk.for_count ? "walk, the cheaper engine here" : fmt::format("walk, {} kernel", walk.kernel);
}

void add_details(Json& json, const WalkDetails& walk) {
  json["kernel"] = walk.kernel;
  if (walk.split_depth) json["split_depth"] = *walk.split_depth;
}

std::string engine_words(const SweepDetails& sweep) {
  std::string words = sweep.slices ? "halves" : "sweep";
  if (sweep.passes > 1) words += fmt::format(" in {} {}", sweep.passes, sweep.slices ? "slices" : "passes");
  if (sweep.stages > 0)
    words += fmt::format(", {} through {} of scratch", counted(sweep.stages, "stage"),
                         rough_bytes(sweep.scratch_bytes));
  return words;
}

void add_details(Json& json, const SweepDetails& sweep) {
  json["passes"] = sweep.passes;
  json["work"] = sweep.work;
  if (sweep.base_work) json["base_work"] = *sweep.base_work;
  if (sweep.slices) json["slices"] = slices_json(*sweep.slices);
  if (sweep.stages > 0)
    json.update({{"stages", sweep.stages},
                 {"scratch_bytes", sweep.scratch_bytes},
                 {"moved_bytes", sweep.moved_bytes}});
  if (!sweep.checked_by.empty()) json["checked_by"] = sweep.checked_by;
  if (!sweep.second_slices.empty()) json["second_slices"] = slices_json(sweep.second_slices);
}

void add_details(Json& json, const MergeDetails& merge) {
  json["shards"] = merge.shards;
  json["shard_seconds"] = merge.shard_seconds;
  json["slowest_shard_seconds"] = merge.slowest_shard_seconds;
}

std::string closing_line(const Result& result, const MergeDetails& merge) {
  return fmt::format("Merged {}: {} in all, the slowest {}.\n",
                     counted(merge.shards, result.double_checked ? "double-checked shard" : "shard"),
                     rough_duration(merge.shard_seconds), rough_duration(merge.slowest_shard_seconds));
}

template <class EngineDetails>
std::string closing_line(const Result& result, const EngineDetails& details) {
  if (result.tasks == 0) return "";
  const auto workers = static_cast<std::uint64_t>(result.workers);
  return fmt::format("Took {}: {}{}, {}{}.\n", rough_duration(result.seconds), engine_words(details),
                     result.double_checked ? ", double-checked" : "", counted(result.tasks, "task"),
                     workers == 0 ? " in one process" : " on " + counted(workers, "agent"));
}

std::string result_text(const Result& result) {
  std::string text = result.question.describe();
  if (result.totals && result.totals->modulo != 0) text += ", modulo " + with_commas(result.totals->modulo);
  text += '\n';
  text[0] = static_cast<char>(std::toupper(text[0]));
  if (result.totals) {
    text += labelled_counts(*result.totals);
    text += symmetric_text(*result.totals);
    if (!result.reason.empty()) {
      text += fmt::format("No tour exists: {}.\n", result.reason);
    } else {
      text += breakdown_text(result.question, *result.totals);
    }
  } else if (!result.selected) {
    text += "Stopped at --limit, so this is a partial listing and no total is given.\n";
  }
  if (const auto& file = result.file) {
    const Listing listing = listing_of(result.method).value();
    const std::string noun =
        std::string(listing == Listing::kSelection ? "selected" : listing_name(listing)) + " tour";
    text += fmt::format("Wrote {} to {}.\n", counted(file->tours, noun),
                        file->path == "-" ? "standard output" : in_quotes(file->path));
  } else if (result.selected) {
    text += fmt::format("Selected {}.\n", counted(*result.selected, "tour"));
  }
  if (result.statistics) {
    const std::string figures = statistics_text(*result.statistics, result.question);
    text += figures.substr(figures.find('\n')) + '\n';  // the question has been named
  }
  return text +
         std::visit([&](const auto& details) { return closing_line(result, details); }, result.details);
}

Json result_json(std::string_view command, const Result& result) {
  Json json = summary_json(command, result.question);
  json["complete"] = result.totals || result.selected;
  if (const auto& totals = result.totals) {
    if (totals->modulo != 0) json.update({{"modulo", std::to_string(totals->modulo)}, {"proved", true}});
    json["counts"] = {{"directed", totals->directed.str()}, {"undirected", totals->undirected.str()}};
    if (totals->distinct) json["counts"]["distinct"] = totals->distinct->str();
    const auto cells = totals->by_start.empty() ? Tour() : result.question.board.usable_cells();
    for (std::size_t i = 0; i < cells.size(); ++i)
      json["by_start"][result.question.board.name(cells[i])] = totals->by_start[i].str();
    add_breakdown_keys(json, result.question.board, *totals);
  } else if (!result.selected) {
    json["partial"] = Json::object();
    if (result.file) json["partial"]["written"] = std::to_string(result.file->tours);
  }
  if (result.selected) json["selected"] = std::to_string(*result.selected);
  if (result.statistics) add_statistics_keys(json, *result.statistics, result.question);
  if (!result.reason.empty()) json["reason"] = result.reason;
  if (const auto& file = result.file) {
    json["file"] = {{"path", file->path},
                    {"format", file->format},
                    {"tours", std::to_string(file->tours)},
                    {"bytes", file->bytes}};
    if (!file->checksum.empty()) json["file"]["checksum"] = file->checksum;
  }
  if (!std::holds_alternative<std::monostate>(result.details) || result.reason.empty())
    json["engine"] = engine_name(result.method);
  std::visit([&](const auto& details) { add_details(json, details); }, result.details);
  if (result.double_checked) json["double_checked"] = true;
  json["workers"] = result.workers;
  json["tasks"] = result.tasks;
  json["seconds"] = result.seconds;
  return json;
}

}  // namespace

std::string labelled_counts(const Totals& totals) {
  // Among residues, any may be the longest.
  const BigCount widest = std::max({totals.directed, totals.undirected, totals.distinct.value_or(0)});
  const auto line = [&](std::string_view label, const BigCount& count) {
    return fmt::format("  {:<11} {:>{}}\n", label, with_commas(count.str()),
                       with_commas(widest.str()).size());
  };
  return line("directed", totals.directed) + line("undirected", totals.undirected) +
         (totals.distinct ? line("distinct", *totals.distinct) : "");
}

std::string result_summary(std::string_view command, const Result& result, const std::optional<Shard>& shard,
                           bool as_json) {
  if (!shard && !as_json) return result_text(result);
  Json json = result_json(command, result);
  if (result.stage) json.update({{"stage", result.stage->number}, {"stages", result.stage->count}});
  const bool has_sums = !result.stage || result.stage->number == result.stage->count;
  if (shard && has_sums) add_shard_keys(json, result, *shard);
  return json_line(json);
}

}  // namespace ktour
