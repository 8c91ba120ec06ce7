#include "common/board/square.hpp"

#include <charconv>

#include "common/system/text.hpp"

namespace ktour {

std::string column_name(int col) {
  std::string name;
  for (int rest = col + 1; rest > 0; rest = (rest - 1) / 26) {
    name.insert(name.begin(), static_cast<char>('a' + (rest - 1) % 26));
  }
  return name;
}

std::string square_name(Square square) {
  const std::string flat = column_name(square.col) + std::to_string(square.row + 1);
  return square.layer == 0 ? flat : flat + '/' + std::to_string(square.layer + 1);
}

[[gnu::flatten]] std::optional<Square> parse_square(std::string_view name) {
  constexpr std::size_t kMostLetters = 6;  // keeps the column inside an int
  constexpr std::uint64_t kHighestRow = 1'000'000'000;
  int col = 0;
  std::size_t letters = 0;
  for (; letters < name.size() && letters < kMostLetters; ++letters) {
    const int letter = (name[letters] | 0x20) - 'a';
    if (letter < 0 || letter >= 26) break;
    col = col * 26 + letter + 1;
  }
  std::uint32_t row = 0;
  const std::string_view rest(std::from_chars(name.begin() + letters, name.end(), row).ptr, name.end());
  const auto layer = rest.empty()            ? 1
                     : rest.starts_with('/') ? parse_unsigned(rest.substr(1)).value_or(0)
                                             : 0;
  if (letters == 0 || row == 0 || row > kHighestRow || layer == 0 || layer > kHighestRow) return std::nullopt;
  return Square{col - 1, static_cast<int>(row) - 1, static_cast<int>(layer) - 1};
}

}  // namespace ktour
