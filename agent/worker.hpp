// What an engine looks like to the pool: a task goes in, and pieces of its result come out.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

namespace ktour {

// Sends one piece. `last` ends the task. The pool delivers a piece whole or not at all.
using SendPiece = std::function<void(std::string_view piece, bool last)>;

class Worker {
 public:
  virtual ~Worker() = default;
  virtual void run(std::string_view task, const SendPiece& send) = 0;
};

// Called once in each agent, after the fork.
using MakeWorker = std::function<std::unique_ptr<Worker>()>;

}  // namespace ktour
