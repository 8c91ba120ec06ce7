// An agent's life: read a task, run it, send its pieces, until the task pipe closes.
#pragma once

#include "agent/worker.hpp"

namespace ktour {

// Returns the process's exit status. An engine's exception is sent as an error frame.
int serve_tasks(const MakeWorker& make_worker, int task_pipe, int result_pipe) noexcept;

}  // namespace ktour
