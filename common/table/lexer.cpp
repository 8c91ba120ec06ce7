#include "common/table/lexer.hpp"

#include <algorithm>
#include <array>
#include <boost/token_functions.hpp>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>

namespace ktour::table {
namespace {

constexpr auto kNowhere = std::string_view::npos;

bool is_among(char c, std::string_view set) { return set.find(c) != kNowhere; }
bool continues_a_character(char c) { return (c & 0xc0) == 0x80; }

std::optional<int> whole_number(std::string_view text) {
  constexpr double kLargest = 999'999'999;
  if (text.empty() || !is_digit(text[text.size() > 1 && text[0] == '-' ? 1 : 0])) return std::nullopt;
  if (int plain = 0; text.size() < 10 && std::from_chars(text.begin(), text.end(), plain).ptr == text.end())
    return plain;
  double value = 0.5;
  const bool read = std::from_chars(text.begin(), text.end(), value).ptr == text.end();
  if (!read || std::abs(value) > kLargest || value != std::floor(value)) return std::nullopt;
  return static_cast<int>(value);
}

// Beside a1, AB12 and Nf3 it takes what a solver prints for a step off the board: b0, b-1 and `3.
std::optional<Square> square_named(std::string_view text) {
  if (text.size() > 2 && text[0] == 'N' && text[1] >= 'a' && is_digit(text[2])) text.remove_prefix(1);
  const std::size_t letters = text.find_first_of("-0123456789");
  if (letters == 0 || letters == kNowhere) return std::nullopt;
  const auto row = whole_number(text.substr(letters));
  if (letters == 1 && row) return Square{(text[0] | 0x20) - 'a', *row - 1};
  const bool one_case = (text[0] & 0x20) == (text[letters - 1] & 0x20);  // Run1 is a word
  if (!one_case || letters > 5) return std::nullopt;
  if (!row) return parse_square(text);
  const auto column = parse_square(std::string(text.substr(0, letters)) + '1');
  return column ? std::optional(Square{column->col, *row - 1}) : std::nullopt;
}

class Lexer {
 public:
  Lexer(std::string_view line, LineNumber number, Tokens& tokens)
      : line_(line), number_(number), tokens_(tokens) {}

  void run(Grain grain) {
    while (at_ < line_.size()) {
      if (line_[at_] == ' ') {
        pass(at_ + 1);
      } else if (grain == Grain::kCharacters) {
        add_number_or_word(end_of(at_ + 1, continues_a_character));
      } else if (const auto kind = structure_at(at_, grain)) {
        add(*kind, end_of(at_ + 1, continues_a_character));
      } else if (grain == Grain::kValues) {
        read_value();
      } else {
        read_field(grain);
      }
    }
  }

 private:
  char char_at(std::size_t place) const { return place < line_.size() ? line_[place] : '\0'; }
  bool has(std::size_t place, std::string_view text) const { return line_.substr(place).starts_with(text); }

  template <class Test>
  std::size_t end_of(std::size_t place, Test test) const {
    while (place < line_.size() && test(line_[place])) ++place;
    return place;
  }

  void pass(std::size_t end) {
    for (; at_ < end; ++at_) column_ += continues_a_character(line_[at_]) ? 0 : 1;
  }

  void add(Token::Kind kind, std::size_t end, Square at = {}) {
    tokens_.push_back({line_.substr(at_, end - at_), number_, column_, 0, at, kind});
    pass(end);
    column_ = std::max(column_, tokens_.back().column + 1);  // even bytes that are no character take room
    tokens_.back().width = column_ - tokens_.back().column;
  }

  void add_number_or_word(std::size_t end) {
    const auto value = whole_number(line_.substr(at_, end - at_));
    add(value ? Token::kNumber : Token::kWord, end, {value.value_or(0)});
  }

  // A delimiter or a bracket.
  std::optional<Token::Kind> structure_at(std::size_t place, Grain grain) const {
    const char c = line_[place];
    if (is_alphanumeric(c)) return std::nullopt;
    if (is_among(c, ",;\t") || (c == '&' && grain == Grain::kValues)) return Token::kDelimiter;
    const bool bar = c == '|' || has(place, "│") || has(place, "┃") || has(place, "║");
    if (bar && grain != Grain::kFields) return Token::kDelimiter;
    if (is_among(c, ")]}")) return Token::kClose;
    const bool is_tuple = c == '(' && grain == Grain::kFields && opens_group(place);
    return is_among(c, "([{") && !is_tuple ? std::optional(Token::kOpen) : std::nullopt;
  }

  // Past the next bracket after the one at `place`.
  std::size_t end_of_group(std::size_t place) const {
    return std::min(line_.find_first_of("()[]{}", place + 1), line_.size() - 1) + 1;
  }

  bool opens_group(std::size_t place) const {
    return is_among(line_[place], "([{") && is_among(line_[end_of_group(place) - 1], ")]}");
  }

  // NumPy 2 prints the 3 in a list as np.int64(3).
  bool read_numpy_scalar() {
    if (line_[at_] != 'n' || !has(at_, "np.")) return false;
    const std::size_t open = end_of(at_ + 3, is_alphanumeric);
    if (char_at(open) != '(') return false;
    const std::size_t end = end_of_group(open);
    if (line_[end - 1] != ')' || !whole_number(line_.substr(open + 1, end - open - 2))) return false;
    pass(open + 1);
    add_number_or_word(end - 1);
    pass(end);
    return true;
  }

  void read_field(Grain grain) {
    if (read_numpy_scalar()) return;
    if (line_[at_] == '"') return read_quoted();
    std::size_t end = at_;
    while (end < line_.size() && line_[end] != ' ' && (opens_group(end) || !structure_at(end, grain)))
      end = opens_group(end) ? end_of_group(end) : end + 1;  // a name keeps its own brackets, as q[1] does
    const std::size_t close = line_[end - 1] == ':' ? end - 2 : end - 1;
    if (end - at_ == 1 && line_[at_] == ':') return add(Token::kColon, end);
    if (end - at_ < 3 || line_[at_] != '\'' || line_[close] != '\'' || close == at_ + 1)
      return add_number_or_word(end);
    pass(at_ + 1);
    add_number_or_word(close);
    pass(close + 1);
  }

  void read_quoted() {
    boost::escaped_list_separator<char> field("", " \t,;:)]}", "\"");
    const char* next = line_.begin() + at_;
    std::string unused;
    field(next, line_.end(), unused);
    const std::size_t close = line_.rfind('"', static_cast<std::size_t>(next - line_.begin()) - 1);
    if (close == at_) return add(Token::kWord, line_.size());
    pass(at_ + 1);
    if (close > at_) add_number_or_word(close);
    pass(close + 1);
  }

  void read_value() {
    const char c = line_[at_];
    if (is_digit(c) || begins_negative(at_)) return read_number();
    if (read_numpy_scalar()) return;
    if (begins_word(at_)) return read_word();
    if (c == '\x1b' || has(at_, "\xef\xbb\xbf")) {  // a colour or a byte-order mark takes no room
      at_ = c == '\x1b' ? end_of(at_, [](char inside) { return !is_letter(inside); }) + 1 : at_ + 3;
    } else if (is_quote_or_space(at_)) {
      pass(end_of(at_ + 1, continues_a_character));
    } else {
      read_punctuation();
    }
  }

  bool is_quote_or_space(std::size_t place) const {
    return is_among(line_[place], " \"'") || has(place, "\u00a0") || has(place, "“") || has(place, "”");
  }

  bool begins_negative(std::size_t place) const {
    const char before = char_at(place - 1);
    return line_[place] == '-' && is_digit(char_at(place + 1)) && !is_alphanumeric(before) &&
           !is_among(before, "-)]<");
  }

  // Outside ASCII, only Latin-1's signs, U+2000 to U+2FFF (dashes, arrows, borders) and emoji are no letters.
  bool begins_word(std::size_t place) const {
    const auto c = static_cast<unsigned char>(line_[place]);
    const char next = char_at(place + 1);
    return is_letter(line_[place]) || (c >= 0xc3 && c != 0xe2 && c < 0xef) ||
           (is_among(line_[place], "`@") && is_digit(next)) ||
           (is_among(line_[place], "#\\") && is_letter(next));
  }

  void read_number() {
    std::size_t end = end_of(at_ + 1, is_digit);
    if (char_at(end) <= ',') return add_number_or_word(end);
    for (const std::string_view date : {"0000-00-00", "0000/00/00", "00/00/0000", "00:00:00", "00:00"}) {
      const auto fits = [](char wanted, char c) { return wanted == '0' ? is_digit(c) : wanted == c; };
      const char next = char_at(at_ + date.size());
      if (std::ranges::equal(date, line_.substr(at_, date.size()), fits) && !is_digit(next) &&
          next != line_[end])
        return add(Token::kWord, at_ + date.size());
    }
    while (char_at(end) == '.' && is_digit(char_at(end + 1))) end = end_of(end + 1, is_digit);
    if (has(end, ".e")) ++end;
    if ((char_at(end) | 0x20) == 'e' && is_among(char_at(end + 1), "+-")) end += 2;
    if (line_[at_] == '-' && char_at(end) == '-' && char_at(end + 1) != '>') ++end;  // -1- is no number
    add_number_or_word(end_of(end, is_alphanumeric));
  }

  void read_word() {
    constexpr std::array<std::string_view, 15> kNoNumber{
        "x", "X", "xx", "XX", "xxx", "XXX", "None", "null", "NULL", "nil", "NaN", "nan", "NA", "#f", "false"};
    std::size_t end = at_ + 1;
    while (end < line_.size() && (is_digit(line_[end]) || continues_a_character(line_[end]) ||
                                  (begins_word(end) && line_[end] != '#')))
      ++end;
    const bool negative_row = end == at_ + 1 && char_at(end) == '-' && is_digit(char_at(end + 1));
    const bool layer = is_digit(line_[end - 1]) && char_at(end) == '/' && is_digit(char_at(end + 1));
    if (negative_row || layer) end = end_of(end + 1, is_digit);
    if (line_[at_] == '#') end = end_of(end, [](char c) { return is_alphanumeric(c) || is_among(c, "/!?"); });
    const std::string_view word = line_.substr(at_, end - at_);
    if (const auto square = is_letter(word[0]) || is_among(word[0], "`@") ? square_named(word) : std::nullopt)
      return add(Token::kName, end, *square);
    if (std::ranges::find(kNoNumber, word) != kNoNumber.end()) return add(Token::kMark, end);
    if (!read_joined_names(end)) add(word[0] == '\\' ? Token::kJoint : Token::kWord, end);  // \hline
  }

  // As in "a1b3c5".
  bool read_joined_names(std::size_t end) {
    for (const bool adding : {false, true}) {
      for (std::size_t place = at_, stop = 0; place < end; place = stop) {
        stop = end_of(place + 1, is_digit);
        const auto square = square_named(line_.substr(place, stop - place));
        if (!square) return false;
        if (adding) add(Token::kName, stop, *square);
      }
    }
    return true;
  }

  void read_punctuation() {
    std::size_t end = at_ + 1;
    while (end < line_.size() && !is_digit(line_[end]) && !begins_negative(end) && !begins_word(end) &&
           !is_quote_or_space(end) && line_[end] != '\x1b' && !structure_at(end, Grain::kValues))
      ++end;
    const std::string_view text = line_.substr(at_, end - at_);
    if (text == ":" || text == "=") return add(Token::kColon, end);
    const bool touches = is_alphanumeric(char_at(at_ - 1)) || is_alphanumeric(char_at(end)) ||
                         is_among(char_at(at_ - 1), ")]") || is_among(char_at(end), "([");
    const bool arrow = text.find_first_of(":=<>\\") != kNowhere || text.find("\xe2\x86") != kNowhere;
    add(touches || arrow ? Token::kJoint : Token::kMark, end);
  }

  std::string_view line_;
  LineNumber number_;
  Tokens& tokens_;
  std::size_t at_ = 0;
  int column_ = 0;
};

}  // namespace

void lex(std::string_view line, LineNumber number, Grain grain, Tokens& tokens) {
  tokens.clear();
  Lexer(line, number, tokens).run(grain);
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end);
    text.remove_prefix(text.starts_with("\r\r\n") ? 3 : text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
  }
  return lines;
}

}  // namespace ktour::table
