#include "tests/support/brute_force.hpp"

#include <algorithm>
#include <array>

namespace ktour::test {
namespace {

void extend(const Question& question, Tour& path, std::vector<bool>& visited, std::vector<Tour>& tours) {
  const Board& board = question.board;
  const Square here = board.square(path.back());
  if (path.size() == board.usable_count()) {
    const bool closes = path.size() >= 3 && question.piece.joins(here, board.square(path.front()));
    if (question.closed ? closes : question.end.value_or(path.back()) == path.back()) tours.push_back(path);
    return;
  }
  visited[path.back()] = true;
  for (const Leap leap : question.piece.leaps()) {
    if (!board.is_usable(here + leap) || visited[board.cell(here + leap)]) continue;
    path.push_back(board.cell(here + leap));
    extend(question, path, visited, tours);
    path.pop_back();
  }
  visited[path.back()] = false;
}

// The tour turned or mirrored inside its own bounding box; empty if that leaves the board.
Tour moved(const Board& board, const Tour& tour, int kind) {
  std::vector<Square> squares;
  for (const Cell cell : tour) {
    Square s = board.square(cell);
    if ((kind & 1) != 0) s.col = -s.col;
    if ((kind & 2) != 0) s.row = -s.row;
    if ((kind & 4) != 0) std::swap(s.col, s.row);
    squares.push_back(s);
  }
  const Leap back{board.box_low().col - std::ranges::min(squares, {}, &Square::col).col,
                  board.box_low().row - std::ranges::min(squares, {}, &Square::row).row};
  Tour image;
  for (const Square square : squares) {
    if (!board.is_usable(square + back)) return {};
    image.push_back(board.cell(square + back));
  }
  return image;
}

// Whether the question's own ends land on its ends: a symmetry must keep the question, not just this tour.
bool keeps_ends(const Question& question, const Tour& tour, const Tour& image, bool reversed) {
  if (question.closed) return true;
  const auto image_of = [&](std::optional<Cell> cell) -> std::optional<Cell> {
    if (!cell) return cell;
    return image[static_cast<std::size_t>(std::ranges::find(tour, *cell) - tour.begin())];
  };
  return image_of(question.start) == (reversed ? question.end : question.start) &&
         image_of(question.end) == (reversed ? question.start : question.end);
}

bool is_least(const Question& question, const Tour& tour, int kinds) {
  for (int kind = 0; kind < kinds; ++kind) {
    for (const bool reversed : {false, true}) {
      Tour image = moved(question.board, tour, kind);
      if (image.empty() || !keeps_ends(question, tour, image, reversed)) continue;
      if (reversed) std::ranges::reverse(image);
      if (question.closed) std::rotate(image.begin(), std::ranges::find(image, tour.front()), image.end());
      if (image < tour) return false;
    }
  }
  return true;
}

std::vector<Tour> directed_tours(const Question& question) {
  std::vector<Tour> tours;
  std::vector<bool> visited(question.board.cell_count());
  for (const Cell start : question.board.usable_cells()) {
    if (start != (question.closed ? question.anchor() : question.start.value_or(start))) continue;
    Tour path{start};
    extend(question, path, visited, tours);
  }
  std::ranges::sort(tours);
  return tours;
}

}  // namespace

std::vector<Tour> brute_force_listing(const Question& question, Listing listing) {
  // Tests ask for several listings of a question in a row.
  static std::pair<std::string, std::vector<Tour>> last;
  if (last.first != question.key()) last = {question.key(), directed_tours(question)};
  std::vector<Tour> tours = last.second;
  if (listing != Listing::kDirected) {
    std::erase_if(tours, [&](const Tour& tour) {
      return !is_least(question, tour, listing == Listing::kDistinct ? 8 : 1);
    });
  }
  return tours;
}

Question random_question(std::mt19937& random) {
  struct Kind {
    const char* piece;
    int least_cells;
    int most_cells;
  };
  constexpr std::array<Kind, 10> kKinds{{{"knight", 12, 25},
                                         {"knight", 20, 25},
                                         {"knight", 20, 28},
                                         {"knight", 1, 16},
                                         {"wazir", 1, 20},
                                         {"wazir", 12, 25},
                                         {"king", 1, 10},
                                         {"king", 6, 10},
                                         {"1,1", 1, 30},
                                         {"camel", 24, 42}}};
  const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
  const Kind kind = kKinds.at(static_cast<std::size_t>(below(kKinds.size())));
  int rows = 0;
  int cols = 0;
  while (rows * cols < kind.least_cells || rows * cols > kind.most_cells) {
    rows = 1 + below(8);
    cols = 1 + below(8);
  }
  const Piece piece(kind.piece);
  const bool keeps_colour =
      (piece.leaps().front().cols + piece.leaps().front().rows) % 2 == 0 && piece.name() != "king";
  std::vector<Square> holes;
  for (int cell = 0; keeps_colour && cell < rows * cols; ++cell) {
    if ((cell / rows + cell % rows) % 2 == 1) holes.push_back({cell / rows, cell % rows});
  }
  for (int left = rows * cols > 8 ? below(3) : 0; left > 0; --left) {
    const Square hole{below(cols), below(rows)};
    holes.push_back(hole);
    if (below(2) == 0) holes.push_back({cols - 1 - hole.col, below(2) == 0 ? hole.row : rows - 1 - hole.row});
  }
  Question question{Board(rows, cols, holes), piece, below(3) == 0};
  const auto cells = question.board.usable_cells();
  if (below(4) == 0) question.start = cells[below(cells.size())];
  if (below(4) == 0 && !question.closed) question.end = cells[below(cells.size())];
  if (question.start == question.end) question.end.reset();
  return question;
}

std::string arguments_for(const Question& question) {
  const Board& board = question.board;
  std::string words =
      std::to_string(board.rows()) + "x" + std::to_string(board.cols()) + " --piece " + question.piece.name();
  for (const Cell hole : board.holes())
    words += (hole == board.holes().front() ? " --holes " : ",") + board.name(hole);
  if (question.closed) words += " --closed";
  if (question.start) words += " --start " + board.name(*question.start);
  if (question.end) words += " --end " + board.name(*question.end);
  return words;
}

}  // namespace ktour::test
