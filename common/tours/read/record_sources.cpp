// ktour's CSV and JSON Lines: a tour a line, with notes about it. They may have been through a spreadsheet, a
// data frame or jq, so fields are found by name. Lines just as ktour writes them take a shorter way.
#include <array>
#include <bit>
#include <boost/tokenizer.hpp>
#include <charconv>
#include <cmath>
#include <cstring>
#include <map>

#include "common/system/errors.hpp"
#include "common/system/text.hpp"
#include "common/tours/read/json_line.hpp"
#include "common/tours/read/sources.hpp"

namespace ktour {
namespace {

constexpr std::array<std::string_view, 4> kNoteNames{"start", "end", "reentrant", "symmetries"};

struct Record {
  std::array<std::string_view, kNoteNames.size()> notes;  // empty if absent
  std::string_view path;
};

// Splits a line of the shape note,note,note,note,path.
std::optional<Record> plain_csv_record(std::string_view line) {
  Record record;
  for (std::string_view& note : record.notes) {
    if (line.empty() || !is_alphanumeric(line.front())) return std::nullopt;
    note = take_word(line);
    if (!line.starts_with(',')) return std::nullopt;
    line.remove_prefix(1);
  }
  record.path = line;
  return record;
}

// Whether eight bytes begin as a1"," does, or with like characters, none of which JSON escapes.
bool begins_with_short_name(const char* text) {
  using Bytes = std::array<unsigned char, 8>;
  constexpr auto kFixedBits = std::bit_cast<std::uint64_t>(Bytes{0xe0, 0xf0, 0xff, 0xff, 0xff});
  constexpr auto kExample = std::bit_cast<std::uint64_t>(Bytes{'a', '1', '"', ',', '"'});
  std::uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  return ((word ^ kExample) & kFixedBits) == 0;
}

// Only for a line that has the very bytes that ktour writes, which is then read twice as fast.
[[gnu::flatten]] std::optional<Record> plain_json_record(std::string_view line) {
  const auto skip = [&]<std::size_t kSize>(const char(&text)[kSize]) {
    if (line.size() < kSize - 1 || std::memcmp(line.data(), text, kSize - 1) != 0) return false;
    line.remove_prefix(kSize - 1);
    return true;
  };
  const auto take = [&](std::string_view& note) {
    if (!line.empty() && is_alphanumeric(line.front())) note = take_word(line);
    return !note.empty();
  };
  Record record;
  auto& [start, end, reentrant, symmetries] = record.notes;
  if (!skip(R"({"start":")") || !take(start) || !skip(R"(","end":")") || !take(end) ||
      !skip(R"(","reentrant":)") || !take(reentrant) || (reentrant != "true" && reentrant != "false") ||
      !skip(R"(,"symmetries":)") || !take(symmetries) || symmetries.size() != 1 || !is_digit(symmetries[0]) ||
      !skip(R"(,"path":[")") || !line.ends_with(R"("]})")) {
    return std::nullopt;
  }
  record.path = line.substr(0, line.size() - 3);
  const char* at = record.path.begin();
  while (record.path.end() - at >= 5 && begins_with_short_name(at)) at += 5;
  for (;; at += 3) {
    while (is_alphanumeric(*at)) ++at;  // the closing quote ends it
    if (at == record.path.end()) return record;
    if (record.path.end() - at < 3 || std::memcmp(at, R"(",")", 3) != 0) return std::nullopt;
  }
}

std::optional<bool> parse_truth(std::string_view text) {
  if (text == "true" || text == "false") return text == "true";
  const std::string word = lower_case(text);
  if (word == "true" || word == "1" || word == "yes") return true;
  if (word == "false" || word == "0" || word == "no") return false;
  return std::nullopt;
}

// A spreadsheet may write 2 as 2.0 or 2E+00.
std::optional<std::uint64_t> parse_whole(std::string_view text) {
  if (const auto plain = parse_unsigned(text)) return plain;
  double value = -1;
  const bool read = std::from_chars(text.begin(), text.end(), value).ptr == text.end();
  if (!read || !(value >= 0 && value < 1e9) || value != std::floor(value)) return std::nullopt;
  return static_cast<std::uint64_t>(value);
}

class RecordSource : public TourSource {
 public:
  RecordSource(LineReader& lines, const ReadOptions& options) : TourSource(options), lines_(lines) {
    if (options.board) set_board(options.board_reaching({}));
  }

  bool read(WrittenTour& tour) override {
    while (lines_.advance()) {
      try {
        if (has_names(lines_.line()) && read_line(tour)) return true;
      } catch (const InvalidFile& fault) {
        if (!board_) throw;
        lines_.mark_useful();
        tour = {.line = lines_.number(), .fault = fault};
        return true;
      }
    }
    return false;
  }

 protected:
  // Nothing for a line that has no tour. The record lasts until the next call.
  virtual std::optional<Record> parse(std::string_view line) = 0;

  LineReader& lines_;

 private:
  bool read_line(WrittenTour& tour) {
    const auto record = parse(lines_.line());
    if (!record) return false;
    lines_.mark_useful();
    if (!board_) find_board(record->path);
    tour.line = lines_.number();
    read_names(record->path, tour);
    const auto square_named = [&](std::string_view name) -> std::optional<Square> {
      if (board_->graph() == nullptr) return parse_square(name);
      const auto cell = board_->find(name);
      return cell ? std::optional(board_->square(*cell)) : std::nullopt;
    };
    auto& [start, end, reentrant, symmetries] = tour.notes;
    read_note(*record, 0, square_named, start);
    read_note(*record, 1, square_named, end);
    read_note(*record, 2, parse_truth, reentrant);
    read_note(*record, 3, parse_whole, symmetries);
    return true;
  }

  void find_board(std::string_view path) {
    Square corner = extent_of_box(path).first;
    while (!path.empty()) corner = far_corner(corner, parse_square(take_word(path)).value_or(Square{}));
    set_board(options_.board_reaching(corner));
  }

  // It fills the note in place, since copying a fresh std::optional stalls the processor.
  template <class Parse, class Value>
  void read_note(const Record& record, std::size_t which, Parse parse_value,
                 std::optional<Value>& note) const {
    const std::string_view text = record.notes[which];
    note.reset();
    if (text.empty()) return;
    if (auto value = parse_value(text)) {
      // NOLINTNEXTLINE(bugprone-optional-value-conversion)
      note = *value;
    } else if (kNoteNames[which] != "reentrant") {  // a spreadsheet writes true and false in its own language
      throw InvalidFile(lines_.number(), "{} cannot be {}", kNoteNames[which], in_quotes(text));
    }
  }
};

std::vector<std::string> csv_fields(std::string_view line, char separator) {
  using Rules = boost::escaped_list_separator<char>;
  const Rules rules("", std::string(1, separator), "\"");
  std::vector<std::string> fields;
  for (const std::string& field : boost::tokenizer<Rules, const char*>(line.begin(), line.end(), rules)) {
    if (separator != ' ' || !field.empty()) fields.emplace_back(trimmed(field));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

struct CsvColumns {
  char separator = ',';
  std::vector<std::string> names;
  std::array<std::optional<std::size_t>, kNoteNames.size()> notes;
  std::vector<std::size_t> steps;
  bool as_written = false;  // by ktour
};

std::optional<CsvColumns> csv_columns(std::string_view line) {
  if (line.find("s1") == std::string_view::npos && line.find("S1") == std::string_view::npos) return {};
  CsvColumns columns;
  const auto separator = line.find_first_of(",;\t|");
  columns.separator = separator == std::string_view::npos ? ' ' : line[separator];
  columns.names = csv_fields(line, columns.separator);
  std::map<std::uint64_t, std::size_t> steps;
  for (std::size_t i = 0; i < columns.names.size(); ++i) {
    const std::string name = lower_case(columns.names[i]);
    const auto* const note = std::ranges::find(kNoteNames, name);
    if (note != kNoteNames.end()) columns.notes[note - kNoteNames.begin()] = i;
    if (const auto step = name.starts_with('s') ? parse_unsigned(name.substr(1)) : std::nullopt)
      steps[*step] = i;
  }
  // s1 is also a square, so ask for more: steps that count from 1, and a note or little else.
  if (steps.empty() || steps.begin()->first != 1 || steps.rbegin()->first != steps.size()) return {};
  const bool has_notes = columns.notes != decltype(columns.notes){};
  if (!has_notes && (steps.size() < 4 || steps.size() + 1 < columns.names.size())) return {};
  for (const auto& step : steps) columns.steps.push_back(step.second);
  columns.as_written = line.starts_with("start,end,reentrant,symmetries,s1") &&
                       columns.names.size() == kNoteNames.size() + steps.size() &&
                       std::ranges::is_sorted(columns.steps);
  return columns;
}

class CsvSource : public RecordSource {
 public:
  CsvSource(LineReader& lines, const ReadOptions& options, CsvColumns columns)
      : RecordSource(lines, options), columns_(std::move(columns)) {}

  std::string form() const override { return "csv"; }

 private:
  std::optional<Record> parse(std::string_view line) override {
    // A first row that is cut must not pass for a tour of a smaller board.
    if (columns_.as_written && board_ && !line.starts_with("start")) {
      if (const auto record = plain_csv_record(line)) return record;
    }
    fields_ = csv_fields(line, columns_.separator);
    if (fields_ == columns_.names) return std::nullopt;
    if (fields_.size() > columns_.names.size() || fields_.size() <= std::ranges::max(columns_.steps)) {
      throw InvalidFile(lines_.number(), "the row has {} fields, and the header has {}", fields_.size(),
                        columns_.names.size());
    }
    fields_.resize(columns_.names.size());
    path_.clear();
    for (const std::size_t column : columns_.steps) path_.append(fields_[column]).append(" ");
    Record record{{}, path_};
    for (std::size_t i = 0; i < kNoteNames.size(); ++i) {
      if (columns_.notes[i]) record.notes[i] = fields_[*columns_.notes[i]];
    }
    return record;
  }

  CsvColumns columns_;
  std::vector<std::string> fields_;
  std::string path_;
};

class JsonlSource : public RecordSource {
 public:
  using RecordSource::RecordSource;
  std::string form() const override { return "jsonl"; }

 private:
  std::optional<Record> parse(std::string_view line) override {
    if (const auto plain = plain_json_record(line)) return plain;
    if (trimmed(line).starts_with('#') || trimmed(line).starts_with("//")) return std::nullopt;
    Record record;
    const auto path = json_.parse(line, lines_.number()) ? json_.field("path") : std::nullopt;
    if (!path) throw InvalidFile(lines_.number(), "the line is not a whole JSON object with a \"path\"");
    record.path = *path;
    for (std::size_t i = 0; i < kNoteNames.size(); ++i)
      record.notes[i] = json_.field(kNoteNames[i]).value_or("");
    return record;
  }

  JsonLine json_;
};

}  // namespace

std::unique_ptr<TourSource> csv_source(LineReader& lines, const ReadOptions& options) {
  auto columns = csv_columns(lines.line());
  if (!columns) return nullptr;
  return std::make_unique<CsvSource>(lines, options, std::move(*columns));
}

std::unique_ptr<TourSource> jsonl_source(LineReader& lines, const ReadOptions& options) {
  const std::string_view line = lines.line();
  // A vertex may have any name, but only a key has a colon after it.
  const auto has_once = [&](std::string_view key) {
    int count = 0;
    for (std::size_t at = 0; (at = line.find(key, at)) != std::string_view::npos;)
      count += trimmed(line.substr(at += key.size(), 8)).starts_with(':') ? 1 : 0;
    return count == 1;
  };
  const bool names_are_any_text = options.board && options.board->graph() != nullptr;
  if (!line.starts_with('{') || !trimmed(line).ends_with('}') ||
      (!names_are_any_text && std::ranges::count(line, '{') > 1) || !has_once("\"symmetries\"") ||
      !has_once("\"path\"")) {
    return nullptr;
  }
  lines.hold();
  return std::make_unique<JsonlSource>(lines, options);
}

}  // namespace ktour
