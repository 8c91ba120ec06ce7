#include "coordinator/walk/task_source.hpp"

#include <cmath>
#include <numeric>
#include <random>

#include "coordinator/runs/method.hpp"
#include "coordinator/walk/walk_memory.hpp"

namespace ktour {
namespace {

constexpr std::size_t kEnoughUnits = 1 << 15;
constexpr std::size_t kProbesToWeighUnits = 30'000;
constexpr double kWorthHandingOver = 2e4;  // positions

// Shards depend on these two, so changing either needs a new split version.
constexpr std::size_t kUnitsForEachShard = 1 << 10;
constexpr std::size_t kEnoughShardUnits = 1 << 18;

// The first length up to `longest` at which the tree has `wanted` prefixes.
std::size_t length_with(const WalkTree& tree, std::size_t wanted, std::size_t longest) {
  std::size_t length = tree.plan().stem.length + 1U;
  for (; length < longest; ++length) {
    SubtreeScan scan(tree, tree.plan().stem, {});
    std::size_t found = 0;
    while (found < wanted && scan.next(length)) ++found;
    if (found == wanted) break;
  }
  return length;
}

std::size_t length_for(double tasks, const TreeEstimate& estimate, std::size_t shortest) {
  const auto widest =
      static_cast<std::size_t>(std::ranges::max_element(estimate.width) - estimate.width.begin());
  std::size_t length = shortest;
  while (length < widest && estimate.width[length] < tasks) ++length;
  return length;
}

// Written out because std::shuffle differs between libraries, and checkpoints rely on the order.
void shuffle_portably(std::vector<Path>& units) {
  std::mt19937_64 random(kSplitVersion);
  for (std::size_t left = units.size(); left > 1; --left) std::swap(units[left - 1], units[random() % left]);
}

}  // namespace

double largest_task(const WalkOrders& orders) {
  // A large task merges more positions, but tours that come before their turn must wait in memory.
  const bool writes_many = orders.encoding && orders.kernel == KernelKind::kSimd;
  return orders.kernel_choice().batch_positions() / (writes_many ? 2 : 1);
}

Split choose_split(const WalkPlan& plan, const WalkSettings& settings, const TreeEstimate& estimate) {
  constexpr double kTasksInAUnit = 4;
  const std::size_t shortest = plan.stem.length + 1U;
  const std::size_t longest =
      std::max<std::size_t>(shortest, plan.size() - 1);  // the kernels make the last move
  const WalkOrders orders = orders_for(plan.question, settings);
  const double units = estimate.positions / largest_task(orders) / kTasksInAUnit;
  Split split{.pruned = settings.kernel != KernelKind::kPlain || settings.run.shard.has_value(),
              .evened_out = !settings.split_depth};
  split.task_length = std::min(longest, settings.split_depth ? plan.stem.length + *settings.split_depth
                                                             : length_for(units, estimate, shortest));
  const WalkTree tree(plan, split.pruned);
  if (settings.run.shard) {
    const std::size_t wanted = std::min(kUnitsForEachShard * settings.run.shard->count, kEnoughShardUnits);
    split.unit_length = length_with(tree, wanted, plan.size() / 2);
  } else {
    const std::size_t wanted = (settings.output ? kEnoughUnits / 8 : kEnoughUnits) >> orders.halvings;
    split.unit_length = length_with(tree, wanted, split.task_length);
  }
  split.task_length = split.evened_out ? split.unit_length : std::max(split.task_length, split.unit_length);
  return split;
}

TaskSource::TaskSource(const WalkPlan& plan, const Split& split, const WalkSettings& settings,
                       double positions)
    : tree_(plan, split.pruned),
      split_(split),
      shuffled_(!settings.output),
      dead_ends_(plan),
      workers_(walk_memory(settings).agents),
      probes_(kProbesToWeighUnits >> walk_memory(settings).halvings),
      largest_task_(largest_task(orders_for(plan.question, settings))),
      positions_left_(positions / settings.run.shard.value_or(Shard()).count),
      writes_(settings.output.has_value()) {
  const Shard shard = settings.run.shard.value_or(Shard());
  SubtreeScan scan(tree_, plan.stem, {});
  for (std::size_t number = 0; scan.next(split.unit_length); ++number) {
    if (number % shard.count == shard.index) units_.push_back(scan.path());
  }
  // A few large tasks keep their natural order, as the classic split by first move has it.
  shuffled_ = shuffled_ && split.unit_length > plan.stem.length + 2U;
  if (shuffled_) shuffle_portably(units_);

  constexpr double kTasksForEachWorker = 12;
  smallest_task_ = largest_task_;
  if (workers_ > 1)
    smallest_task_ =
        std::clamp(positions_left_ / workers_ / kTasksForEachWorker, kWorthHandingOver, largest_task_);
}

std::optional<Path> TaskSource::next() {
  for (; place_.unit < units_.size(); go_to({place_.unit + 1, {}})) {
    if (!scan_) scan_.emplace(tree_, units_[place_.unit], place_.last);
    while (scan_->next(split_.task_length)) {
      if (!split_.evened_out || take_or_split()) return place_.last = scan_->path();
    }
  }
  return std::nullopt;
}

// Guided self-scheduling: tasks stay large, where they merge most, and shrink with the work that is left, so
// that the agents finish together.
bool TaskSource::take_or_split() {
  if (split_.pruned && dead_ends_.is_hopeless(scan_->position())) return false;
  const double most =
      std::clamp(positions_left_ / (2 * std::max(workers_, 1.0)), smallest_task_, largest_task_);
  const double positions = probe_subtree(tree_, scan_->path(), largest_task_);
  if (positions > most && several(scan_->position().left)) {
    scan_->split_this_one();
    return false;
  }
  place_.positions = positions;
  positions_left_ -= positions;
  return true;
}

// Longest task first, after Graham. A split loses merges, so a task is split only if it would end clearly
// later than all agents could, were its parts and the tasks after it shared evenly.
std::vector<TaskPlace> TaskSource::plan_short_count() {
  constexpr double kWorkOfTheParts = 1.35;  // measured, as a multiple of the whole task's
  constexpr double kUnevenEnd = 0.05;       // of an agent's time
  constexpr double kWorthMoreProbes = 1e7;  // positions
  if (writes_ || !split_.evened_out || workers_ < 2 || many_left() || !place_.last.empty()) return {};
  using Sized = std::multimap<double, TaskPlace, std::greater<>>;
  const auto probe = [&](std::vector<TaskPlace> tasks) {
    std::erase_if(tasks, [&](const TaskPlace& task) {
      return split_.pruned && dead_ends_.is_hopeless(tree_.position_of(task.last));
    });
    Sized sized;
    if (tasks.empty()) return sized;
    std::vector<Path> prefixes(tasks.size());
    std::ranges::transform(tasks, prefixes.begin(), &TaskPlace::last);
    const std::vector<double> sizes = probe_subtrees(tree_, prefixes, largest_task_);
    for (std::size_t i = 0; i < tasks.size(); ++i) sized.emplace(sizes[i], tasks[i]);
    return sized;
  };
  const auto sum_over = [](const Sized& tasks, auto of_size) {
    double sum = 0;
    for (const auto& [size, task] : tasks) sum += of_size(size);
    return sum;
  };
  // Measured: the larger a task, the more it merges.
  const auto work_of = [](double positions) { return std::pow(positions, 0.75); };

  std::vector<TaskPlace> units;
  for (; place_.unit < units_.size(); ++place_.unit) units.push_back({place_.unit, units_[place_.unit]});
  Sized by_size = probe(units);
  double work_left = sum_over(by_size, work_of);
  const double negligible = std::max(kUnevenEnd * work_left / workers_, work_of(kWorthHandingOver));

  std::vector<TaskPlace> planned;
  std::vector<double> busy_until(static_cast<std::size_t>(workers_));
  while (!by_size.empty()) {
    const auto [size, task] = *by_size.begin();
    by_size.erase(by_size.begin());
    work_left -= work_of(size);
    double& start = *std::ranges::min_element(busy_until);
    const double others = std::reduce(busy_until.begin(), busy_until.end(), work_left - start * workers_);
    const double even = (others + negligible * workers_) / (workers_ - kWorkOfTheParts);
    // Whatever the estimates say, the last task is small, so that it can make up for their errors.
    const double most = by_size.empty() && size > kWorthMoreProbes ? std::min(even, 2 * negligible) : even;
    const auto keep = [&](const TaskPlace& whole, double positions) {
      planned.push_back({whole.unit, whole.last, positions});
      start += work_of(positions);
    };
    const auto stays_whole = [&](double positions) {
      return work_of(positions) <= most && positions <= largest_task_;
    };
    const Position at = tree_.position_of(task.last);
    if (stays_whole(size) || !several(at.left)) {
      keep(task, size);
      continue;
    }
    std::vector<TaskPlace> children;
    for (const Vertex to : Each(tree_.moves(at))) children.emplace_back(task).last.push(to);
    Sized parts = probe(children);
    // The parts give a second estimate. One alone is often out by half, and a needless split is dear.
    if (!parts.empty() && stays_whole(sum_over(parts, std::identity()))) {
      keep(task, sum_over(parts, std::identity()));
      continue;
    }
    work_left += sum_over(parts, work_of);
    by_size.merge(parts);
  }
  return planned;
}

void TaskSource::go_to(const TaskPlace& place) {
  place_ = place;
  scan_.reset();
}

bool TaskSource::many_left() const {
  constexpr double kManyForEachWorker = 32;
  const double units_left = static_cast<double>(units_.size()) - static_cast<double>(place_.unit);
  return std::max(units_left, split_.evened_out ? 4 * positions_left_ / largest_task_ : 0) >
         kManyForEachWorker * workers_;
}

void TaskSource::weigh_units() {
  constexpr std::size_t kFairSample = 2000;
  std::vector<double> weights(units_.size(), 1);
  if (!shuffled_ || units_.size() < kFairSample) weights = probe_tree(tree_, units_, probes_).positions_below;
  const double total = std::reduce(weights.begin(), weights.end());
  // A unit that no probe reached is not empty.
  constexpr double kSpreadEvenly = 0.02;
  share_before_ = {0};
  for (const double weight : weights) {
    share_before_.push_back(share_before_.back() + (1 - kSpreadEvenly) * weight / total +
                            kSpreadEvenly / static_cast<double>(units_.size()));
  }
}

// For each move from a path, the part of the work below it that comes before that move; then 1.
const std::vector<double>& TaskSource::parts_before_moves(const Path& path, Bitboard moves) {
  constexpr std::size_t kProbes = 2000;
  std::vector<double>& before = parts_before_moves_[{path.steps.begin(), path.steps.begin() + path.length}];
  if (!before.empty()) return before;
  std::vector<Path> children;
  for (const Vertex to : Each(moves)) children.emplace_back(path).push(to);
  before = {0};
  for (const double size : probe_tree(tree_, children, kProbes).positions_below)
    before.push_back(before.back() + size);
  for (const double total = before.back(); double& part : before) part /= total;
  return before;
}

// Inside a unit, probes say how a large share is divided. In a small one, each move is taken to hold as much.
TaskSource::Stretch TaskSource::stretch_of(std::size_t unit, const Path& path) {
  constexpr double kWorthProbing = 0.005;
  if (share_before_.empty()) weigh_units();
  if (unit >= units_.size()) return {1, 1};
  double from = share_before_[unit];
  double size = share_before_[unit + 1] - from;
  Path above = units_[unit];
  for (Position at = tree_.position_of(above); at.length < path.length;
       at = tree_.child(at, above[at.length])) {
    const Vertex to = path[at.length];
    const Bitboard moves = tree_.moves(at) | only(to);
    const std::size_t earlier = size_of(moves & (only(to) - 1));
    if (size >= kWorthProbing && moves == tree_.moves(at)) {
      const std::vector<double>& before = parts_before_moves(above, moves);
      from += size * before[earlier];
      size *= before[earlier + 1] - before[earlier];
    } else {
      size /= std::popcount(moves);
      from += size * static_cast<double>(earlier);
    }
    above.push(to);
  }
  return {from, from + size};
}

double TaskSource::share_behind(const TaskPlace& place) {
  const Stretch stretch = stretch_of(place.unit, place.last);
  return place.last.empty() ? stretch.from : stretch.to;
}

double TaskSource::share_left(std::size_t unit, const WalkTask& task) {
  const Stretch whole = stretch_of(unit, task.prefix);
  return whole.to - (task.done.empty() ? whole.from : stretch_of(unit, task.done).to);
}

}  // namespace ktour
