#include "common/board/mask.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <numeric>
#include <set>

#include "common/system/byte_source.hpp"
#include "common/system/file_descriptor.hpp"
#include "common/system/text.hpp"

namespace ktour {
namespace {

namespace conv = boost::locale::conv;

using Picture = std::vector<std::u32string>;  // a line of the file each

constexpr auto kNowhere = std::u32string::npos;

Picture picture_of(std::string text) {
  if (text.find('\0') != std::string::npos) throw InputError("the mask is a binary file, not text");
  boost::algorithm::replace_all(text, "\r\n", "\n");
  Picture lines;
  for (const std::string_view line : split(text, "\r\n")) {
    try {
      lines.push_back(conv::utf_to_utf<char32_t>(line.begin(), line.end(), conv::stop));
    } catch (const conv::conversion_error&) {
      throw InputError("line {} of the mask is not UTF-8: it is a binary file, or in another encoding",
                       lines.size() + 1);
    }
    if (lines.size() > 2 * Board::kLongestSide)
      throw LimitError("the mask has over {} rows, which is the limit", with_commas(Board::kLongestSide));
  }
  return lines;
}

// Leaves a character for each field, if there are separators and no field has more than that.
bool take_fields(Picture& lines, const std::u32string& squares) {
  const auto is_separator = [&](char32_t c) {
    return (c == ',' || c == ';' || c == '\t') && squares.find(c) == kNowhere;
  };
  Picture fields;
  bool separated = false;
  for (const std::u32string& line : lines) {
    std::u32string& cells = fields.emplace_back(U" ");
    for (const char32_t c : line) {
      if (is_separator(c)) {
        cells += ' ';
      } else if (c != ' ' && c != '"') {
        if (std::exchange(cells.back(), c) != ' ') return false;
        separated = separated || cells.size() > 1;
      }
    }
  }
  if (separated) lines = std::move(fields);
  return separated;
}

// Where characters never touch, the blanks between their columns are no cells.
void close_up_spaces(Picture& lines) {
  std::size_t first = kNowhere;
  std::size_t pitch = 0;
  for (const std::u32string& line : lines) first = std::min(first, line.find_first_not_of(U" \t"));
  for (const std::u32string& line : lines) {
    for (std::size_t at = first; at < line.size() && pitch != 1; ++at)
      pitch = line[at] == ' ' || line[at] == '\t' ? pitch : std::gcd(pitch, at - first);
  }
  if (pitch < 2) return;
  for (std::u32string& line : lines) {
    std::u32string cells;
    for (std::size_t at = first % pitch; at < line.size(); at += pitch) cells += line[at];
    line = std::move(cells);
  }
}

std::string characters_in(const Picture& lines) {
  constexpr std::size_t kMostNamed = 8;
  std::set<char32_t> seen;
  for (const std::u32string& line : lines) seen.insert(line.begin(), line.end());
  std::vector<std::string> names;
  for (const char32_t c : seen) {
    if (names.size() < kMostNamed) names.push_back(in_quotes(conv::utf_to_utf<char>(&c, &c + 1)));
  }
  return fmt::format("{}{}", fmt::join(names, ", "), seen.size() > kMostNamed ? " and more" : "");
}

void expect_dots_and_hashes(const Picture& lines) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto bad = lines[i].find_first_not_of(U".#");
    if (bad == kNowhere) continue;
    throw InputError(
        "line {}, column {} of the mask is neither '.' for a square nor '#' for a hole; the mask has {}: "
        "name those that are squares with --mask-squares",
        i + 1, bad + 1, characters_in(lines));
  }
}

// Every character is a cell, so a title would become a row of the board.
void expect_no_words(const Picture& lines, const std::u32string& squares) {
  constexpr std::size_t kLettersOfAWord = 3;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::u32string letters;
    for (const char32_t c : lines[i]) {
      if ((c | 0x20) < 'a' || (c | 0x20) > 'z') {
        letters.clear();
      } else if (squares.find(c) == kNowhere && letters.find(c) == kNowhere) {
        letters += c;
      }
      if (letters.size() == kLettersOfAWord)
        throw InputError("line {} of the mask has words; a mask is the picture alone", i + 1);
    }
  }
}

Board board_of(Picture lines, const std::u32string& squares) {
  std::size_t cols = 0;
  for (const std::u32string& line : lines) cols = std::max(cols, line.size());
  if (cols == 0) throw InputError("the mask is empty");
  while (lines.back().empty()) lines.pop_back();
  std::ranges::reverse(lines);  // row 1 is the last line
  while (lines.back().empty()) lines.pop_back();
  if (lines.size() * cols > kLargestMaskBytes)
    throw LimitError("the mask has over {} cells, which is the limit", with_commas(kLargestMaskBytes));

  const Board frame(static_cast<int>(lines.size()), static_cast<int>(cols));
  std::vector<bool> is_hole(frame.cell_count(), true);
  bool has_squares = false;
  for (int row = 0; row < frame.rows(); ++row) {
    for (auto col = lines[row].find_first_of(squares); col != kNowhere;
         col = lines[row].find_first_of(squares, col + 1)) {
      is_hole[frame.cell({static_cast<int>(col), row})] = false;
      has_squares = true;
    }
  }
  if (!has_squares) {
    throw InputError("the mask has no squares, only {}; --mask-squares names the characters that are squares",
                     characters_in(lines));
  }
  lines = Picture();
  return frame.with_holes_where(std::move(is_hole));
}

}  // namespace

Board parse_mask(std::string_view bytes, const std::optional<std::string>& squares) {
  const std::u32string usable = conv::utf_to_utf<char32_t>(squares.value_or("."));
  const bool blank_is_a_square = usable.find(' ') != kNowhere;
  Picture lines = picture_of(decoded_text(memory_bytes(std::string(bytes)), kLargestMaskBytes));
  if (squares) expect_no_words(lines, usable);
  if (!take_fields(lines, usable) && !blank_is_a_square) close_up_spaces(lines);
  for (std::u32string& line : lines)
    line.erase(line.find_last_not_of(blank_is_a_square ? U"\t" : U" \t") + 1);
  if (!squares) expect_dots_and_hashes(lines);
  return board_of(std::move(lines), usable);
}

Board read_mask(const std::string& path, const std::optional<std::string>& squares) {
  const std::string bytes = read_small_file(path, kLargestMaskBytes);
  try {
    return parse_mask(bytes, squares);
  } catch (const InputError& error) {
    throw InputError("{}: {}", in_quotes(path), error.what());
  }
}

}  // namespace ktour
