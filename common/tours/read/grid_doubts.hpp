// Whether a table of numbers was meant as the steps of a tour. Only then may it be called invalid.
#pragma once

#include "common/tours/read/grid_cells.hpp"

namespace ktour {

enum class GridLikeness { kSteps, kEmptyBoard, kOtherTable };

// `earlier` is the board of the grid before, if any. Throws InputError for what is too like a tour to pass
// over, and too unlike one to judge.
GridLikeness grid_likeness(const std::vector<TextRow>& rows, const Board* earlier);

// Solvers often print their board before they fill it.
void drop_empty_board_above(std::vector<TextRow>& rows);

// Whether the numbers run from 1 to the highest, each once.
bool has_no_gaps(const std::vector<std::uint32_t>& values);

// The fault, if just one number is missing from the run and just one cell is blank.
std::optional<InvalidFile> row_that_lost_a_number(const GridCells& grid, const std::vector<TextRow>& rows);

// In the order of their numbers.
std::vector<std::pair<std::uint32_t, Square>> numbered_squares(const GridCells& grid);

// A row or a column that has no number may leave no cells, and then the others stand too close. Throws
// InputError if the grid may have lost one, since neither verdict could be trusted.
void refuse_a_grid_with_unseen_cells(const GridCells& grid, const std::vector<TextRow>& rows,
                                     const ReadOptions& options);

// For a grid that is no legal tour as it was read: throws InputError if it may have been misread.
void refuse_a_doubtful_grid(const GridCells& grid, const std::vector<TextRow>& rows,
                            const ReadOptions& options, const Question& question);

InputError single_row_of_numbers(LineNumber line);
InputError unplaced_cells(LineNumber line);

}  // namespace ktour
