#include "common/tours/read/row_queue.hpp"

#include <algorithm>

#include "common/system/text.hpp"
#include "common/table/table.hpp"
#include "common/tours/read/prose.hpp"

namespace ktour::table {

const Row* RowQueue::peek(std::size_t ahead) {
  while (waiting() <= ahead) {
    if (!lines_.advance()) {
      confirm_bare_label();
      if (!cutter_.in_list() || !has_rows_) return nullptr;
      throw InvalidFile(lines_.number(), "the file is cut short: a bracket is left open");
    }
    scan_line();
  }
  return &cutter_.rows()[ahead];
}

void RowQueue::drop(std::size_t count) {
  std::deque<Row>& rows = cutter_.rows();
  for (; count > 0; --count) rows.pop_front();
  const Tokens& oldest = rows.empty() ? cutter_.unfinished() : rows.front().tokens;
  while (!texts_.empty() && (oldest.empty() || texts_.front().first < oldest.front().line))
    texts_.pop_front();
}

void RowQueue::scan_line() {
  const std::string_view text = texts_.emplace_back(lines_.number(), lines_.line()).second;
  if (!has_rows_ && (trimmed(text).starts_with("<svg") || text.starts_with("<?xml")))
    throw InputError("it is a picture or other XML, not a file of tours");
  Tokens tokens;
  lex(text, lines_.number(), settings_.graph != nullptr ? Grain::kListFields : Grain::kValues, tokens);
  if (settings_.graph != nullptr) name_vertices(tokens);
  for (Token& token : tokens) {
    if (std::ranges::count(settings_.marks, token.text) > 0) token.kind = Token::kMark;
  }
  // A rule takes no room, and the blank lines on its two sides count as one side's.
  if (is_rule(tokens)) spare_blanks_ = std::max(spare_blanks_, std::exchange(blanks_, 0));
  blanks_ = tokens.empty() ? blanks_ + 1 : 0;
  if (is_rule(tokens) || (tokens.empty() && blanks_ <= spare_blanks_)) return texts_.pop_back();
  spare_blanks_ = 0;
  const bool has_cells = std::ranges::any_of(tokens, &Token::is_cell);
  if (!has_cells && !settings_.is_one_table && std::ranges::none_of(tokens, &Token::is_bracket)) {
    if (tokens.size() > 1 && tokens[0].is(Token::kDelimiter)) empty_fields_ = lines_.number();
    cutter_.add_line({});
    return texts_.pop_back();
  }
  note_titles(tokens);
  const bool is_whole = give_roles(tokens) || (settings_.is_one_table && has_cells && is_axis({tokens}));
  SortedLine line =
      is_whole ? SortedLine{std::move(tokens)} : sort_line(std::move(tokens), cutter_.in_list());
  note_prose(line.prose, text);
  if (line.is_interrupted) warn(lines_.number(), "has words amid its steps, which are passed over", text);
  if (line.has_prose && line.label == label_) confirm_bare_label();
  maybe_bare_ = line.is_bare_label && line.label == label_ ? lines_.number() : 0;

  // A label alone, such as "Tour 2:" or "2.", is a title.
  const auto is_data = [](const Token& token) { return token.is_cell() && token.role != Role::kStep; };
  const bool has_data = std::ranges::any_of(line.data, is_data) || (!has_cells && settings_.is_one_table);
  const auto is_keyed = [](const Token& token) { return token.role == Role::kStep; };
  const bool is_key = !line.has_prose && std::ranges::any_of(line.data, is_keyed);
  if (!has_data && !is_key) std::erase_if(line.data, std::not_fn(&Token::is_bracket));
  if (has_data ? line.has_prose && line.label != label_ : has_cells && !is_key) cutter_.widen_gap(kTitle);
  if (has_data || !line.data.empty()) cutter_.set_label(line.label);
  if (has_data) label_ = line.label;
  if (has_data && has_cells) lines_.mark_useful();
  has_rows_ = has_rows_ || has_data;
  cutter_.add_line(line.data);
  if (!has_data && !is_key) texts_.pop_back();
}

void RowQueue::confirm_bare_label() {
  if (maybe_bare_ == 0) return;
  bare_labels_.push_back(std::exchange(maybe_bare_, 0));
  cutter_.close_gap();  // it was no title
}

void RowQueue::expect_no_empty_record(LineNumber before) {
  if (bare_labels_.empty() || bare_labels_.front() >= before) return;
  const LineNumber line = bare_labels_.front();
  bare_labels_.pop_front();
  throw InvalidFile(line, "nothing follows the label");
}

// On a line that is mostly vertices, any other word is one that the graph lacks.
void RowQueue::name_vertices(Tokens& tokens) const {
  const std::string_view line = texts_.back().second;
  Tokens names;
  lex(line, lines_.number(), Grain::kFields, names);
  std::ptrdiff_t known = 0;
  auto list = names.begin();
  for (auto token = names.begin(); token != names.end(); ++token) {
    std::string name(token->text);
    std::erase(name, ' ');
    const auto cell = token->is_cell() ? settings_.graph->find(name) : std::nullopt;
    const bool is_arrow = name == "->" || name == "-" || name == "→";
    if (token->is_cell()) token->kind = cell ? Token::kName : is_arrow ? Token::kJoint : Token::kWord;
    token->at = {cell ? static_cast<int>(*cell) : -1};
    known += token->is(Token::kName) ? 1 : token->is(Token::kWord) ? -1 : 0;
    if (cell || !name.ends_with(':')) continue;
    known = 0;
    list = token + 1;
  }
  const bool is_comment =
      !names.empty() && !names[0].is(Token::kName) && names[0].text.find_first_of("#%/") == 0;
  tokens.clear();
  if (list != names.begin() && !is_comment) {  // "Tour 2:" is one word above
    lex(line.substr(0, static_cast<std::size_t>(list[-1].text.end() - line.begin())), lines_.number(),
        Grain::kValues, tokens);
  }
  for (auto token = is_comment ? names.begin() : list; token != names.end(); ++token) {
    if (known > 0 && !is_comment && token->is(Token::kWord)) token->kind = Token::kName;
    tokens.push_back(*token);
  }
}

// Looks for a heading such as "step,x,y", and for words such as "(column, row)".
void RowQueue::note_titles(const Tokens& tokens) {
  const auto is_text = [](const Token& token) {
    return token.is(Token::kWord) || token.text == "x" || token.text == "X";
  };
  if (std::ranges::none_of(tokens, is_text)) return;
  Role before = Role::kNone;
  for (const Token& token : tokens) {
    if (!token.is_cell() || has_rows_) continue;
    const Role role = role_named(token.text);
    const bool is_axis_name = role > Role::kStep && role != Role::kSquare;
    if (is_axis_name && before != Role::kNone && role != before) first_axis_ = before;
    before = is_axis_name ? role : Role::kNone;
  }
  const auto is_title = [&](const Token& token) {
    return is_text(token) || token.is(Token::kDelimiter) || token.is(Token::kJoint);
  };
  if (!std::ranges::all_of(tokens, is_title)) return;
  std::vector<Role> titles;
  for (const std::string& field : Row{tokens}.fields()) titles.push_back(role_named(field));
  if (std::ssize(titles) - std::ranges::count(titles, Role::kNone) > 1 ||
      (titles.size() > 1 &&
       std::ranges::count(titles, Role::kStep) + std::ranges::count(titles, Role::kSquare) > 0 &&
       tokens[1].is(Token::kDelimiter)))
    titles_ = std::move(titles);
}

// Whether the line has a field for each title, or one more for a data frame's index.
bool RowQueue::give_roles(Tokens& tokens) const {
  if (titles_.empty() || std::ranges::count(tokens, Token::kNumber, &Token::kind) == 0) return false;
  const bool delimited = std::ranges::count(tokens, Token::kDelimiter, &Token::kind) > 0;
  const std::size_t fields = Row{tokens}.fields().size();
  if (fields - titles_.size() > (delimited ? 0U : 1U) || std::ranges::any_of(tokens, &Token::is_bracket))
    return false;
  Tokens given = tokens;
  std::size_t field = titles_.size() - fields;
  for (Token& token : given) {
    const Role role = field < titles_.size() ? titles_[field] : Role::kNone;
    if (token.is(Token::kNumber) && role != Role::kSquare) token.role = role;
    if (token.is(Token::kWord) && role != Role::kNone) return false;
    if (token.is(Token::kWord)) token.kind = Token::kJoint;
    field +=
        (delimited ? token.is(Token::kDelimiter) : token.is_cell() || is_alphanumeric(token.text[0])) ? 1 : 0;
  }
  tokens = std::move(given);
  return true;
}

void RowQueue::note_prose(const Tokens& prose, std::string_view text) {
  constexpr std::size_t kMostAsides = 64;
  constexpr int kLetters = 26;  // int32 is hardly a square
  bool may_be_data = false;
  for (std::size_t i = 0; i < prose.size(); ++i) {
    const auto is = [&](std::size_t back, Token::Kind kind) { return i >= back && prose[i - back].is(kind); };
    const bool is_name = is(0, Token::kName) && (prose[i].at.col < kLetters || settings_.graph != nullptr);
    const bool is_pair =
        is(0, Token::kNumber) && is(1, Token::kNumber) &&
        (is(2, Token::kOpen) ||
         (prose[i].width < 3 && prose[i].column == prose[i - 1].column + prose[i - 1].width + 1 &&
          *prose[i - 1].text.end() == ','));
    if (is_name) asides_.push_back({lines_.number(), prose[i].at, false});
    if (is_pair) asides_.push_back({lines_.number(), {prose[i].value(), prose[i - 1].value()}, true});
    if (asides_.size() > kMostAsides) asides_.pop_front();
    const bool in_comment = !prose[0].is_cell() || prose[0].text.find_first_of("#%/") == 0;
    may_be_data = may_be_data || is_name || is_pair ||
                  (in_comment && is(0, Token::kNumber) && is(1, Token::kNumber) && is(2, Token::kNumber));
  }
  if (may_be_data) warn(lines_.number(), "names squares or steps in a remark, which is passed over", text);
}

void RowQueue::pass_over(const Row& row, std::string_view role) {
  const auto line =
      std::ranges::lower_bound(texts_, row.line(), {}, &std::pair<LineNumber, std::string>::first);
  warn(row.line(), fmt::format("is passed over as {}", role), line->second);
}

void RowQueue::warn(LineNumber line, std::string_view role, std::string_view text) {
  constexpr std::uint64_t kMostWarnings = 3;
  if (++warnings_ > kMostWarnings) return;
  settings_.warn(fmt::format("line {} {}: {}{}", line, role, in_quotes(trimmed(text)),
                             warnings_ == kMostWarnings ? "; no more such lines will be named" : ""));
}

}  // namespace ktour::table
