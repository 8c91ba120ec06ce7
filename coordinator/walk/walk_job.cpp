#include "coordinator/walk/walk_job.hpp"

#include "common/system/errors.hpp"
#include "common/system/log.hpp"
#include "common/system/text.hpp"
#include "common/system/wire.hpp"
#include "coordinator/runs/json.hpp"
#include "coordinator/walk/walk_totals.hpp"

namespace ktour {
namespace {

constexpr double kSecondsBetweenSaves = 1;

Path path_from(const WalkPlan& plan, const std::string& spelling) {
  Path path;
  for (const auto name : split(spelling, " ")) {
    if (path.length == plan.size())
      throw InputError("the checkpoint holds a path that is longer than a tour");
    if (!name.empty())
      path.push(plan.graph.vertex(plan.question.board.usable_cell(name, "in the checkpoint,")));
  }
  return path;
}

std::size_t bytes_held(std::string_view piece) {
  const std::size_t size = piece.size();
  return size + (take_value<WalkPiece>(piece).slot ? TourSlots::kBytes : 0);
}

}  // namespace

WalkJob::WalkJob(const WalkPlan& plan, const WalkSettings& settings, TaskSource& tasks, ListingFile* file,
                 WalkJournal& journal)
    : plan_(plan),
      settings_(settings),
      file_(file),
      checkpoint_(journal.checkpoint()),
      memory_(walk_memory(settings)),
      source_(tasks),
      sums_(empty_walk_sums(plan, settings.census)) {
  if (journal.resumes()) restore(checkpoint_->state());
  for (const TaskPlace& task : source_.plan_short_count()) open_.emplace(next_id_++, OpenTask{task});
}

std::uint64_t WalkJob::run() {
  if (memory_.agents < settings_.run.workers) {
    log_info("using {} of the {} agents, since more would not fit in {}", memory_.agents,
             settings_.run.workers, rough_bytes(static_cast<double>(settings_.memory)));
  }
  save();
  const ObservedWork work(*settings_.run.observer);
  settings_.run.observer->work_resumed_at(share_restored_);
  WalkOrders orders = orders_for(plan_.question, settings_);
  if (file_ != nullptr && file_->compression() == Compression::kNone)
    orders.encoding->compression = Compression::kNone;
  if (file_ != nullptr) commons_.slots.emplace(memory_.window_bytes, memory_.agents);
  const MakeWorker make_worker = [&] { return make_walk_worker(plan_, orders, commons_); };
  const std::uint64_t tasks =
      run_pool(*this, make_worker, memory_.agents, settings_.run.trace, *settings_.run.observer);
  if (file_ != nullptr) file_->end();
  save();
  return tasks;
}

std::optional<TaskId> WalkJob::next_task() {
  if (handed_out_ < next_id_) return handed_out_++;
  if (waiting_bytes_ > memory_.window_bytes || !source_.next()) return std::nullopt;
  open_.emplace(next_id_++, OpenTask{source_.place()});
  return handed_out_++;
}

std::string WalkJob::task_bytes(TaskId task) const {
  const OpenTask& open = open_.at(task);
  return std::string(bytes_of(WalkTask{open.place.last, open.received, open.place.positions}));
}

std::string WalkJob::task_name(TaskId task) const {
  return in_quotes(plan_.spell(open_.at(task).place.last));
}

TaskLabel WalkJob::task_label(TaskId task) const {
  const Path& prefix = open_.at(task).place.last;
  return {plan_.spell(prefix), std::size_t{prefix.length} - plan_.stem.length};
}

// Directed tours. By orbits a piece may stand for part of one, which is carried to the next.
std::uint64_t WalkJob::results_in(TaskId task, std::string_view piece) const {
  const std::uint64_t weight =
      plan_.weight(plan_.start_of(open_.at(task).place.last), take_value<WalkPiece>(piece).bins);
  return (weight + static_cast<std::uint64_t>((sums_.front() % plan_.weight_of_one()).to_double())) /
         plan_.weight_of_one();
}

bool WalkJob::has_room_for(TaskId task) const {
  return waiting_bytes_ <= memory_.window_bytes || task == open_.begin()->first;
}

bool WalkJob::tasks_are_plentiful() const { return source_.many_left(); }

void WalkJob::take_piece(TaskId id, std::string_view piece, bool last) {
  OpenTask& task = open_.at(id);
  std::string_view front = piece;
  task.received = take_value<WalkPiece>(front).done;
  task.finished = last;
  if (file_ != nullptr && id != open_.begin()->first) {
    task.waiting.emplace_back(piece);
    waiting_bytes_ += bytes_held(piece);
    return;
  }
  account(task, piece);
  if (last) open_.erase(id);
  if (last && file_ != nullptr) release_in_order();
}

void WalkJob::account(OpenTask& task, std::string_view piece) {
  const auto found = take_value<WalkPiece>(piece);
  add_walk_piece(sums_, plan_, plan_.start_of(task.place.last), found);
  for (BigCount& sum : std::span(sums_).subspan(first_census_sum(plan_))) {
    if (const auto counter = take_value<std::uint64_t>(piece); counter != 0) sum += counter;
  }
  if (found.slot) piece = {commons_.slots->bytes(*found.slot), found.written_bytes};
  if (file_ != nullptr) file_->append(piece, found.written);
  if (found.slot) commons_.slots->release(*found.slot);
  task.accounted = found.done;
}

void WalkJob::release_in_order() {
  for (; !open_.empty(); open_.erase(open_.begin())) {
    OpenTask& task = open_.begin()->second;
    for (; !task.waiting.empty(); task.waiting.pop_front()) {
      account(task, task.waiting.front());
      waiting_bytes_ -= bytes_held(task.waiting.front());
    }
    if (!task.finished) return;
  }
}

void WalkJob::tick() {
  if (since_save_.seconds() >= settings_.run.seconds_between_saves.value_or(kSecondsBetweenSaves)) save();
  Observer& observer = *settings_.run.observer;
  if (observer.wants_progress())
    observer.progress({share_done(), static_cast<double>(*commons_.directed_tours), "tours"});
}

double WalkJob::share_done() {
  double share = source_.share_behind(source_.place());
  for (const auto& [id, task] : open_) {
    if (!task.finished) share -= source_.share_left(task.place.unit, {task.place.last, task.received});
  }
  if (file_ == nullptr || !settings_.output->limit) return share;
  return std::max(share, static_cast<double>(file_->tours()) / static_cast<double>(*settings_.output->limit));
}

void WalkJob::save() {
  if (checkpoint_ == nullptr) return;
  // A listing keeps only what is in its file: the first open task's beginning, and nothing after it.
  const bool only_first = file_ != nullptr && !open_.empty();
  const TaskPlace& place = only_first ? open_.begin()->second.place : source_.place();
  Json open = Json::array();
  for (const auto& [id, task] : open_) {
    open.push_back({{"unit", task.place.unit},
                    {"prefix", plan_.spell(task.place.last)},
                    {"done", plan_.spell(task.accounted)}});
    if (only_first) break;
  }
  const Split& split = source_.split();
  Json state{{"unit_length", split.unit_length}, {"task_length", split.task_length},
             {"pruned", split.pruned},           {"unit", place.unit},
             {"last", plan_.spell(place.last)},  {"open", open},
             {"sums", sums_json(sums_)}};
  if (split.evened_out) state["evened_out"] = true;
  if (plan_.by_orbits()) state["by_orbits"] = true;
  if (settings_.census && !settings_.census->by_least_tours) state["census_by_weights"] = true;
  if (file_ != nullptr) state["file"] = file_->synced_state();
  checkpoint_->save(state);
  since_save_.restart();
}

void WalkJob::restore(const Json& state) {
  Sums saved = sums_from_json(state.at("sums"));
  if (settings_.census && settings_.census->by_least_tours) {
    // Version 0.2 kept whole figures, beside the sums and only once a piece had come.
    for (const Json& figure : state.value("census", Json::array()))
      saved.push_back(BigCount(figure.get<std::uint64_t>()) * plan_.group_order);
    saved.resize(std::max(saved.size(), sums_.size()));
  }
  add_sums(sums_, saved);
  source_.go_to({state.at("unit"), path_from(plan_, state.at("last"))});
  for (const Json& task : state.at("open")) {
    const Path done = path_from(plan_, task.at("done"));
    open_.emplace(next_id_++, OpenTask{{task.at("unit"), path_from(plan_, task.at("prefix"))}, done, done});
  }
  share_restored_ = share_done();
  source_.discount(share_restored_);
  log_info("carrying on from the checkpoint {}, about {:.0f}% done", checkpoint_->name(),
           100 * std::max(share_restored_, 0.0));
}

}  // namespace ktour
