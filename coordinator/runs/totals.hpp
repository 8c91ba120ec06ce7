// The answer to a question, and the sums from which a walk or a sweep makes it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/board/question.hpp"
#include "common/system/big_count.hpp"
#include "coordinator/runs/method.hpp"

namespace ktour {

struct Statistics;

// Parts of a run add their sums place by place; what each place means is the engine's business.
using Sums = std::vector<BigCount>;

void add_sums(Sums& total, const Sums& part);
Json sums_json(const Sums& sums);
Sums sums_from_json(const Json& json);  // throws InputError

struct NextCount {
  Cell next;
  BigCount directed;
};

struct EndsCount {
  Cell start;
  Cell end;
  BigCount directed;
};

struct MoveCount {
  Cell from;  // the lesser of the two
  Cell to;
  BigCount directed;  // in either direction
};

// The undirected tours that a motion maps onto themselves.
struct SymmetricCount {
  std::string_view motion;  // such as "half_turn"
  BigCount undirected;
};

struct Totals {
  BigCount directed;
  BigCount undirected;
  std::optional<BigCount> distinct;
  std::vector<BigCount> by_start;                   // for each usable square in order, or empty
  std::optional<std::vector<NextCount>> by_next{};  // these two if they were asked for, in square order
  std::optional<std::vector<EndsCount>> by_ends{};
  std::optional<std::vector<SymmetricCount>> symmetric{};  // likewise
  std::optional<std::vector<MoveCount>> by_move{};
  std::uint64_t modulo = 0;  // unless 0, all of these are residues
};

Totals totals_from_directed(const Question& question, const BigCount& directed);

// Does nothing for the modulus 0.
void reduce_modulo(Totals& totals, std::uint64_t modulus);

// Throws RunError unless the division is exact: a remainder means that a count is wrong.
BigCount divide_exactly(const BigCount& count, std::size_t divisor);

struct WrittenFile {
  std::string path;
  std::string format;
  std::uint64_t tours = 0;
  std::uint64_t bytes = 0;
  std::string checksum;
};

// What each kind of run can say of itself, beside its counts.
struct WalkDetails {
  std::string_view kernel;
  std::optional<std::size_t> split_depth{};  // nothing if there was no search
  bool for_count = false;                    // `count` chose the walk
};

// The tours whose named squares have so many moves in the first half.
struct SliceSum {
  std::size_t subtotal = 0;
  std::string moves;  // such as "b5=1 d5=0"
  std::uint64_t times = 1;
  BigCount directed;  // of the slice, and of those that symmetry makes equal to it: `times` in all
};

Json slices_json(const std::vector<SliceSum>& slices);
std::vector<SliceSum> slices_from_json(const Json& json);

// Of any count by parts: the passes of the sweep, or the slices of the halves.
struct SweepDetails {
  std::uint64_t passes = 0;
  double work = 0;
  std::optional<double> base_work{};              // part of that, if the parts have a common beginning
  std::optional<std::vector<SliceSum>> slices{};  // if the parts have names
  std::size_t stages = 0;                         // that went through scratch space
  double scratch_bytes = 0;                       // at the peak
  double moved_bytes = 0;                         // written and read
  std::string_view checked_by{};                  // the engine of a second run
  std::vector<SliceSum> second_slices{};
};

// One task of a run in stages.
struct StageNumber {
  std::size_t number = 0;  // from 1
  std::size_t count = 0;
};

struct MergeDetails {
  std::size_t shards = 0;
  double shard_seconds = 0;
  double slowest_shard_seconds = 0;
};

using Details = std::variant<std::monostate, WalkDetails, SweepDetails, MergeDetails>;

// What `enumerate`, `count` and `merge` report. cli/result_report.cpp puts it into words and JSON.
struct Result {
  Question question;
  std::optional<Totals> totals{};  // only when the run is complete
  Sums sums{};
  Method method{};
  std::optional<WrittenFile> file{};
  std::optional<std::uint64_t> selected{};  // the tours of the kinds asked for, when the run is complete
  std::shared_ptr<const Statistics> statistics{};
  std::string reason{};  // why there is no tour, if that was seen without a search
  Details details{};
  std::optional<StageNumber> stage{};  // before the last there are no sums
  bool double_checked = false;
  int workers = 0;
  std::uint64_t tasks = 0;
  double seconds = 0;
};

}  // namespace ktour
