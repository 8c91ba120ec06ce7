// One pass as the pool's job. Two layers lie at opposite ends of a shared arena; when every task of the
// next layer is done, the two change roles.
#pragma once

#include <functional>
#include <map>

#include "agent/sweep/sweep_worker.hpp"
#include "coordinator/pool/job.hpp"
#include "coordinator/sweep/pass.hpp"

namespace ktour {

class PassJob final : public Job {
 public:
  struct Hooks {
    std::function<void()> layer_done;  // no task is running
    std::function<void(double work_done)> tick;
  };

  // The pass and the settings must outlive it.
  PassJob(const PlannedPass& pass, std::size_t arena_bytes, const SweepSettings& settings);

  // The newest whole layer.
  std::size_t layer() const { return layer_; }
  CounterWidth width() const { return source_.width; }
  std::span<char> counters() const;

  // Makes that the newest layer, for the caller to fill in. False if it does not fit.
  bool go_to(std::size_t layer, CounterWidth width);
  void go_to_start();

  // The directed tours of the pass; nothing if the counters outgrew the arena.
  std::optional<BigCount> run(Hooks hooks);
  std::uint64_t tasks() const { return next_id_; }
  double work_done() const;

  std::optional<TaskId> next_task() override;
  std::string task_bytes(TaskId task) const override;
  std::string task_name(TaskId task) const override;
  void take_piece(TaskId task, std::string_view piece, bool last) override;
  bool tasks_are_plentiful() const override;
  std::uint64_t phase() const override { return phase_; }
  void tick() override { hooks_.tick(work_done()); }

 private:
  std::uint64_t states(std::size_t layer) const;
  std::size_t bytes(std::size_t layer, CounterWidth width) const;
  StoredLayer place(std::size_t layer, CounterWidth width) const;
  bool begin_layer(CounterWidth width);
  bool begin_next_phase();
  std::optional<SweepTask> preparation();

  const PlannedPass& pass_;
  const SweepSettings& settings_;
  SharedMemory arena_;
  Hooks hooks_;
  std::size_t layer_ = 0;
  StoredLayer source_;
  StoredLayer target_;
  std::size_t unprepared_from_ = 0;  // the bytes between these two have never been used
  std::size_t unprepared_to_;
  bool preparing_ = false;
  bool overflowed_ = false;
  bool outgrown_ = false;
  std::uint64_t handed_out_ = 0;  // states of the target
  std::uint64_t filled_ = 0;
  std::uint64_t task_states_ = 0;
  std::uint64_t phase_ = 0;
  double work_before_ = 0;
  TaskId next_id_ = 0;
  std::map<TaskId, SweepTask> running_;
};

}  // namespace ktour
