#include "common/tours/read/clues.hpp"

#include <map>
#include <set>

#include "common/system/text.hpp"
#include "common/table/judge.hpp"
#include "common/tours/read/grid_blocks.hpp"

namespace ktour::table {
namespace {

constexpr std::string_view kBlankMark = "blank";

class ClueReader {
 public:
  explicit ClueReader(const ClueOptions& options) : options_(options) {
    for (const std::string_view mark : split(options.hole_marks, ", ")) {
      if (!mark.empty()) hole_marks_.emplace_back(mark);
    }
  }

  ClueGrid read(LineReader& lines) {
    std::vector<std::string> words;
    std::ranges::copy_if(hole_marks_, std::back_inserter(words),
                         [](const std::string& mark) { return !is_digit(mark.back()); });
    RowQueue queue(lines, {options_.remarks.warn, nullptr, true, words});
    Rows rows;
    for (const Row* row = nullptr; (row = queue.peek(rows.size())) != nullptr; rows.push_back(*row)) {
      if (row->count(Token::kName) > 0 && !is_axis(*row))
        throw InputError("line {} has square names; clues are a grid of steps", row->line());
      if (!rows.empty() && row->gap >= kNewList)
        throw InputError("line {} begins another grid; a file holds the clues of one board", row->line());
    }
    queue.expect_no_empty_record();
    if (rows.empty())
      throw InputError("it has no grid of clues: numbers, with 0, '.', '-' or '_' for the unknown ones");
    has_title_ = rows.front().line() > 1;

    // A line above that states the size is one, if the rest is a grid of that size.
    if (rows.size() > 2 && rows[0].cell_count() != rows[1].cell_count()) {
      Judge<ClueGrid> below;
      below.hear({}, [&] { return judge(RowSpan(rows).subspan(1)); });
      if (below.has_result()) {
        ClueGrid grid = below.decide();
        const std::size_t delimiters = rows[0].count(Token::kDelimiter);
        const bool is_full_row = delimiters > 1 && delimiters == rows[1].count(Token::kDelimiter);
        if (states_size(rows[0], grid.board.rows(), grid.board.cols())) {
          if (!is_full_row) return grid;
          throw two_readings(fmt::format("line {}", rows[0].line()), {"the grid's size", "delete it"},
                             {"a row of clues", "write 0 for each unknown step"});
        }
      }
    }
    ClueGrid grid = judge(rows);
    const auto ends_empty = [](const Row& row) {
      return row.tokens.back().text == "," || row.tokens.back().text == ";";
    };
    if (std::ranges::all_of(rows, ends_empty) && grid.board.cols() < std::ssize(rows.back().fields()))
      options_.remarks.warn(fmt::format("every row ends in an empty field; the board is taken to have {}",
                                        counted(grid.board.cols(), "column")));
    return grid;
  }

 private:
  ClueGrid judge(RowSpan rows) const {
    expect_no_decimal_commas(rows);
    // Labels are plainly such if they meet at an empty corner, or a bar sets off them alone.
    const Labels likely = likely_labels(rows);
    const bool set_off =
        likely.left && rows.back().count(Token::kDelimiter) == 1 && rows.back().cell_count() > 2;
    const Row& axis = likely.above ? rows.front() : rows.back();
    const std::size_t delimiters = axis.count(Token::kDelimiter);
    const bool fills_corner = likely.left && axis.tokens.front().is_cell() && delimiters > 1 &&
                              delimiters == rows[rows.size() / 2].count(Token::kDelimiter);
    if ((likely.meet() && !fills_corner) || set_off) {
      const Rows inner = likely.take_off(rows);
      const Table table = table_of(inner);
      if (spans(likely, rows, table, 0)) return grid_of(table);
    }
    Judge<ClueGrid> judge;
    for (const Labels labels : possible_labels(rows)) {
      if (labels.any() && !likely.any()) break;
      const Rows inner = labels.take_off(rows);
      const Reading reading = labels.any()
                                  ? Reading{labels.meet() ? "clues with labels of rows and columns"
                                            : labels.above || labels.below ? "clues with labels of columns"
                                                                           : "clues with labels of rows",
                                            "delete those labels"}
                                  : Reading{"clues that count along its edge", "put each row in brackets"};
      judge.hear(reading, [&] {
        const Table table = table_of(inner);
        ClueGrid grid = grid_of(table);
        const bool fits = spans(labels, rows, table, 0) || (labels.meet() && spans(labels, rows, table, 1));
        if (!fits || (labels.any() && grid.clues.empty() && judge.has_result()))
          throw InputError("they are no labels");
        return grid;
      });
    }
    return judge.decide();
  }

  // Whether each axis has a label for each column, and so many more.
  static bool spans(Labels labels, RowSpan rows, const Table& table, std::size_t more) {
    return (!labels.above || rows.front().cell_count() == table.cols + more) &&
           (!labels.below || rows.back().cell_count() == table.cols + more);
  }

  Table table_of(RowSpan rows) const {
    const std::size_t widest = std::ranges::max(rows, {}, &Row::cell_count).cell_count();
    if (const auto fields = lay_out(rows, Layout::kFields)) return without_padding(*fields, rows);
    if (is_hole(kBlankMark)) {
      if (const auto lined_up = lay_out(rows, Layout::kLinedUp)) return *lined_up;
    }
    if (const auto in_order = lay_out(rows, Layout::kInOrder)) {
      const auto lined_up = lay_out(rows, Layout::kLinedUp);
      if (!lined_up || lined_up->cols == in_order->cols || rows.back().bracket != '\0' || rows.size() < 3 ||
          is_shifted(*lined_up))
        return *in_order;
      throw InputError(
          "line {}: the rows have blanks among their cells; if those are holes, give --hole-marks blank, and "
          "else line the rows up",
          rows[0].line());
    }
    const Row& row = *std::ranges::find_if(
        rows, [&](const Row& other) { return other.cell_count() != widest || widest == 0; });
    throw InputError(
        "line {} has {} for {}; write 0 or '.' for an unknown step and # for a hole, or give --hole-marks "
        "blank if the rows line up",
        row.line(), counted(row.cell_count(), "cell"), counted(widest, "column"));
  }

  // A paste often shifts the first row alone.
  static bool is_shifted(const Table& table) {
    for (std::size_t i = 2 * static_cast<std::size_t>(table.cols); i < table.cells.size(); ++i) {
      if ((table.cells[i] == nullptr) != (table.cells[i - table.cols] == nullptr)) return false;
    }
    return !table.has_empty_column();
  }

  // Where unknown steps have a sign of their own, the empty fields around the grid are none.
  Table without_padding(const Table& table, RowSpan rows) const {
    const auto is_a_sign = [&](const Token* cell) { return cell != nullptr && is_unknown(sign_of(cell)); };
    Table inner = table.without_empty_margins();
    if (std::ranges::any_of(table.cells, is_a_sign) && !inner.has_empty_cell()) return inner;
    if (has_title_ && rows[0].cell_count() == 0)
      throw two_readings(fmt::format("line {}", rows[0].line()),
                         {"a row of unknown steps", "delete the title"},
                         {"a gap below the title", "delete it"});
    return table;
  }

  // "__" is "_", and "00" is "0".
  static std::string sign_of(const Token* cell) {
    if (cell == nullptr) return std::string(kBlankMark);
    if (cell->is(Token::kNumber)) return std::to_string(cell->value());
    const std::string_view text = cell->text;
    return std::string(text.find_first_not_of(text[0]) == std::string_view::npos ? text.substr(0, 1) : text);
  }

  bool is_hole(std::string_view sign) const {
    return sign == "#" || std::ranges::any_of(hole_marks_, [&](const std::string& mark) {
             return mark == sign || (sign.size() == 1 && !is_digit(sign[0]) &&
                                     mark.find_first_not_of(sign) == std::string::npos);
           });
  }

  bool is_unknown(const std::string& sign) const {
    static const std::set<std::string> signs{
        "0", ".", "-", "_", "?", "-1", "·", "None", "null", "NaN", "nan", "NA", std::string(kBlankMark)};
    return signs.contains(sign) && !is_hole(sign);
  }

  ClueGrid grid_of(const Table& table) const {
    const auto place = [&](std::size_t i) {
      return fmt::format("line {}, cell {}", table.lines[i / table.cols], i % table.cols + 1);
    };
    const auto square = [&](std::size_t i) {
      return Square{static_cast<int>(i % table.cols), table.rows - 1 - static_cast<int>(i / table.cols)};
    };
    std::vector<Square> holes;
    std::set<std::string> unknowns;
    std::map<int, std::size_t> index_of_step;
    for (std::size_t i = 0; i < table.cells.size(); ++i) {
      const Token* const cell = table.cells[i];
      const std::string sign = sign_of(cell);
      if (is_hole(sign)) {
        holes.push_back(square(i));
      } else if (is_unknown(sign)) {
        unknowns.insert(sign);
      } else if (!cell->is(Token::kNumber) || cell->value() < 0) {
        throw InputError(
            "{}: {} is no step; write 0 or '.' for an unknown one, or give --hole-marks={} if it is a hole",
            place(i), in_quotes(cell->text), in_quotes(sign));
      } else if (!index_of_step.emplace(cell->value(), i).second) {
        throw InputError("{}: the clue {} is used twice; it is also at {}", place(i), sign,
                         place(index_of_step[cell->value()]));
      }
    }
    if (unknowns.size() > 1 && holes.empty()) {
      throw InputError(
          "it has both {} and {} for cells without a clue; if one is a hole, name it, as in --hole-marks={}, "
          "and else write them alike",
          in_quotes(*unknowns.begin()), in_quotes(*unknowns.rbegin()), in_quotes(*unknowns.begin()));
    }
    ClueGrid grid{Board(table.rows, table.cols, holes), {}};
    for (const auto& [step, i] : index_of_step) {
      if (static_cast<Cell>(step) > grid.board.usable_count())
        throw InputError("{}: the clue is {}, and the steps run from 1 to {}", place(i), step,
                         grid.board.usable_count());
      grid.clues.push_back({static_cast<std::uint32_t>(step), grid.board.cell(square(i))});
    }
    return grid;
  }

  const ClueOptions& options_;
  std::vector<std::string> hole_marks_;
  bool has_title_ = false;
};

}  // namespace
}  // namespace ktour::table

namespace ktour {

ClueGrid parse_clues(ByteSource stored, const ClueOptions& options) try {
  constexpr std::size_t kLargestBytes = 16 << 20;
  LineReader lines(memory_bytes(decoded_text(std::move(stored), kLargestBytes)));
  ClueGrid grid = table::ClueReader(options).read(lines);
  options.remarks.summary(fmt::format("{} on {}", counted(grid.clues.size(), "clue"), grid.board.describe()));
  return grid;
} catch (const InvalidFile& fault) {
  throw InputError("line {}: {}", fault.line(), fault.what());
}

ClueGrid read_clues(const std::string& path, const ClueOptions& options) {
  ByteSource bytes = file_bytes(path);
  try {
    return parse_clues(std::move(bytes), options);
  } catch (const InputError& error) {
    throw InputError("{}: {}", in_quotes(path), error.what());
  }
}

std::string clue_list(const ClueGrid& grid) {
  std::string list;
  for (const auto [step, cell] : grid.clues)
    list += fmt::format("{}{}:{}", list.empty() ? "" : ",", step, grid.board.name(cell));
  return list;
}

}  // namespace ktour
