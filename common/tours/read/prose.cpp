#include "common/tours/read/prose.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "common/system/text.hpp"

namespace ktour::table {
namespace {

using TokenSpan = std::span<const Token>;

std::size_t count_of(TokenSpan tokens, Token::Kind kind) {
  return static_cast<std::size_t>(std::ranges::count(tokens, kind, &Token::kind));
}

bool is_one_letter(const Token& token) { return token.is(Token::kWord) && token.width == 1; }

bool is_decimal(const Token& token) {
  return token.is(Token::kWord) && token.text.find_first_not_of("-.0123456789") == std::string_view::npos &&
         std::ranges::count(token.text, '.') == 1;
}

// A # may also be a hole, an index as in #3, or a spreadsheet's #N/A.
Tokens::iterator start_of_comment(Tokens& tokens) {
  const auto is_text = [](const Token& token) {
    return token.is(Token::kName) || (token.is(Token::kWord) && !is_one_letter(token));
  };
  const auto last_text = std::find_if(tokens.rbegin(), tokens.rend(), is_text).base();
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    const std::string_view text = token->text;
    if (text.starts_with("//") || (text.starts_with('%') && token == tokens.begin())) return token;
    const bool is_error = text == "#N/A" || text.ends_with('!') || text.ends_with('?');
    if (text.starts_with('#') && token < last_text && !token->is(Token::kJoint) && !is_error && text != "#f")
      return token;
  }
  return tokens.end();
}

// In {"row": 3} the key becomes the number's role, and in "a1 to b3" the word becomes an arrow.
void dissolve_words(Tokens& tokens, std::string& label) {
  const Token none{.kind = Token::kJoint};
  const auto at = [&](std::size_t place) -> const Token& {
    return place < tokens.size() ? tokens[place] : none;
  };
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (!tokens[i].is(Token::kWord) && !tokens[i].is(Token::kMark)) continue;
    const Role role = at(i + 1).is(Token::kColon) ? role_named(tokens[i].text) : Role::kNone;
    if (role != Role::kNone && at(i + 2).is(role == Role::kSquare ? Token::kName : Token::kNumber)) {
      if (label.empty()) label = tokens[i].text;
      tokens[i].kind = tokens[i + 1].kind = Token::kJoint;
      tokens[i + 2].role = role;
    }
    const bool joins = (at(i - 1).is(Token::kName) && at(i + 1).is(Token::kName)) ||
                       (at(i - 1).is(Token::kClose) && at(i + 1).is(Token::kOpen));
    if (joins &&
        (tokens[i].text == "to" || tokens[i].text == at(i + 2).text || tokens[i].text == at(i - 2).text))
      tokens[i].kind = Token::kJoint;
  }
}

// "7: ...", "7. ...", "7) ..." and "#7 ...", unless the next number is written alike, as in "7:2 5:3".
void mark_index(Tokens& tokens, bool in_list) {
  if (tokens.size() < 2 || (in_list && tokens[1].is(Token::kClose))) return;
  if (tokens[0].text == "#" && tokens[0].is(Token::kJoint) && tokens[1].is(Token::kNumber))
    tokens[1].role = Role::kIndex;
  const std::string_view sign = tokens[1].text;
  if (!tokens[0].is(Token::kNumber) ||
      (sign != ":" && !(tokens[0].touches(tokens[1]) && (sign == "." || sign == ")"))))
    return;
  const bool is_pair = tokens.size() == 3 && tokens[2].is(Token::kNumber) && tokens[1].touches(tokens[2]);
  if (!is_pair && (sign == ")" || std::ranges::count(tokens, sign, &Token::text) == 1))
    tokens[0].role = Role::kIndex;
}

// In {(0, 0): 1, (2, 1): 2} a pair's step follows it, and is moved into its brackets.
void bracket_steps(Tokens& tokens) {
  for (auto close = tokens.begin(); tokens.end() - close > 2; ++close) {
    const bool is_alone = tokens.end() - close == 3 || !close[3].is_cell();
    if (!close->is(Token::kClose) || !close[1].is(Token::kColon) || !close[2].is(Token::kNumber) || !is_alone)
      continue;
    close[2].role = Role::kStep;
    std::swap(close[0], close[2]);
  }
}

// The end of "Tour 2:" or "Move 7", or 0.
std::size_t end_of_numbered_label(Tokens& tokens) {
  const auto is_lead = [](const Token& token) { return token.is(Token::kWord) || token.is(Token::kJoint); };
  const auto number = std::ranges::find_if_not(tokens, is_lead);
  if (number == tokens.begin() || tokens.end() - number < 2 || !number->is(Token::kNumber)) return 0;
  const bool is_step = role_named(tokens[0].text) == Role::kStep && !number[1].is(Token::kWord);
  if (!is_step && !number[1].is(Token::kColon)) return 0;
  number->role = is_step ? Role::kStep : Role::kIndex;
  return static_cast<std::size_t>(number - tokens.begin()) + (number[1].is(Token::kColon) ? 2 : 1);
}

// Whether it is rather a row with a word in some cell than a sentence with numbers.
bool is_row_with_words(TokenSpan tokens) {
  const std::size_t words = count_of(tokens, Token::kWord);
  const std::size_t marks = count_of(tokens, Token::kMark);
  const auto is_text = [](const Token& token) { return token.is(Token::kWord) && !is_decimal(token); };
  if (count_of(tokens, Token::kNumber) > words + 2 && std::ranges::none_of(tokens, is_text)) return true;
  const auto breaks_a_row = [](const Token& token) {
    return token.is(Token::kName) || token.kind >= Token::kColon;
  };
  const auto first = std::ranges::find_if(tokens, &Token::is_cell);
  const bool has_letters_as_labels =
      words < static_cast<std::size_t>(std::ranges::count_if(tokens, &Token::is_cell)) &&
      words == (is_one_letter(*first) ? 1U : 0U) + (is_one_letter(tokens.back()) ? 1U : 0U);
  return std::ranges::none_of(tokens, breaks_a_row) &&
         (count_of(tokens, Token::kNumber) > words || marks > 2 * words || has_letters_as_labels ||
          (words == 1 && first - tokens.begin() > 1 && tokens[0].is(Token::kDelimiter)));
}

bool lists_three(TokenSpan run) {
  const std::size_t numbers = count_of(run, Token::kNumber);
  const bool in_brackets = count_of(run, Token::kOpen) > 0;
  const auto is_keyed = [](const Token& token) { return token.role > Role::kStep; };
  const auto is_thousands = [](const Token& comma, const Token& group) {
    return comma.text == "," && comma.touches(group) && group.width == 3;
  };
  std::size_t groups = 0;  // 1,234,567 is one number
  for (std::size_t i = 1; i < run.size(); ++i) groups += is_thousands(run[i - 1], run[i]) ? 1 : 0;
  if (count_of(run, Token::kName) > 0) return count_of(run, Token::kName) > 2;
  if (in_brackets) return numbers > 4 || std::ranges::any_of(run, is_keyed);
  return numbers > 0 && numbers + count_of(run, Token::kMark) > 2 && (groups + 1 != numbers || numbers > 6);
}

class RunSorter {
 public:
  RunSorter(Tokens& tokens, bool in_list, SortedLine& line)
      : tokens_(tokens), label_end_(end_of_numbered_label(tokens)), in_list_(in_list), line_(line) {}

  void run() {
    line_.has_prose = true;
    for (std::size_t begin = 0, end = 0; begin < tokens_.size(); begin = end + 1) {
      for (end = begin; end < tokens_.size() && !ends_a_run(end);) ++end;
      const bool is_data = holds_data(begin, end);
      if (is_data && has_data_ && !has_key_) line_.is_interrupted = true;
      for (std::size_t i = begin; i < end; ++i) add(tokens_[i], is_data);
      has_key_ = end < tokens_.size() && tokens_[end].is(Token::kColon);
      if (end < tokens_.size() && tokens_[end].is(Token::kWord) && !has_data_)
        line_.label.append(tokens_[end].text).append(" ");
    }
    // A bracket that prose leaves open is no list, unless it ends the line.
    const bool opens = tokens_.back().is(Token::kOpen) && tokens_.back().text != "(";
    while (!opens && !line_.data.empty() && line_.data.back().is(Token::kOpen)) line_.data.pop_back();
  }

 private:
  bool ends_a_run(std::size_t place) const {
    const auto touches_number = [&](std::size_t left) {
      return left + 1 < tokens_.size() && tokens_[left].touches(tokens_[left + 1]) &&
             tokens_[left == place ? left + 1 : left].is(Token::kNumber);
    };
    const bool in_pair =
        place >= label_end_ && place > 0 && touches_number(place - 1) && touches_number(place);
    return tokens_[place].is(Token::kWord) || (tokens_[place].is(Token::kColon) && !in_pair);
  }

  bool holds_data(std::size_t begin, std::size_t end) const {
    const TokenSpan run = TokenSpan(tokens_).subspan(begin, end - begin);
    const bool is_last = end == tokens_.size();
    if (run.empty() || (!is_last && tokens_[end].is(Token::kColon) && begin > 0 && begin < label_end_))
      return false;
    if (label_end_ > 0 && begin <= label_end_) return end > label_end_;
    if (begin > 0 && !is_last && tokens_[end].is(Token::kColon)) return false;
    const auto is_square_bracket = [](const Token& token) { return token.text == "[" || token.text == "{"; };
    const bool goes_on = is_last && count_of(run, Token::kOpen) > count_of(run, Token::kClose) &&
                         std::ranges::any_of(run, is_square_bracket);
    // What stands before a remark in brackets, as in "c3 (end)", or ends an open list.
    const bool leads =
        begin == 0 &&
        (in_list_ ||
         (run.size() > 1 && run.back().is(Token::kOpen) &&
          (run[0].is(Token::kOpen) || count_of(run, Token::kName) > 0 ||
           (run.size() > 3 && run[1].text == "," && run[2].is(Token::kNumber) && run[2].width < 3))));
    return lists_three(run) || goes_on || leads;
  }

  void add(const Token& token, bool is_data) {
    Tokens& data = line_.data;
    if (token.is(Token::kClose) && !data.empty() && data.back().is(Token::kOpen)) return data.pop_back();
    const bool numbers_the_line =
        label_end_ > 0 && &token < &tokens_[0] + label_end_ && token.is(Token::kNumber);
    if (is_data || token.is_bracket() || numbers_the_line) data.push_back(token);
    if (!is_data && !numbers_the_line && !token.is(Token::kDelimiter)) line_.prose.push_back(token);
    has_data_ = has_data_ || (is_data && token.is_cell());
  }

  const Tokens& tokens_;
  std::size_t label_end_;
  bool in_list_;
  SortedLine& line_;
  bool has_data_ = false;
  bool has_key_ = false;  // a colon stands before the run
};

}  // namespace

SortedLine sort_line(Tokens tokens, bool in_list) {
  SortedLine line;
  const auto comment = start_of_comment(tokens);
  line.has_prose = comment == tokens.begin() && !tokens.empty();
  line.prose.assign(comment, tokens.end());
  tokens.erase(comment, tokens.end());
  dissolve_words(tokens, line.label);
  if (count_of(tokens, Token::kWord) == 0) {
    mark_index(tokens, in_list);
    bracket_steps(tokens);
    line.data = std::move(tokens);
  } else if (role_named(tokens[0].text) != Role::kStep && is_row_with_words(tokens)) {
    line.data = std::move(tokens);
  } else {
    line.label.clear();
    const std::size_t label_end = end_of_numbered_label(tokens);
    line.is_bare_label = label_end > 0 && count_of(TokenSpan(tokens).subspan(label_end), Token::kDelimiter) ==
                                              tokens.size() - label_end;
    RunSorter(tokens, in_list, line).run();
  }
  return line;
}

Role role_named(std::string_view word) {
  static const std::map<std::string, Role> roles{
      {"row", Role::kRow},       {"r", Role::kRow},         {"rank", Role::kRow},
      {"col", Role::kColumn},    {"column", Role::kColumn}, {"c", Role::kColumn},
      {"file", Role::kColumn},   {"x", Role::kX},           {"y", Role::kY},
      {"step", Role::kStep},     {"move", Role::kStep},     {"order", Role::kStep},
      {"square", Role::kSquare}, {"cell", Role::kSquare},   {"position", Role::kSquare},
      {"pos", Role::kSquare}};
  const auto found = roles.find(lower_case(word));
  return found == roles.end() ? Role::kNone : found->second;
}

}  // namespace ktour::table
