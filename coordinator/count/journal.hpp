// How far a count has come: the sums of its finished parts, and the parts to go. With a checkpoint every
// change is on the disk before the count goes on.
#pragma once

#include "coordinator/runs/checkpoint.hpp"
#include "coordinator/runs/json.hpp"
#include "coordinator/runs/totals.hpp"

namespace ktour {

// A share of one subtotal's tours. Only its engine can read it.
using Part = Json;

class Journal {
 public:
  Journal(std::size_t subtotals, std::vector<Part> todo) : sums_(subtotals), todo_(std::move(todo)) {}

  // Takes up what a checkpoint holds, without locking or changing it.
  void look_at(const std::string& folder, const Json& identity);
  // The same, and from now on it is saved there. False if it held nothing. Throws InputError if the folder
  // cannot be used.
  bool open(const std::string& folder, const Json& identity);

  const Sums& sums() const { return sums_; }
  const std::vector<SliceSum>& named_sums() const { return named_; }
  const std::vector<Part>& todo() const { return todo_; }

  // The first `count` parts give way to others that hold the same tours.
  void replace(std::size_t count, const std::vector<Part>& parts);

  // The first parts are done, one for each sum, and what was kept for them goes.
  void finish(const std::vector<SliceSum>& sums, bool are_named);

  // What an engine has of the first parts under that key, such as a layer; null if nothing.
  Json kept(const std::string& key) const { return kept_.value(key, Json()); }
  // Replaces it, and removes all of the checkpoint's layers and tiles but the one `file`.
  void keep(const std::string& key, const Json& value, const std::string& file);

  // Null without one.
  const Checkpoint* checkpoint() const { return checkpoint_ ? &*checkpoint_ : nullptr; }

 private:
  bool take(const Json& state);
  void save();
  void remove_files_but(const std::string& file) const;

  Sums sums_;
  std::vector<SliceSum> named_;
  std::vector<Part> todo_;
  Json kept_ = Json::object();
  std::optional<Checkpoint> checkpoint_;
};

}  // namespace ktour
