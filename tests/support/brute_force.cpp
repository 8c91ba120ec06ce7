#include "tests/support/brute_force.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "common/board/named_graph.hpp"

namespace ktour::test {
namespace {

// Every way to lay a leap into the board's axes, and to go round its wrapped sides.
bool leap_leads(const Board& board, Leap leap, Square from, Square to) {
  const auto fits = [](int distance, int wanted, int side, bool wraps) {
    return wraps ? (distance - wanted) % side == 0 : distance == wanted;
  };
  const auto leads = [&](int cols, int rows, int layers) {
    return fits(to.col - from.col, cols, board.cols(), board.wrap().cols) &&
           fits(to.row - from.row, rows, board.rows(), board.wrap().rows) && to.layer - from.layer == layers;
  };
  return leads(leap.cols, leap.rows, 0) ||
         (board.layers() > 1 && (leads(leap.cols, 0, leap.rows) || leads(0, leap.cols, leap.rows)));
}

// By cell.
using Moves = std::vector<std::vector<Cell>>;

Moves moves_by_definition(const Question& question) {
  const Board& board = question.board;
  Moves moves(board.cell_count());
  for (const Cell from : board.usable_cells()) {
    for (const Cell to : board.usable_cells()) {
      const auto leads = [&](Leap leap) {
        return leap_leads(board, leap, board.square(from), board.square(to));
      };
      const bool joined = board.graph() != nullptr
                              ? std::ranges::count(board.graph()->neighbours(from), to) > 0
                              : std::ranges::any_of(question.piece.leaps(), leads);
      if (joined && from != to) moves[from].push_back(to);
    }
  }
  return moves;
}

// The prefix counts as clues.
std::set<Clue> all_clues(const Question& question) {
  std::set<Clue> clues(question.constraints.clues.begin(), question.constraints.clues.end());
  for (std::uint32_t i = 0; i < question.constraints.prefix.size(); ++i)
    clues.insert({i + 1, question.constraints.prefix[i]});
  std::erase_if(clues, [&](Clue clue) {
    return (clue.step == 1 && clue.cell == question.start) ||
           (clue.step == question.board.usable_count() && clue.cell == question.end);
  });
  return clues;
}

bool meets_constraints(const Question& question, const Tour& tour) {
  const auto uses = [&](MovePair move) {
    for (std::size_t i = question.closed ? 0 : 1; i < tour.size(); ++i) {
      if (MovePair(tour[(i + tour.size() - 1) % tour.size()], tour[i]) == move) return true;
    }
    return false;
  };
  return std::ranges::all_of(question.constraints.required, uses) &&
         std::ranges::none_of(question.constraints.forbidden, uses) &&
         std::ranges::all_of(all_clues(question),
                             [&](Clue clue) { return tour[clue.step - 1] == clue.cell; });
}

void extend(const Question& question, const Moves& moves, Tour& path, std::vector<char>& visited,
            std::vector<Tour>& tours) {
  const Cell here = path.back();
  if (path.size() == question.board.usable_count()) {
    const bool closes = path.size() >= 3 && std::ranges::count(moves[here], path.front()) > 0;
    if ((question.closed ? closes : question.end.value_or(here) == here) && meets_constraints(question, path))
      tours.push_back(path);
    return;
  }
  visited[here] = 1;
  for (const Cell next : moves[here]) {
    if (visited[next] != 0) continue;
    path.push_back(next);
    extend(question, moves, path, visited, tours);
    path.pop_back();
  }
  visited[here] = 0;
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

// Whether the question's own ends and constraints land on themselves: a symmetry must keep the question, not
// just this tour.
bool keeps_the_question(const Question& question, const Tour& tour, const Tour& image, bool reversed) {
  const auto cell_image = [&](Cell cell) {
    return image[static_cast<std::size_t>(std::ranges::find(tour, cell) - tour.begin())];
  };
  for (const auto* moves : {&question.constraints.required, &question.constraints.forbidden}) {
    for (const MovePair move : *moves) {
      if (std::ranges::count(*moves, MovePair(cell_image(move.low), cell_image(move.high))) == 0)
        return false;
    }
  }
  const std::set<Clue> clues = all_clues(question);
  for (const auto [step, cell] : clues) {
    const auto backwards = static_cast<std::uint32_t>(tour.size() + (question.closed ? 2 : 1) - step);
    if (!clues.contains({reversed ? backwards : step, cell_image(cell)})) return false;
  }
  if (question.closed) return clues.empty() || image.front() == tour.front();
  const auto image_of = [&](std::optional<Cell> cell) {
    return cell ? std::optional(cell_image(*cell)) : cell;
  };
  return image_of(question.start) == (reversed ? question.end : question.start) &&
         image_of(question.end) == (reversed ? question.start : question.end);
}

bool is_least(const Question& question, const Tour& tour, int kinds) {
  for (int kind = 0; kind < kinds; ++kind) {
    for (const bool reversed : {false, true}) {
      Tour image = kind == 0 ? tour : moved(question.board, tour, kind);
      if (image.empty() || !keeps_the_question(question, tour, image, reversed)) continue;
      if (reversed) std::ranges::reverse(image);
      if (question.closed) std::rotate(image.begin(), std::ranges::find(image, tour.front()), image.end());
      if (image < tour) return false;
    }
  }
  return true;
}

std::vector<Tour> directed_tours(const Question& question) {
  std::vector<Tour> tours;
  const Moves moves = moves_by_definition(question);
  std::vector<char> visited(question.board.cell_count());
  for (const Cell start : question.board.usable_cells()) {
    if (start != (question.closed ? question.anchor() : question.start.value_or(start))) continue;
    Tour path{start};
    extend(question, moves, path, visited, tours);
  }
  std::ranges::sort(tours);
  return tours;
}

// Takes a step from the budget for each path, and many for each tour.
void spend_on_paths(const Moves& moves, Cell here, std::size_t left, std::vector<char>& visited,
                    std::int64_t& budget) {
  budget -= left == 0 ? 200 : 1;
  visited[here] = 1;
  for (const Cell next : moves[here]) {
    if (visited[next] == 0 && budget > 0) spend_on_paths(moves, next, left - 1, visited, budget);
  }
  visited[here] = 0;
}

}  // namespace

bool is_quick_by_brute_force(const Question& question) {
  std::int64_t budget = 600'000;
  const Moves moves = moves_by_definition(question);
  std::vector<char> visited(moves.size());
  for (const Cell start : question.board.usable_cells()) {
    if (start == (question.closed ? question.anchor() : question.start.value_or(start)))
      spend_on_paths(moves, start, question.board.usable_count() - 1, visited, budget);
  }
  return budget > 0;
}

std::vector<Tour> brute_force_listing(const Question& question, Listing listing) {
  // Tests ask for several listings of a question in a row.
  static std::pair<std::string, std::vector<Tour>> last;
  if (last.first != question.key()) last = {question.key(), directed_tours(question)};
  std::vector<Tour> tours = last.second;
  if (listing != Listing::kDirected) {
    std::erase_if(tours, [&](const Tour& tour) {
      return !is_least(question, tour, listing == Listing::kDistinct && question.board.is_flat() ? 8 : 1);
    });
  }
  return tours;
}

}  // namespace ktour::test
