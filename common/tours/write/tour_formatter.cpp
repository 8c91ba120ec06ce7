#include "common/tours/write/tour_formatter.hpp"

#include <cassert>
#include <cstring>

#include "common/tours/write/grid_formatter.hpp"

namespace ktour {

TourFormatter::Token::Token(std::string_view bytes)
    : length(static_cast<unsigned char>(bytes.copy(text.data(), text.size()))) {
  assert(length == bytes.size());
}

inline char* TourFormatter::Token::copy_to(char* place) const {
  char* const end = place + length;
  std::memcpy(place, this, sizeof(Token));
  return end;
}

TourFormatter::TourFormatter(const Question& question, Format format)
    : question_(question),
      format_(format),
      classes_(question),
      npy_(question.board),
      joint_(format == Format::kText  ? " "
             : format == Format::kCsv ? ","
                                      : "\",\"") {
  if (format == Format::kGrid || format == Format::kNpy) return;  // they name no square
  constexpr Cell kMostTokens = 1 << 14;
  const Board& board = question.board;
  const std::string joint(joint_);
  if (board.cell_count() <= kMostTokens) {
    for (Cell cell = 0; cell < board.cell_count(); ++cell) {
      const std::string token = name(cell) + joint;
      if (token.size() >= sizeof(Token)) {  // a graph may have long names
        tokens_.clear();
        break;
      }
      tokens_.emplace_back(token);
    }
  } else if (board.layers() == 1 && board.graph() == nullptr) {
    for (int col = 0; col < board.cols(); ++col) col_tokens_.emplace_back(column_name(col));
    for (int row = 0; row < board.rows(); ++row) row_tokens_.emplace_back(std::to_string(row + 1) + joint);
  }
}

void TourFormatter::append(TourView tour, std::string& out, const Drain& drain) const {
  assert(tour.size() == question_.board.usable_count());
  switch (format_) {
    case Format::kText:
      append_path(tour, out, drain);
      break;
    case Format::kCsv:
      append_name(tour.front(), out);
      out += ',';
      append_name(tour.back(), out);
      out += is_reentrant(tour) ? ",true," : ",false,";
      out += static_cast<char>('0' + classes_.drawn_symmetries(tour));
      out += ',';
      append_path(tour, out, drain);
      break;
    case Format::kJsonl:
      out += R"({"start":")";
      append_name(tour.front(), out);
      out += R"(","end":")";
      append_name(tour.back(), out);
      out +=
          is_reentrant(tour) ? R"(","reentrant":true,"symmetries":)" : R"(","reentrant":false,"symmetries":)";
      out += static_cast<char>('0' + classes_.drawn_symmetries(tour));
      out += R"(,"path":[")";
      append_path(tour, out, drain);
      out += R"("]})";
      break;
    case Format::kGrid:
      append_grid(question_.board, tour, out, drain);
      return;
    case Format::kNpy:
      npy_.append_row(tour, out, drain);
      return;
  }
  out += '\n';
}

bool TourFormatter::is_reentrant(TourView tour) const {
  return question_.has_move(tour.front(), tour.back());
}

// No name holds a quotation mark or a backslash, or begins as a formula does.
std::string TourFormatter::name(Cell cell) const {
  const std::string text = question_.board.name(cell);
  return format_ == Format::kCsv && text.find(',') != std::string::npos ? '"' + text + '"' : text;
}

void TourFormatter::append_name(Cell cell, std::string& out) const {
  if (tokens_.empty()) {
    out += name(cell);
  } else {
    out.append(tokens_[cell].text.data(), tokens_[cell].length - joint_.size());
  }
}

void TourFormatter::append_path(TourView tour, std::string& out, const Drain& drain) const {
  if (tokens_.empty() && col_tokens_.empty()) {
    for (const Cell cell : tour) out.append(name(cell)).append(joint_);
  } else if (tokens_.empty()) {
    append_large_path(tour, out, drain);
  } else {
    append_small_path(tour, out);
  }
  out.erase(out.size() - joint_.size());
}

void TourFormatter::append_small_path(TourView tour, std::string& out) const {
  constexpr std::size_t kBatch = 64;
  std::array<char, kBatch * sizeof(Token)> buffer;
  const Token* const tokens = tokens_.data();
  for (std::size_t first = 0; first < tour.size(); first += kBatch) {
    char* end = buffer.data();
    for (const Cell cell : tour.subspan(first, std::min(kBatch, tour.size() - first))) {
      end = tokens[cell].copy_to(end);
    }
    out.append(buffer.data(), static_cast<std::size_t>(end - buffer.data()));
  }
}

void TourFormatter::append_large_path(TourView tour, std::string& out, const Drain& drain) const {
  constexpr std::size_t kBatch = 512;
  std::array<char, kBatch * 2 * sizeof(Token)> buffer;
  const Token* const col_tokens = col_tokens_.data();
  const Token* const row_tokens = row_tokens_.data();
  const auto rows = static_cast<Cell>(row_tokens_.size());
  for (std::size_t first = 0; first < tour.size(); first += kBatch) {
    if (drain) drain();  // before the batch, so that the last joint can still be taken back
    char* end = buffer.data();
    for (const Cell cell : tour.subspan(first, std::min(kBatch, tour.size() - first))) {
      end = row_tokens[cell % rows].copy_to(col_tokens[cell / rows].copy_to(end));
    }
    out.append(buffer.data(), static_cast<std::size_t>(end - buffer.data()));
  }
}

}  // namespace ktour
