// ktour as a library: count the tours of a question, or visit each one. It needs C++17.
//
// A question that is malformed or past a limit throws std::invalid_argument, and a run that fails throws
// std::runtime_error. Nothing here prints, installs a signal handler, or forks unless asked to.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ktour {
inline namespace api {

// Squares are named as in chess: "a1" is bottom left.
struct TourQuestion {
  int rows = 0;
  int cols = 0;
  std::vector<std::string> holes{};
  std::string piece = "knight";  // a name, or a leap such as "2,3"
  bool closed = false;
  std::string start{};  // empty for any; of closed tours, only where each is written from
  std::string end{};    // empty for any
};

struct CountOptions {
  int workers = 0;                 // processes to fork; 0 does the work in the calling thread
  std::uint64_t memory_bytes = 0;  // 0 for 80% of what is available
  bool by_start = false;           // for open tours only
};

// In decimal, since counts outgrow every built-in type.
struct TourCounts {
  std::string directed;                         // a tour and its reverse are two
  std::string undirected;                       // a tour and its reverse are one
  std::optional<std::string> distinct;          // classes under symmetry too; not always worked out
  std::map<std::string, std::string> by_start;  // directed tours by their first square, if asked for
};

TourCounts count_tours(const TourQuestion& question, const CountOptions& options = {});

// Of an undirected tour or a distinct class, the least member is visited.
enum class TourKind { kDirected, kUndirected, kDistinct };

// Counted from 0, from the bottom left.
struct TourSquare {
  int col = 0;
  int row = 0;
  std::string name() const;
};

// The tour is valid only during the call. Return false to stop.
using TourVisitor = std::function<bool(const std::vector<TourSquare>& tour)>;

// Visits tours in the order of a tour file, in the calling thread, on a board of up to 64 squares.
// Returns false if the visitor stopped it. The visitor's exceptions pass through.
bool for_each_tour(const TourQuestion& question, const TourVisitor& visit,
                   TourKind kind = TourKind::kDirected);

std::string library_version();

}  // namespace api
}  // namespace ktour
