#include "common/search/puzzle/puzzle_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace ktour {

PuzzleModel::PuzzleModel(const Puzzle& puzzle) : board_(puzzle.board), graph_(puzzle.board, puzzle.piece) {
  for (const char symbol : std::set<char>(puzzle.from.begin(), puzzle.from.end())) {
    if (symbol == kEmptySquare || symbol == kHoleSymbol) continue;
    const std::size_t first = start_.size();
    for (Vertex vertex = 0; vertex < graph_.size(); ++vertex) {
      if (puzzle.from[graph_.cell(vertex)] == symbol) start_.push_back(vertex);
      if (puzzle.to[graph_.cell(vertex)] == symbol) goal_.push_back(vertex);
    }
    kinds_.push_back({symbol, first, start_.size() - first});
  }
  distances_.assign(graph_.size() * goal_.size(), kUnreachable);
  for (std::size_t piece = 0; piece < goal_.size(); ++piece) measure_distances_to(piece);
}

void PuzzleModel::measure_distances_to(std::size_t piece) {
  const auto moves = [&](Vertex vertex) -> int& { return distances_[vertex * goal_.size() + piece]; };
  std::vector<Vertex> reached{goal_[piece]};
  moves(goal_[piece]) = 0;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const Vertex neighbour : graph_.neighbours(reached[next])) {
      if (moves(neighbour) != kUnreachable) continue;
      moves(neighbour) = moves(reached[next]) + 1;
      reached.push_back(neighbour);
    }
  }
}

std::optional<std::string> PuzzleModel::obstacle() const {
  for (const PieceKind& kind : kinds_) {
    for (std::size_t piece = kind.first; piece < kind.first + kind.size; ++piece) {
      const auto within_reach = [&](const Placement& placement) {
        return std::ranges::count_if(std::span(placement).subspan(kind.first, kind.size),
                                     [&](Vertex vertex) { return distance(vertex, piece) != kUnreachable; });
      };
      if (within_reach(start_) == within_reach(goal_)) continue;
      return fmt::format(
          "the squares that moves connect to {} hold {} of '{}' at the start and {} in the goal",
          board_.name(graph_.cell(goal_[piece])), within_reach(start_), kind.symbol, within_reach(goal_));
    }
  }
  if (!parity_forbids()) return std::nullopt;
  return "every move swaps the one empty square with a piece and changes that square's colour, and the "
         "goal's permutation has the wrong parity for that";
}

// The argument that makes half of the fifteen puzzle's positions unsolvable, where a search would never end.
bool PuzzleModel::parity_forbids() const {
  const bool all_different = kinds_.size() == start_.size();
  if (!graph_.two_coloured() || !all_different || start_.size() + 1 != graph_.size()) return false;
  const auto parity = [&](Placement order) {
    Vertex empty = 0;
    while (std::ranges::count(order, empty) != 0) ++empty;
    order.push_back(empty);
    int sum = graph_.colour(empty);
    for (std::size_t later = 0; later < order.size(); ++later) {
      for (std::size_t earlier = 0; earlier < later; ++earlier) sum += order[earlier] > order[later] ? 1 : 0;
    }
    return sum % 2;
  };
  return parity(start_) != parity(goal_);
}

}  // namespace ktour
