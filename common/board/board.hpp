// The places that a tour visits: a rectangle or a box, some of whose cells may be holes and whose sides may
// wrap, or the vertices of a graph. A graph has no geometry: it counts as one row, with a cell for each
// vertex.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/board/square.hpp"

namespace ktour {

// A place on the board, numbered in square order: a1, a2, ..., b1, ...
using Cell = std::uint32_t;
using Tour = std::vector<Cell>;
using TourView = std::span<const Cell>;

class NamedGraph;

// Which of the last lines lie beside the first.
struct Wrap {
  bool cols = false;
  bool rows = false;

  bool any() const { return cols || rows; }
  std::string_view name() const { return cols ? (rows ? "both" : "cols") : (rows ? "rows" : "none"); }
  friend bool operator==(Wrap, Wrap) = default;
};

class Board {
 public:
  static constexpr int kLongestSide = 1'000'000;
  static constexpr Cell kMostCells = 100'000'000;

  // Throws InputError past the limits, for a hole off the board, and if no square is left.
  Board(int rows, int cols, const std::vector<Square>& holes = {}, int layers = 1);
  explicit Board(std::shared_ptr<const NamedGraph> graph);
  Board with_holes(const std::vector<Square>& more_holes) const;
  Board with_holes_where(std::vector<bool> is_hole_by_cell) const;  // of a board that has none
  Board wrapped(Wrap wrap) const;

  // Whether it is a rectangle of the plane, with or without holes.
  bool is_flat() const { return flat_; }
  const NamedGraph* graph() const { return graph_.get(); }  // null unless it is one
  Wrap wrap() const { return wrap_; }
  int layers() const { return layers_; }

  int rows() const { return rows_; }
  int cols() const { return cols_; }
  Cell cell_count() const { return static_cast<Cell>(rows_ * cols_ * layers_); }
  Cell usable_count() const { return cell_count() - static_cast<Cell>(holes_->size()); }
  const std::vector<Cell>& holes() const { return *holes_; }  // ascending
  std::vector<Cell> usable_cells() const;                     // ascending
  Cell first_usable() const;

  bool contains(Square s) const {
    return s.col >= 0 && s.col < cols_ && s.row >= 0 && s.row < rows_ && s.layer >= 0 && s.layer < layers_;
  }
  bool is_hole(Cell cell) const { return !holes_->empty() && is_hole_[cell]; }
  bool is_usable(Square square) const { return contains(square) && !is_hole(cell(square)); }

  Cell cell(Square square) const {
    return static_cast<Cell>((square.col * rows_ + square.row) * layers_ + square.layer);
  }
  Square square(Cell cell) const {
    const int place = static_cast<int>(cell);
    if (layers_ == 1) return {place / rows_, place % rows_};
    return {place / layers_ / rows_, place / layers_ % rows_, place % layers_};
  }
  std::string name(Cell cell) const;
  std::vector<std::string> names(TourView cells) const;

  // The corners of the usable squares' bounding box, seen from above.
  Square box_low() const { return box_low_; }
  Square box_high() const { return box_high_; }

  // The cell that has this name; it may be a hole.
  std::optional<Cell> find(std::string_view name) const;

  // The usable cell of that name, or at a place such as top-left or centre. Throws InputError, naming `role`
  // (such as "--start"), if there is none.
  Cell usable_cell(std::string_view name, std::string_view role) const;

  // The same for a list, such as "a1,b3".
  std::vector<Cell> usable_cells(std::string_view list, std::string_view role) const;

  std::string describe() const;  // "3 rows, 4 columns, 1 hole"

  friend bool operator==(const Board&, const Board&);

 private:
  void remove(const std::vector<Square>& holes);
  void list_holes();
  void find_box();
  std::optional<Square> named_place(std::string_view name, std::string_view role) const;
  void refuse_pair_of_numbers(std::string_view text, std::string_view role) const;

  int rows_;
  int cols_;
  int layers_ = 1;
  Wrap wrap_;
  bool flat_ = true;
  std::shared_ptr<const NamedGraph> graph_;
  std::shared_ptr<const std::vector<Cell>> holes_;  // shared by copies, since a mask may have millions
  std::vector<bool> is_hole_;                       // empty without holes, so that a huge board costs nothing
  Square box_low_;
  Square box_high_;
};

// "5x6", "5", "5X6", "5×6", "5*6", "5,6" or "5 x 6". Throws InputError.
Board parse_board(std::string_view text);

// The same, or a box: "3x4x5".
Board parse_board_or_box(std::string_view text);

// "cols", "rows", "both" or "none". Throws InputError.
Wrap parse_wrap(std::string_view text);

// The items of a list. Commas, semicolons and blanks part them, except inside parentheses.
std::vector<std::string> list_items(std::string_view list);

// The one to three sides of a board's size as they were typed; more if the text is malformed.
std::vector<std::string> board_sides(std::string_view text);

// "a1,c3". Throws InputError.
std::vector<Square> parse_holes(std::string_view text);

}  // namespace ktour
