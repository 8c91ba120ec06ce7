#include "common/tours/read/tokens.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "common/system/text.hpp"
#include "common/tours/read/sources.hpp"

namespace ktour {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

class Tokenizer {
 public:
  Tokenizer(std::string_view line, int columns, std::vector<TextToken>& tokens)
      : line_(line), columns_(columns), tokens_(tokens) {}

  bool run() {
    while (at_ < line_.size() && depth_ <= kDeepestNesting) {
      if (line_[at_] == ' ') {
        ++at_;
      } else if (line_[at_] == ',') {
        if (separator_ == ' ') separator_ = ',';
        ++at_;
      } else if (is_digit(line_[at_])) {
        read_number();
      } else if (is_letter(line_[at_])) {
        read_word();
      } else {
        read_mark();
      }
    }
    return depth_ <= kDeepestNesting;
  }

 private:
  char char_at(std::size_t place) const { return place < line_.size() ? line_[place] : '\0'; }

  template <class Test>
  std::size_t end_of(std::size_t place, Test test) const {
    while (place < line_.size() && test(line_[place])) ++place;
    return place;
  }

  // Filled in place: a token built aside would be copied before its bytes had settled, which stalls.
  [[gnu::always_inline, gnu::flatten]] void add(TextToken::Kind kind, std::size_t end, std::size_t value = 0,
                                                int row = 0) {
    TextToken& token = tokens_.emplace_back();
    token.kind = kind;
    token.separator = std::exchange(separator_, ' ');
    token.axis = std::exchange(axis_, Axis::kNone);
    token.offset = static_cast<std::uint32_t>(at_);
    token.end = static_cast<std::uint32_t>(end);
    token.value = static_cast<std::uint32_t>(value);
    token.row = static_cast<std::uint32_t>(row);
    at_ = end;
  }
  void add_word(std::size_t end) { add(TextToken::kWord, end); }

  // The end of a date or a time of day that begins here, or 0.
  std::size_t end_of_date() const {
    for (const std::string_view shape : {"0000-00-00", "0000/00/00", "00/00/0000", "00:00:00", "00:00"}) {
      const auto fits = [](char wanted, char c) { return wanted == '0' ? is_digit(c) : wanted == c; };
      const std::size_t end = at_ + shape.size();
      const char joint = shape[shape.find_first_not_of('0')];
      if (std::ranges::equal(shape, line_.substr(at_, shape.size()), fits) && !is_digit(char_at(end)) &&
          char_at(end) != joint && char_at(at_ - 1) != joint) {
        return end;
      }
    }
    return 0;
  }

  void read_number() {
    std::size_t end = at_;
    std::uint64_t value = 0;
    for (; is_digit(char_at(end)) && value <= Board::kMostCells; ++end)
      value = value * 10 + (line_[end] - '0');
    const char next = char_at(end);
    if (next <= ',' && value <= Board::kMostCells) return add(TextToken::kNumber, end, value);
    if (next == '-' || next == '/' || next == ':') {
      if (const std::size_t date = end_of_date()) return add_word(date);
    }
    if ((next == '.' && is_digit(char_at(end + 1))) || (next | 0x20) == 'e') return read_decimal();
    if (is_alphanumeric(next) || value > Board::kMostCells) return add_word(end_of(end, is_alphanumeric));
    add(TextToken::kNumber, end, value);
  }

  // Spreadsheets and numpy write 12 as 12.0 or 1.2e+01.
  void read_decimal() {
    double value = -1;
    const std::size_t end =
        std::from_chars(&line_[at_], line_.data() + line_.size(), value).ptr - line_.data();
    if (value < 0 || value > Board::kMostCells || value != std::floor(value) ||
        is_alphanumeric(char_at(end))) {
      return add_word(end_of(end, [](char c) { return is_alphanumeric(c) || c == '.'; }));
    }
    add(TextToken::kNumber, end, static_cast<std::size_t>(value));
  }

  void read_word() {
    const std::size_t end = end_of(at_, is_alphanumeric);
    std::string_view word = line_.substr(at_, end - at_);
    if (word.size() == 2 && is_digit(word[1]) && word[1] != '0')  // by far the commonest
      return add(TextToken::kSquare, end, (word[0] | 0x20) - 'a', word[1] - '1');
    if (const Axis axis = depth_ > 0 ? axis_named(word) : Axis::kNone;
        axis != Axis::kNone && (char_at(end) == '=' || char_at(end) == ':')) {
      axis_ = axis;
      at_ = end + 1;
      return;
    }
    if (word.size() == 1) return add(TextToken::kLetter, end);
    if (is_blank_word(word)) {
      at_ = end;
      return;
    }
    if (word.size() > 2 && word[0] == 'N' && word[1] >= 'a' && word[1] <= 'z' && is_digit(word[2])) {
      word.remove_prefix(1);  // chess notation, Nf3
    }
    if (const auto square = parse_square(word); square && square->col < columns_) {
      return add(TextToken::kSquare, end, square->col, square->row);
    }
    if (!read_joined_names(end)) add_word(end);
  }

  // As in "a1b3c5".
  bool read_joined_names(std::size_t end) {
    std::vector<std::pair<Square, std::size_t>> squares;
    for (std::size_t place = at_; place < end;) {
      const std::size_t stop = end_of(place + 1, is_digit);
      const auto square = parse_square(line_.substr(place, stop - place));
      if (!square) return false;
      squares.emplace_back(*square, place = stop);
    }
    for (const auto& [square, stop] : squares) add(TextToken::kSquare, stop, square.col, square.row);
    return true;
  }

  void read_mark() {
    const char c = line_[at_];
    const char before = char_at(at_ - 1);
    const char after = char_at(at_ + 1);
    if (c == '(' || c == '[' || c == '{') {
      ++depth_;
      add(TextToken::kOpen, at_ + 1);
    } else if (c == ')' || c == ']' || c == '}') {
      --depth_;
      add(TextToken::kClose, at_ + 1);
    } else if ((c == ':' || c == '=') && before != c && after != c && after != '>') {
      add(TextToken::kColon, at_ + 1);
    } else if (const std::size_t hashes = c == '#' && before != '#' ? end_of_hole() : 0) {
      add(TextToken::kHole, hashes);
    } else if (is_hash_word(line_.substr(at_))) {
      add_word(end_of(at_ + 1, [](char inside) { return is_alphanumeric(inside) || inside == '/'; }));
    } else if (c == '-' && is_digit(after) && !is_alphanumeric(before) && before != '-' && before != ')') {
      read_negative();
    } else if (c == '\x1b' && after == '[') {  // a terminal's colour
      at_ = end_of(at_, [](char inside) { return !is_letter(inside); }) + 1;
    } else if (c == '\\' && line_.substr(at_).starts_with("\\hline")) {  // a border in LaTeX
      at_ = end_of(at_ + 1, is_letter);
    } else if (const std::size_t end = end_of_foreign_word(); end > at_) {
      add_word(end);
    } else if (c != '"' || !skip_key()) {
      if (separator_ == ' ' && c != '"' && c != '\'') separator_ = c;
      ++at_;
    }
  }

  // The end of the "#", "##" or "###" that begins here, or 0. More are a border.
  std::size_t end_of_hole() const {
    const std::size_t end = end_of(at_, [](char c) { return c == '#'; });
    return end - at_ <= 3 && !is_alphanumeric(char_at(end)) ? end : 0;
  }

  // Programs mark a square that has no step with -1.
  void read_negative() {
    const std::size_t end = end_of(at_ + 1, [](char c) { return is_digit(c) || c == '.'; });
    const std::string_view text = line_.substr(at_, end - at_);
    add(is_among(text, {"-1", "-01", "-1.", "-1.0", "-1.00"}) ? TextToken::kUnvisited : TextToken::kWord,
        end);
  }

  // Outside ASCII, only Latin-1's signs and U+2000 to U+2FFF (dashes, arrows, borders, chessmen) separate.
  std::size_t end_of_foreign_word() const {
    const auto lead = static_cast<unsigned char>(line_[at_]);
    if (lead < 0xc3 || lead == 0xe2 || line_.substr(at_, 3) == "\xef\xbb\xbf") return at_;
    return end_of(at_, [](char c) { return static_cast<unsigned char>(c) >= 0x80; });
  }

  // At a quotation mark: skips a JSON key, and its value unless that may be part of a tour.
  bool skip_key() {
    const auto is_space = [](char c) { return c == ' '; };
    const std::size_t close = end_of(at_ + 1, [](char c) { return c != '"'; });
    const std::size_t colon = end_of(close + 1, is_space);
    if (char_at(colon) != ':') return false;
    const std::string key = lower_case(line_.substr(at_ + 1, close - at_ - 1));
    at_ = end_of(colon + 1, is_space);
    axis_ = axis_named(key);
    if (axis_ != Axis::kNone || is_among(key, {"square", "cell", "position", "pos"})) return true;
    if (char_at(at_) == '"') {
      const std::size_t end = end_of(at_ + 1, [](char c) { return c != '"'; });
      if (!has_path(line_.substr(at_, end - at_))) at_ = end + 1;
    } else if (char_at(at_) != '[' && char_at(at_) != '{') {
      const std::size_t end = end_of(at_, [](char c) { return is_alphanumeric(c) || c == '.' || c == '-'; });
      const char next = char_at(end_of(end, is_space));
      if ((next == ',' || next == '}' || next == '\0') && !has_path(line_.substr(at_, end - at_))) at_ = end;
    } else if (is_among(key, {"start", "end", "size", "shape", "holes"})) {
      const std::size_t end = end_of(at_ + 1, [](char c) { return c != ']' && c != '['; });
      if (char_at(end) == ']') at_ = end + 1;
    }
    return true;
  }

  static bool has_path(std::string_view text) {
    constexpr std::size_t kLongestStamp = 20;  // digits of a date with its time
    std::size_t squares = 0;
    for (std::size_t i = 1; i < text.size(); ++i)
      squares += is_letter(text[i - 1]) && is_digit(text[i]) ? 1 : 0;
    return squares >= 3 || static_cast<std::size_t>(std::ranges::count_if(text, is_digit)) > kLongestStamp;
  }

  std::string_view line_;
  int columns_;
  std::vector<TextToken>& tokens_;
  std::size_t at_ = 0;
  int depth_ = 0;
  char separator_ = ' ';
  Axis axis_ = Axis::kNone;
};

}  // namespace

bool is_hash_word(std::string_view text) {
  if (text.size() < 2 || text[0] != '#') return false;
  const auto begins = [&](std::string_view error) { return text.substr(1).starts_with(error); };
  return is_digit(text[1]) ||
         std::ranges::any_of(std::array{"DIV/0!", "N/A", "NAME?", "NUM!", "REF!", "VALUE!"}, begins);
}

bool is_blank_word(std::string_view word) {
  return is_among(word, {"None", "null", "NULL", "nil", "XX", "xx", "XXX", "xxx"});
}

Axis axis_named(std::string_view word) {
  const std::string name = lower_case(word);
  if (is_among(name, {"row", "r", "rank"})) return Axis::kRow;
  if (is_among(name, {"col", "column", "c", "file"})) return Axis::kColumn;
  if (name == "x") return Axis::kX;
  return name == "y" ? Axis::kY : Axis::kNone;
}

bool tokenize(std::string_view line, int columns, std::vector<TextToken>& tokens) {
  tokens.clear();
  return Tokenizer(line, columns, tokens).run();
}

}  // namespace ktour
