#include "coordinator/count/stages/scratch_space.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <bit>

#include "agent/layers/stored/cell_file.hpp"
#include "common/system/log.hpp"
#include "common/system/text.hpp"

namespace ktour {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kPassingPrefix = "ktour-passing-";

void remove_tree(const fs::path& path) {
  std::error_code already_gone;
  fs::remove_all(path, already_gone);
}

// The lock gets its name only once it is held, so one that can be taken is a dead run's.
void remove_what_killed_runs_left(const fs::path& home) {
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(home, unreadable)) {
    if (!entry.path().filename().string().starts_with(kPassingPrefix)) continue;
    const FileDescriptor lock(::open((entry.path() / "lock").c_str(), O_RDWR | O_CLOEXEC));
    if (lock.is_open() && ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0) remove_tree(entry.path());
  }
}

void remove_unfinished_cells(const fs::path& folder) {
  std::vector<fs::path> unfinished;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".partial") unfinished.push_back(entry.path());
  }
  for (const fs::path& path : unfinished) remove_tree(path);
}

}  // namespace

const std::string& tile_home(const CountSettings& settings) {
  return settings.scratch.empty() ? settings.run.checkpoint : settings.scratch;
}

std::uint64_t free_scratch_bytes(const std::string& folder) {
  std::error_code error;
  fs::path path = fs::absolute(folder, error);
  while (!fs::exists(path, error) && path.has_relative_path()) path = path.parent_path();
  const fs::space_info space = fs::space(path, error);
  return error ? 0 : space.available;
}

std::optional<StageTerms> stage_terms(const CountSettings& settings) {
  constexpr int kMostLanes = 8;  // more would make tiles so small that their cells outnumber their use
  if (tile_home(settings).empty()) return std::nullopt;
  const std::uint64_t free = settings.scratch_size ? 0 : free_scratch_bytes(tile_home(settings)) / 5 * 4;
  if (settings.stage == 0)
    return StageTerms{settings.memory, settings.scratch_size.value_or(free),
                      std::clamp(settings.run.workers, 2, kMostLanes)};
  // What is free changes all the time, and the number of stages should not change between a dry run and
  // stage 1.
  const auto rounded = [](std::uint64_t bytes) {
    return bytes - bytes % std::max<std::uint64_t>(1, std::bit_floor(bytes) / 2);
  };
  return StageTerms{settings.asked_memory.value_or(rounded(settings.memory)),
                    settings.scratch_size.value_or(rounded(free)), kMostLanes, true};
}

Json terms_json(const StageTerms& terms) {
  return {{"memory", terms.memory},
          {"scratch", terms.scratch},
          {"lanes", terms.lanes},
          {"in_shards", terms.in_shards},
          {"times_larger", terms.times_larger}};
}

StageTerms terms_from_json(const Json& json) {
  return {json.at("memory"), json.at("scratch"), json.at("lanes"), json.at("in_shards"),
          json.at("times_larger")};
}

std::optional<StageTerms> terms_of_kept_tiles(const Journal& journal) {
  const Json kept = journal.kept("tiles");
  return kept.is_null() ? std::nullopt : std::optional(terms_from_json(kept.at("terms")));
}

void discard_kept_tiles(Journal& journal, const CountSettings& settings) {
  const Json kept = journal.kept("tiles");
  if (kept.is_null()) return;
  log_warning("the plan of the checkpoint's tiles no longer holds, so their slices start again");
  remove_tree(tile_home(settings) / fs::path(kept.at("folder").get<std::string>()).filename());
  journal.keep("tiles", Json(), "");
}

OwnScratch::OwnScratch(Journal& journal, const StagePlan& plan, const CountSettings& settings) {
  const fs::path home = tile_home(settings);
  remove_what_killed_runs_left(home);
  if (const Json kept = journal.kept("tiles"); !kept.is_null() && kept.at("plan") != plan.checksum)
    discard_kept_tiles(journal, settings);
  const bool resumes = !journal.kept("tiles").is_null();
  if (journal.checkpoint() != nullptr && !resumes) {
    const std::string name = "ktour-tiles-" + unique_tag();
    journal.keep("tiles", {{"folder", name}, {"terms", terms_json(plan.terms)}, {"plan", plan.checksum}},
                 name);
  }
  path_ = home / (journal.checkpoint() != nullptr
                      ? fs::path(journal.kept("tiles").at("folder").get<std::string>()).filename()
                      : fs::path(std::string(kPassingPrefix) + unique_tag()));
  std::error_code error;
  const bool is_new = fs::create_directory(path_, error);
  if (error)
    throw RunError("cannot write in the scratch folder {}: {}", in_quotes(home.string()), error.message());
  if (resumes && is_new)
    log_warning("the checkpoint's tiles are not in {}, so they will be made again", in_quotes(home.string()));
  remove_unfinished_cells(path_);
  if (journal.checkpoint() != nullptr) return;
  settings.run.observer->work_has_files();
  lock_ = FileDescriptor(::open((path_ / "lock.new").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!lock_.is_open())
    throw RunError("cannot write in the scratch folder {}: {}", in_quotes(home.string()),
                   system_error_text());
  if (::flock(lock_.get(), LOCK_EX) == 0) fs::rename(path_ / "lock.new", path_ / "lock", error);
}

OwnScratch::~OwnScratch() {
  if (lock_.is_open()) remove();
}

// The lock goes last, so that the next run finishes what a kill cuts short.
void OwnScratch::remove() const {
  std::error_code gone;
  for (fs::directory_iterator entry(path_, gone); !gone && entry != fs::directory_iterator();
       entry.increment(gone)) {
    if (entry->path().filename() != "lock") remove_tree(entry->path());
  }
  remove_tree(path_);
}

}  // namespace ktour
