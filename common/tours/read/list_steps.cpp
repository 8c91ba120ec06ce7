#include "common/tours/read/list_steps.hpp"

#include <set>

#include "common/system/text.hpp"

namespace ktour::table {
namespace {

using Numbers = std::vector<const Token*>;

bool is_axis_role(Role role) { return role > Role::kStep && role != Role::kSquare; }

// Without the index and the step, if the row says which those are.
Numbers plain_numbers(const Row& row) {
  const bool has_axes = std::ranges::any_of(row.tokens, is_axis_role, &Token::role);
  Numbers numbers;
  for (const Token& token : row.tokens) {
    if (token.is(Token::kNumber) && (has_axes ? is_axis_role(token.role) : token.role == Role::kNone))
      numbers.push_back(&token);
  }
  return numbers;
}

// Gives each square, or each move, its number, if the row has as many.
void number_steps(const Row& row, Numbers others, std::span<WrittenStep> steps) {
  Numbers titled;
  for (const Token& token : row.tokens) {
    if (token.role == Role::kStep) titled.push_back(&token);
    if (token.role == Role::kIndex && token.is(Token::kNumber) && others.empty()) others.push_back(&token);
  }
  const Numbers& numbers = titled.empty() ? others : titled;
  if (numbers.size() != steps.size() && 2 * numbers.size() != steps.size()) return;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    steps[i].number = numbers[i * numbers.size() / steps.size()]->value();
    steps[i].is_titled = !titled.empty();
  }
}

// As in "0,0 2,1" or "0 0; 2 1": the same stands inside each pair, and something else between them.
bool falls_into_pairs(const Numbers& numbers) {
  const auto joint = [&](std::size_t i) {
    if (numbers[i - 1]->line != numbers[i]->line) return std::string_view("\n");
    return trimmed(std::string_view(numbers[i - 1]->text.end(), numbers[i]->text.begin()));
  };
  for (std::size_t i = 2; i < numbers.size() && !is_axis_role(numbers[0]->role); ++i) {
    if ((joint(i) == joint(1)) != (i % 2 == 1)) return false;
  }
  return !numbers.empty() && numbers.size() % 2 == 0;
}

// Words may lead up to a list, as in "FOUND ==> 1/1 2/3 1/5".
bool has_only_steps(const Row& row) {
  const auto list = row.count(Token::kNumber) > 4
                        ? std::ranges::find(row.tokens, Token::kNumber, &Token::kind)
                        : row.tokens.begin();
  const auto are_marks = [](const Token& a, const Token& b) {
    return a.is(Token::kMark) && b.is(Token::kMark);
  };
  if (std::adjacent_find(list, row.tokens.end(), are_marks) != row.tokens.end()) return false;
  return row.count(Token::kName) == 0 && std::none_of(list, row.tokens.end(), [&](const Token& token) {
           const bool in_pair =
               row.bracket != '\0' || row.count(Token::kNumber) > 2;  // (3 . 4), or 0,0 - 2,1
           return token.is_cell() && !token.is(Token::kNumber) &&
                  (!in_pair || (token.text != "." && token.text != "-"));
         });
}

// Whether the pairs are rather the rows of a sparse grid: a label that counts on, and a step of its own.
bool are_labelled_steps(const WrittenSteps& steps) {
  std::set<int> seconds;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (!seconds.insert(steps[i].at.col).second ||
        (i > 0 && (steps[i].line == steps[i - 1].line ||
                   std::abs(steps[i].at.row - steps[0].at.row) != static_cast<int>(i))))
      return false;
  }
  return true;
}

// Beside names, only numbers that count on have a role, as in "1. a1 b3 2. c5 d3".
const Token* stray_among_names(const Row& row, bool are_numbered) {
  const Token* latest = nullptr;
  bool has_names = false;
  for (const Token& token : row.tokens) {
    has_names = has_names || token.is(Token::kName);
    if (token.is(Token::kMark) && has_names && token.text.find_first_not_of("-.|") != std::string_view::npos)
      return &token;
    if (!token.is(Token::kNumber) || are_numbered) continue;
    if (has_names && (latest == nullptr || token.value() != latest->value() + 1)) return &token;
    latest = &token;
  }
  return nullptr;
}

}  // namespace

bool ListGrammar::read(const Row& row, WrittenSteps& steps) const {
  const std::size_t first = steps.size();
  Numbers numbers = plain_numbers(row);
  if (form == TourForm::kNames) {
    for (const Token& token : row.tokens) {
      if (token.is(Token::kName)) steps.push_back({token.at, token.line});
    }
    // A table may give a move twice: "c1 | a2 | c1 -> a2".
    const auto added = std::span(steps).subspan(first);
    if (added.size() == 4 && added[0].at == added[2].at && added[1].at == added[3].at)
      steps.resize(first + 2);
  } else if (form == TourForm::kNumbers) {
    const auto is_foreign = [](const Token& token) {
      return token.is(Token::kName) || token.is(Token::kWord);
    };
    const auto list = std::ranges::find(row.tokens, Token::kNumber, &Token::kind);
    const bool ends_in_remark = list != row.tokens.end() && is_letter(row.tokens.back().text[0]);
    if (std::any_of(list, row.tokens.end() - (ends_in_remark ? 1 : 0), is_foreign)) return false;
    for (std::size_t i = has_index ? 1 : 0; i < numbers.size(); ++i)
      steps.push_back({{numbers[i]->value()}, numbers[i]->line});
    numbers.clear();
  } else {
    Numbers pairs = std::exchange(numbers, {});
    const auto is_delimiter = [](const Token& token) { return token.is(Token::kDelimiter); };
    // Three numbers are rather a row of a sparse grid if empty fields part them, or a label's bar parts the
    // pair.
    const auto is_table_row = [&] {
      return std::count_if(pairs[0], pairs[2], is_delimiter) <= 2 &&
             (step_column == 0 || std::none_of(pairs[0], pairs[1], std::mem_fn(&Token::is_bar)) ||
              std::any_of(pairs[1], pairs[2], is_delimiter));
    };
    if (step_column && pairs.size() == 3 && is_table_row()) {
      numbers = {pairs[*step_column]};
      pairs.erase(pairs.begin() + *step_column);
    }
    if (!has_only_steps(row) || !falls_into_pairs(pairs) || (step_column && numbers.empty())) return false;
    // Two numbers with an empty field between them are a sparse grid's label and step.
    if (pairs.size() == 2 && !is_axis_role(pairs[0]->role) &&
        std::count_if(pairs[0], pairs[1], is_delimiter) > 1)
      return false;
    for (std::size_t i = 0; i < pairs.size(); i += 2)
      steps.push_back({{pairs[i + 1]->value(), pairs[i]->value()}, pairs[i]->line});
  }
  number_steps(row, numbers, std::span(steps).subspan(first));
  return steps.size() > first;
}

std::optional<ListGrammar> pair_grammar(RowQueue& rows, std::size_t first) {
  constexpr std::size_t kSample = 64;
  const Row& row = *rows.peek(first);
  const bool says_so = row.bracket == '(' || std::ranges::any_of(row.tokens, is_axis_role, &Token::role);
  for (const auto column : {std::optional<int>(), std::optional(0), std::optional(2)}) {
    const ListGrammar grammar{TourForm::kPairs, column};
    WrittenSteps steps;
    for (std::size_t i = first; steps.size() < kSample && rows.peek(i) != nullptr; ++i) {
      const bool is_apart = i > first && rows.peek(i)->gap > std::max(rows.peek(i - 1)->gap, kNextLine) &&
                            rows.peek(i)->label == rows.peek(i - 1)->label && rows.peek(i)->bracket == '\0';
      if (is_apart || (i == first + 1 && rows.peek(i)->gap == kTitle) || !grammar.read(*rows.peek(i), steps))
        break;
    }
    std::multiset<int> all;
    std::set<int> step_numbers;
    for (const WrittenStep& step : steps) {
      all.insert({step.at.col, step.at.row});
      step_numbers.insert(step.number.value_or(0));
    }
    all.erase(all.begin(), all.upper_bound(0));  // a grid too may have many of 0 and -1
    const bool repeats =
        steps.size() > 2 && !all.empty() && 4 * std::set(all.begin(), all.end()).size() <= 3 * all.size();
    const bool counts =
        repeats && column &&
        ((steps[1].number == *steps[0].number + 1 && steps[2].number == *steps[0].number + 2) ||
         2 * *all.rbegin() <= std::ssize(step_numbers));
    if (column ? counts : (repeats && !are_labelled_steps(steps)) || (says_so && !steps.empty()))
      return grammar;
  }
  return std::nullopt;
}

bool is_caption(const Row& row) {
  const std::size_t numbers = row.count(Token::kNumber);
  return row.count(Token::kName) == 0 && numbers + row.count(Token::kMark) <= 3 && numbers <= 2;
}

InputError mixed_forms(const Row& row, std::string_view form) {
  const auto word = std::ranges::find_if(row.tokens, [&](const Token& token) {
    return token.is(Token::kWord) || (token.is(Token::kMark) && row.cell_count() == 2);
  });
  if (word != row.tokens.end()) {
    return InputError(
        "line {} has {} among its numbers; mend it, or if the line is a title, begin it with //", row.line(),
        in_quotes(word->text));
  }
  return InputError(
      "line {} has {}, but the file began with {}; choose one with --form, or begin the line with //",
      row.line(),
      row.count(Token::kName) > 0 ? "square names"
                                  : "a row of " + counted(row.count(Token::kNumber), "number"),
      form);
}

const WrittenStep* StepQueue::peek(std::size_t ahead) {
  for (const Row* row = nullptr; steps_.size() <= ahead; rows_->drop()) {
    if ((row = rows_->peek()) == nullptr) return nullptr;
    of_row_.clear();
    gap_ = std::max(gap_, row->gap);
    const bool is_short = grammar_.form == TourForm::kNumbers && is_caption(*row) && row->label.empty() &&
                          row->gap > kNextLine && rows_->peek(1) != nullptr && !is_caption(*rows_->peek(1));
    if (is_short || !grammar_.read(*row, of_row_)) {
      const bool is_remark =
          (is_caption(*row) && (row->bracket == '\0' || row->cell_count() != 2)) ||
          (grammar_.form == TourForm::kNames && (!row->label.empty() || row->count(Token::kWord) > 0));
      if (!is_remark && !other_forms_pass_ && row->count(Token::kNumber) + row->count(Token::kName) > 0)
        throw mixed_forms(*row, grammar_.form == TourForm::kNames   ? "square names"
                                : grammar_.form == TourForm::kPairs ? "number pairs"
                                                                    : "square numbers");
      if (row->count(Token::kNumber) + row->count(Token::kName) > 0)
        rows_->pass_over(*row, is_remark ? "a caption" : "another form");
      continue;
    }
    for (const Token& token : row->tokens) {
      if (first_axis_ == Role::kNone && is_axis_role(token.role)) first_axis_ = token.role;
      if (token.is(Token::kName) && token.at == Square{-1}) unknown_name_ = token.text;
    }
    if (const Token* stray = grammar_.form == TourForm::kNames
                                 ? stray_among_names(*row, of_row_[0].number.has_value())
                                 : nullptr)
      rows_->pass_over(*stray);
    for (std::size_t i = 1; i < of_row_.size(); ++i)
      of_row_[i].gap = of_row_[i].line > of_row_[i - 1].line ? kNextLine : kSameLine;
    of_row_[0].gap = std::exchange(gap_, kSameLine);
    of_row_[0].label = row->label.empty() ? 0 : std::hash<std::string>()(row->label);
    steps_.insert(steps_.end(), of_row_.begin(), of_row_.end());
  }
  return &steps_[ahead];
}

}  // namespace ktour::table
