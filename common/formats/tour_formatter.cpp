#include "common/formats/tour_formatter.hpp"

#include <charconv>
#include <cstring>

namespace ktour {

TourFormatter::TourFormatter(const Question& question, Format format)
    : question_(question),
      format_(format),
      classes_(question),
      joint_(format == Format::kText  ? " "
             : format == Format::kCsv ? ","
                                      : "\",\"") {
  constexpr Cell kMostTokens = 1 << 14;
  if (question.board.cell_count() > kMostTokens) return;
  tokens_.resize(question.board.cell_count());
  for (Cell cell = 0; cell < tokens_.size(); ++cell) {
    const std::string text = question.board.name(cell) + std::string(joint_);
    tokens_[cell].length = static_cast<unsigned char>(text.copy(tokens_[cell].text.data(), text.size()));
  }
}

void TourFormatter::append(TourView tour, std::string& out) const {
  switch (format_) {
    case Format::kText:
      append_path(tour, out);
      break;
    case Format::kCsv:
      append_name(tour.front(), out);
      out += ',';
      append_name(tour.back(), out);
      out += is_reentrant(tour) ? ",true," : ",false,";
      out += static_cast<char>('0' + classes_.drawn_symmetries(tour));
      out += ',';
      append_path(tour, out);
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
      append_path(tour, out);
      out += R"("]})";
      break;
    case Format::kGrid:
      append_grid(tour, out);
      return;
  }
  out += '\n';
}

bool TourFormatter::is_reentrant(TourView tour) const {
  return question_.piece.joins(question_.board.square(tour.front()), question_.board.square(tour.back()));
}

void TourFormatter::append_name(Cell cell, std::string& out) const {
  if (tokens_.empty()) {
    out += question_.board.name(cell);
  } else {
    out.append(tokens_[cell].text.data(), tokens_[cell].length - joint_.size());
  }
}

void TourFormatter::append_path(TourView tour, std::string& out) const {
  if (tokens_.empty()) {
    for (const Cell cell : tour) out.append(question_.board.name(cell)).append(joint_);
  } else {
    constexpr std::size_t kBatch = 64;
    std::array<char, kBatch * sizeof(Token)> buffer;
    const Token* const tokens = tokens_.data();
    for (std::size_t first = 0; first < tour.size(); first += kBatch) {
      char* end = buffer.data();
      for (const Cell cell : tour.subspan(first, std::min(kBatch, tour.size() - first))) {
        const unsigned char length = tokens[cell].length;
        std::memcpy(end, &tokens[cell], sizeof(Token));
        end += length;
      }
      out.append(buffer.data(), static_cast<std::size_t>(end - buffer.data()));
    }
  }
  out.erase(out.size() - joint_.size());
}

void TourFormatter::append_grid(TourView tour, std::string& out) const {
  const Board& board = question_.board;
  const std::size_t field = std::to_string(tour.size()).size() + 1;  // with the blank or line end after it
  const std::size_t line = field * static_cast<std::size_t>(board.cols());
  const std::size_t origin = out.size();
  out.resize(origin + line * static_cast<std::size_t>(board.rows()), ' ');
  const auto last_character = [&](Cell cell) {
    const Square square = board.square(cell);
    return &out[origin + line * (board.rows() - 1 - square.row) + field * (square.col + 1) - 2];
  };
  for (const Cell hole : board.holes()) *last_character(hole) = '#';
  for (std::size_t step = 0; step < tour.size(); ++step) {
    char* digit = last_character(tour[step]);
    for (std::size_t rest = step + 1; rest > 0; rest /= 10) *digit-- = static_cast<char>('0' + rest % 10);
  }
  for (std::size_t end = origin + line; end <= out.size(); end += line) out[end - 1] = '\n';
}

}  // namespace ktour
