// A short cut for the usual grid after the first: a line or a list for each row, and nothing in it but each
// number once, '#' for the board's holes, and separators.
#pragma once

#include "common/tours/read/row_scanner.hpp"

namespace ktour {

class PlainGridReader {
 public:
  // Reads the next grid if it is such a one, with steps from tour.first_number. Otherwise it takes no row
  // from the scanner, and the general way finds out what is there.
  bool read(RowScanner& scanner, const Board& board, WrittenTour& tour);

  LineNumber lines_per_row() const { return lines_per_row_; }  // of the latest grid

 private:
  bool copy_row(const TextRow& row, std::size_t index, std::size_t cols);
  bool read_scanned(RowScanner& scanner, const Board& board, WrittenTour& tour);
  bool read_unscanned(RowScanner& scanner, const Board& board, WrittenTour& tour);
  std::size_t scan_rows(std::string_view text, std::size_t first, std::size_t cols);
  bool place_steps(const Board& board, WrittenTour& tour) const;

  std::vector<std::uint32_t> values_;  // by rows, and one to spare
  LineNumber lines_per_row_ = 1;
};

}  // namespace ktour
