#include "common/board/board.hpp"

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <cassert>

#include "common/board/named_graph.hpp"
#include "common/system/errors.hpp"
#include "common/system/text.hpp"

namespace ktour {

Board::Board(int rows, int cols, const std::vector<Square>& holes, int layers)
    : rows_(rows),
      cols_(cols),
      layers_(layers),
      flat_(layers == 1),
      holes_(std::make_shared<std::vector<Cell>>()),
      box_high_{cols - 1, rows - 1} {
  if (rows < 1 || cols < 1 || layers < 1) throw InputError("a board needs at least one row and one column");
  if (std::max({rows, cols, layers}) > kLongestSide || std::int64_t{rows} * cols * layers > kMostCells) {
    throw LimitError("a {}x{}{} board is too large: the limits are {} on a side and {} cells", rows, cols,
                     layers == 1 ? "" : fmt::format("x{}", layers), with_commas(kLongestSide),
                     with_commas(kMostCells));
  }
  remove(holes);
}

Board::Board(std::shared_ptr<const NamedGraph> graph) : Board(1, static_cast<int>(graph->names().size())) {
  flat_ = false;
  graph_ = std::move(graph);
}

void Board::remove(const std::vector<Square>& holes) {
  if (holes.empty()) return;
  is_hole_.resize(cell_count());
  for (const Square hole : holes) {
    if (!contains(hole)) {
      throw InputError("the hole {} is off the {}x{}{} board", square_name(hole), rows_, cols_,
                       layers_ == 1 ? "" : fmt::format("x{}", layers_));
    }
    is_hole_[cell(hole)] = true;
  }
  list_holes();
}

void Board::list_holes() {
  std::vector<Cell> holes;
  holes.reserve(static_cast<std::size_t>(std::count(is_hole_.begin(), is_hole_.end(), true)));
  for (Cell cell = 0; cell < cell_count(); ++cell) {
    if (is_hole_[cell]) holes.push_back(cell);
  }
  holes_ = std::make_shared<std::vector<Cell>>(std::move(holes));
  if (usable_count() == 0) throw InputError("the board has no squares left: every cell is a hole");
  find_box();
}

void Board::find_box() {
  assert(usable_count() > 0);
  const auto is_empty = [&](Square from, Square to) {
    for (int col = from.col; col <= to.col; ++col) {
      for (Cell at = cell({col, from.row}); at <= cell({col, to.row, layers_ - 1}); ++at) {
        if (!is_hole_[at]) return false;
      }
    }
    return true;
  };
  while (is_empty(box_low_, {box_low_.col, box_high_.row})) ++box_low_.col;
  while (is_empty({box_high_.col, box_low_.row}, box_high_)) --box_high_.col;
  while (is_empty(box_low_, {box_high_.col, box_low_.row})) ++box_low_.row;
  while (is_empty({box_low_.col, box_high_.row}, box_high_)) --box_high_.row;
}

Board Board::with_holes(const std::vector<Square>& more_holes) const {
  Board board = *this;
  board.remove(more_holes);
  return board;
}

Board Board::with_holes_where(std::vector<bool> is_hole_by_cell) const {
  assert(holes().empty() && is_hole_by_cell.size() == cell_count());
  Board board = *this;
  board.is_hole_ = std::move(is_hole_by_cell);
  board.list_holes();
  return board;
}

Board Board::wrapped(Wrap wrap) const {
  if (graph_ && wrap.any()) throw InputError("a graph has no sides to wrap");
  Board board = *this;
  board.wrap_ = wrap;
  board.flat_ = !graph_ && layers_ == 1 && !wrap.any();
  return board;
}

bool operator==(const Board& a, const Board& b) {
  const auto graph_of = [](const Board& board) { return board.graph_ ? board.graph_->checksum() : ""; };
  return a.rows_ == b.rows_ && a.cols_ == b.cols_ && a.layers_ == b.layers_ && a.wrap_ == b.wrap_ &&
         (a.holes_ == b.holes_ || a.holes() == b.holes()) && graph_of(a) == graph_of(b);
}

std::vector<Cell> Board::usable_cells() const {
  std::vector<Cell> cells;
  cells.reserve(usable_count());
  for (int col = box_low_.col; col <= box_high_.col; ++col) {
    const Cell last = cell({col, box_high_.row, layers_ - 1});
    for (Cell at = cell({col, box_low_.row}); at <= last; ++at) {
      if (!is_hole(at)) cells.push_back(at);
    }
  }
  return cells;
}

Cell Board::first_usable() const {
  Cell first = cell(box_low_);
  while (is_hole(first)) ++first;
  return first;
}

std::vector<std::string> Board::names(TourView cells) const {
  std::vector<std::string> out;
  out.reserve(cells.size());
  for (const Cell cell : cells) out.push_back(name(cell));
  return out;
}

std::string Board::name(Cell cell) const {
  if (graph_) return graph_->names()[cell];
  const Square at = square(cell);
  return layers_ > 1 && at.layer == 0 ? square_name(at) + "/1" : square_name(at);
}

std::optional<Cell> Board::find(std::string_view name) const {
  if (graph_) return graph_->find(name);
  const auto at = parse_square(name);
  if (!at || !contains(*at) || (layers_ > 1 && name.find('/') == std::string_view::npos)) return std::nullopt;
  return cell(*at);
}

std::optional<Square> Board::named_place(std::string_view name, std::string_view role) const {
  if (name == "centre" || name == "center") {
    if (rows_ % 2 == 1 && cols_ % 2 == 1 && layers_ % 2 == 1)
      return Square{cols_ / 2, rows_ / 2, layers_ / 2};
    throw InputError("{} {}: a board of {} has no centre square", role, name, describe());
  }
  const bool top = name.starts_with("top-");
  const bool right = name.ends_with("-right");
  if (name != fmt::format("{}-{}", top ? "top" : "bottom", right ? "right" : "left")) return std::nullopt;
  if (layers_ > 1)
    throw InputError("{} {}: a box has that corner in each layer; name one, such as a1/1", role, name);
  return Square{right ? cols_ - 1 : 0, top ? rows_ - 1 : 0};
}

// Programs differ on what "3,4" means, so it is never guessed.
void Board::refuse_pair_of_numbers(std::string_view text, std::string_view role) const {
  const auto items = list_items(
      boost::algorithm::erase_all_copy(boost::algorithm::erase_all_copy(std::string(text), "("), ")"));
  if (graph_ || items.size() < 2) return;
  const auto first = parse_unsigned(items[0]);
  const auto second = parse_unsigned(items[1]);
  if (!first || !second || std::max(*first, *second) > kLongestSide) return;
  const int origin = std::min(*first, *second) == 0 ? 0 : 1;
  const int a = static_cast<int>(*first) - origin;
  const int b = static_cast<int>(*second) - origin;
  const auto reading = [&](Square at) { return contains(at) ? name(cell(at)) : "off the board"; };
  throw InputError(
      "{} {} is not a square's name; counted from {}, {},{} is {} as row and column from the top left, and "
      "{} as x and y from the bottom left",
      role, in_quotes(text), origin, *first, *second, reading({b, rows_ - 1 - a}), reading({a, b}));
}

Cell Board::usable_cell(std::string_view name, std::string_view role) const {
  const std::string_view word = trimmed(name);
  std::optional<Cell> found = find(word);
  if (!found && graph_) found = find(boost::algorithm::erase_all_copy(std::string(word), " "));  // "(0, 1)"
  if (!found && graph_) throw InputError("{} {} is not a vertex of the graph", role, in_quotes(name));
  if (!found) {
    if (const auto place = named_place(lower_case(word), role)) found = cell(*place);
  }
  if (!found) {
    refuse_pair_of_numbers(word, role);
    const auto at = parse_square(word);
    if (!at || contains(*at))
      throw InputError("{} {} is not a square's name, such as {}", role, in_quotes(name), this->name(0));
    throw InputError("{} {} is off the board, which runs from {} to {}", role, square_name(*at),
                     this->name(0), this->name(cell_count() - 1));
  }
  if (is_hole(*found)) throw InputError("{} {} is a hole", role, this->name(*found));
  return *found;
}

std::vector<Cell> Board::usable_cells(std::string_view list, std::string_view role) const {
  refuse_pair_of_numbers(list, role);
  std::vector<Cell> cells;
  for (const std::string& item : list_items(list)) cells.push_back(usable_cell(item, role));
  return cells;
}

std::string Board::describe() const {
  const auto several = [](std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}", count, plural(count, noun));
  };
  std::string text = several(rows_, "row") + ", " + several(cols_, "column");
  if (graph_)
    text = fmt::format("a graph of {} {} and {}", cols_, plural(cols_, "vertex", "vertices"),
                       several(graph_->edge_count(), "edge"));
  if (layers_ > 1) text += ", " + several(layers_, "layer");
  if (wrap_.any())
    text += wrap_.cols && wrap_.rows ? ", both wrapped" : wrap_.cols ? ", columns wrapped" : ", rows wrapped";
  return holes().empty() ? text : text + ", " + several(holes().size(), "hole");
}

Wrap parse_wrap(std::string_view text) {
  for (const Wrap wrap : {Wrap{false, false}, Wrap{true, false}, Wrap{false, true}, Wrap{true, true}}) {
    if (wrap.name() == text) return wrap;
  }
  throw InputError("a board wraps its cols, rows or both, not {}", in_quotes(text));
}

std::vector<std::string> list_items(std::string_view list) {
  std::vector<std::string> items(1);
  bool enclosed = false;
  for (const char c : list) {
    enclosed = c == '(' || (enclosed && c != ')');
    const bool blank = c == ' ' || c == '\t' || c == '\r' || c == '\n';
    if (!enclosed && (blank || c == ',' || c == ';')) {
      items.emplace_back();
    } else if (!blank) {
      items.back() += c;
    }
  }
  std::erase(items, "");
  return items;
}

std::vector<std::string> board_sides(std::string_view text) {
  const std::string plain = boost::algorithm::replace_all_copy(std::string(text), "×", "x");
  std::vector<std::string> sides;
  for (const auto side : split(plain, "xX*,")) sides.emplace_back(trimmed(side));
  return sides;
}

Board parse_board_or_box(std::string_view text) {
  const auto sides = board_sides(text);
  const auto length = [&](const std::string& side) {
    if (sides.size() > 3 || side.empty() || side.find_first_not_of("0123456789") != std::string::npos) {
      throw InputError("{} is not a board size: give ROWSxCOLS in positive whole numbers, such as 5x6",
                       in_quotes(text));
    }
    const auto value = parse_unsigned(side);
    if (!value || *value > Board::kLongestSide) {
      throw LimitError("the board {} is too large: the limit is {} on a side", in_quotes(text),
                       with_commas(Board::kLongestSide));
    }
    if (*value == 0) throw InputError("the board {} needs at least one row and one column", in_quotes(text));
    return static_cast<int>(*value);
  };
  if (sides.size() == 3) return {length(sides[0]), length(sides[1]), {}, length(sides[2])};
  return {length(sides.front()), length(sides.back())};
}

Board parse_board(std::string_view text) {
  Board board = parse_board_or_box(text);
  if (board.layers() > 1) throw InputError("{} is a box; give ROWSxCOLS here", in_quotes(text));
  return board;
}

std::vector<Square> parse_holes(std::string_view text) {
  std::vector<Square> holes;
  for (const auto name : split(text, ",; \t\r\n")) {
    if (name.empty()) continue;
    const auto square = parse_square(name);
    if (!square) throw InputError("the hole {} is not a square's name, such as a1", in_quotes(name));
    holes.push_back(*square);
  }
  return holes;
}

}  // namespace ktour
