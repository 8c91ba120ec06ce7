// Tells the part of a line that is data from titles, labels and remarks. Words and colons cut a line into
// runs:
//
//   Tour 1 from a1: a1 c2 e1 d3 (ends on d3)
//        -      --  =============        ---     a run is data if it lists three squares or numbers
//   Tour 2: a1 c2
//           =====                                or follows a numbered label, however short it is
//
// A line of numbers with a stray word is kept whole, so that the word is met where it stands.
#pragma once

#include <string>

#include "common/table/lexer.hpp"

namespace ktour::table {

struct SortedLine {
  Tokens data;        // with the brackets that it needs
  std::string label;  // the words before the data: "tour from"
  bool has_prose = false;
  bool is_interrupted = false;  // words stand amid the data
  bool is_bare_label = false;   // "Tour 2:" and at most empty fields
  Tokens prose;                 // the names and numbers that are passed over
};

// `in_list`: an earlier line left a bracket open.
SortedLine sort_line(Tokens tokens, bool in_list);

// What a key or a column's title stands for: "col" is Role::kColumn.
Role role_named(std::string_view word);

}  // namespace ktour::table
