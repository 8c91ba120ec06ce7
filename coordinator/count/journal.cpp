#include "coordinator/count/journal.hpp"

#include <cassert>

namespace ktour {

void Journal::look_at(const std::string& folder, const Json& identity) {
  take(state_of_checkpoint(folder, identity));
}

bool Journal::open(const std::string& folder, const Json& identity) {
  const bool resumes = take(checkpoint_.emplace(folder, identity).state());
  save();
  return resumes;
}

bool Journal::take(const Json& state) {
  if (state.is_null()) return false;
  sums_.assign(sums_.size(), 0);
  // The parts of an engine have either names or sums in common.
  if (state.contains("sums")) add_sums(sums_, sums_from_json(state.at("sums")));
  named_ = slices_from_json(state.value("done", Json::array()));
  for (const SliceSum& sum : named_) sums_.at(sum.subtotal) += sum.directed;
  todo_.assign(state.at("todo").begin(), state.at("todo").end());
  kept_ = state;
  for (const char* key : {"sums", "done", "todo"}) kept_.erase(key);
  return true;
}

void Journal::replace(std::size_t count, const std::vector<Part>& parts) {
  assert(count <= todo_.size());
  todo_.insert(todo_.erase(todo_.begin(), todo_.begin() + static_cast<std::ptrdiff_t>(count)), parts.begin(),
               parts.end());
}

void Journal::finish(const std::vector<SliceSum>& sums, bool are_named) {
  for (const SliceSum& sum : sums) sums_.at(sum.subtotal) += sum.directed;
  if (are_named) named_.insert(named_.end(), sums.begin(), sums.end());
  replace(sums.size(), {});
  kept_ = Json::object();
  save();
  remove_files_but("");
}

void Journal::keep(const std::string& key, const Json& value, const std::string& file) {
  kept_ = {{key, value}};
  save();
  remove_files_but(file);
}

void Journal::save() {
  if (!checkpoint_) return;
  Json state = kept_;
  state["todo"] = todo_;
  state[named_.empty() ? "sums" : "done"] = named_.empty() ? sums_json(sums_) : slices_json(named_);
  checkpoint_->save(state);
}

void Journal::remove_files_but(const std::string& file) const {
  if (!checkpoint_) return;
  for (const char* prefix : {"ktour-layer-", "ktour-base-", "ktour-tiles-"})
    checkpoint_->remove_files(prefix, {file});
}

}  // namespace ktour
