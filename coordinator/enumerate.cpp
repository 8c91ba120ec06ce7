// The main job. enumerate_tours(), at the end of this file, takes its steps in order: plan, split the search
// tree by first moves, farm the subtrees out and gather their pieces, reduce by symmetry, and write.
#include "coordinator/enumerate.hpp"

#include "agent/walk/census.hpp"
#include "common/board/obstacles.hpp"
#include "common/system/log.hpp"
#include "common/system/text.hpp"
#include "coordinator/runs/json.hpp"
#include "coordinator/walk/walk_forecast.hpp"
#include "coordinator/walk/walk_job.hpp"
#include "coordinator/walk/walk_totals.hpp"

namespace ktour {
namespace {

WalkMethod walk_method(const WalkSettings& settings) {
  WalkMethod method{.symmetry = settings.reduction()};
  if (settings.output) method.tours = settings.only.empty() ? settings.output->listing : Listing::kSelection;
  if (settings.output && !settings.only.empty()) method.only = listing_name(settings.output->listing);
  for (std::size_t kind = 0; kind < kOnlyNames.size(); ++kind) {
    if (std::ranges::count(settings.only, static_cast<Only>(kind)) > 0)
      method.only += fmt::format(" {}", kOnlyNames[kind]);
  }
  return method;
}

// What a checkpoint must share with the run that resumes it.
Json walk_identity(const Question& question, const WalkSettings& settings) {
  Json identity = run_identity(question, walk_method(settings), settings.run);
  if (const auto& output = settings.output) {
    identity["format"] = format_name(output->format);
    identity["compression"] = compression_of_path(output->path) == Compression::kZstd;
    identity["limit"] = output->limit ? Json(*output->limit) : Json();
  }
  if (settings.census)
    identity["tours"] = fmt::format("{}, with a census of the {}", identity["tours"].get<std::string>(),
                                    listing_name(*settings.census));
  if (orders_for(question, settings).kernel == KernelKind::kSymmetric) identity["engine"] = "symmetric walk";
  return identity;
}

// Warns of a long run, and refuses a file that will not fit. A short job gets no more than a glance.
WalkForecast look_ahead(const WalkPlan& plan, const WalkSettings& settings) {
  constexpr double kWorthSaying = 20;  // seconds
  constexpr double kWorthCare = 1200;
  constexpr double kDay = 86400;
  constexpr double kWorthACloserLook = 0.1;  // of the disk
  const bool checks_disk = settings.output && !settings.output->force && !settings.output->receive;
  const auto free_bytes = checks_disk ? OutputFile::free_bytes_for(settings.output->path) : std::nullopt;
  const double room = static_cast<double>(free_bytes.value_or(UINT64_MAX));
  WalkForecast forecast = forecast_walk(plan, settings, Care::kGlance);
  // Someone may be waiting for a listing's first tours, however long the whole would take.
  const Care care = forecast.seconds > kWorthCare && !settings.output ? Care::kCareful : Care::kQuick;
  if (forecast.seconds > kWorthSaying || forecast.file_bytes > kWorthACloserLook * room)
    forecast = forecast_walk(plan, settings, care);
  if (free_bytes && forecast.file_bytes > room) {
    throw FileTooLarge("{} would take about {}, and its disk has {} free", in_quotes(settings.output->path),
                       rough_bytes(forecast.file_bytes), rough_bytes(room));
  }
  // Where the probes met no tour, they cannot say how soon a limit is reached.
  if (settings.output && settings.output->limit && forecast.tours_written == 0) return forecast;
  if (forecast.seconds > kDay) {
    log_warning(
        "this walk will take roughly {}; 'ktour count' gives the number of tours without walking them",
        rough_duration(forecast.seconds));
  } else if (forecast.seconds > kWorthSaying) {
    log_info("this walk will take roughly {}", rough_duration(forecast.seconds));
  }
  return forecast;
}

void add_census(Result& result, const WalkPlan& plan, const WalkSettings& settings,
                std::vector<std::uint64_t> counters) {
  const Census census(plan, *settings.census, settings.only);
  counters.resize(census.counter_count());
  result.statistics = std::make_shared<Statistics>(census.statistics(counters));
}

// Takes the counts from a second walk, which is free to use all the symmetry.
void count_apart(Result& result, const WalkSettings& settings) {
  const Result count = enumerate_tours(result.question, settings.count_alone());
  result.totals = count.totals;
  result.sums = count.sums;
  result.tasks += count.tasks;
  std::get<WalkMethod>(result.method).symmetry = std::get<WalkMethod>(count.method).symmetry;
}

}  // namespace

Result enumerate_tours(const Question& question, const WalkSettings& settings) {
  const Stopwatch watch;
  assert(settings.run.checkpoint.empty() || !settings.output ||
         !OutputFile::is_written_directly(settings.output->path));

  // 1. Plan which tours are walked. A checkpoint may hold part of the work, and a quick proof may spare it
  // all.
  check_walkable(question);
  std::optional<Checkpoint> checkpoint;
  std::string resume_tag;
  if (!settings.run.checkpoint.empty()) {
    const Json identity = walk_identity(question, settings);
    checkpoint.emplace(settings.run.checkpoint, identity);
    resume_tag = checksum_of(json_line(identity)).substr(0, 8);
  }
  bool resumes = checkpoint && checkpoint->resumes();
  const WalkPlan plan = plan_walk(question, settings, !resumes || saved_by_orbits(checkpoint->state()));
  Result result{.question = question,
                .sums = empty_walk_sums(plan),
                .method = walk_method(settings),
                .reason = find_obstacle(question, plan.graph).value_or(""),
                .details = WalkDetails{kernel_name(settings.kernel)},
                .workers = settings.run.workers};
  const bool searches = result.reason.empty();
  WalkForecast forecast;
  if (searches)
    forecast = resumes ? forecast_walk(plan, settings, Care::kGlance) : look_ahead(plan, settings);

  std::optional<ListingFile> file;
  if (settings.output) {
    file.emplace(question, settings, resume_tag);
    resumes = resumes && file->resume(*checkpoint);
    if (!resumes) file->begin();
  }

  std::vector<std::uint64_t> census_counters;
  if (searches) {
    // 2. Split the tree by first moves.
    const Split split =
        resumes ? saved_split(checkpoint->state()) : choose_split(plan, settings, forecast.tree);
    TaskSource tasks(plan, split, settings, forecast.tree.positions);
    std::get<WalkDetails>(result.details).split_depth = split.task_length - plan.stem.length;
    log_debug("walking {}, split at depth {}", question.describe(), split.task_length - plan.stem.length);

    // 3. Farm the subtrees out, and gather their pieces: counts into the sums, and tours into the file.
    WalkJob job(plan, settings, tasks, file ? &*file : nullptr, checkpoint ? &*checkpoint : nullptr);
    if (resumes) job.restore(checkpoint->state());
    job.save();
    result.tasks = job.run();
    if (file) file->end();
    job.save();
    result.sums = job.sums();
    census_counters = job.census_counters();
  }

  // 4. Reduce by symmetry: weigh the tours walked into directed, undirected and distinct counts.
  if (!(file && file->full())) {
    if (orders_for(question, settings).kernel == KernelKind::kSymmetric) {
      count_apart(result, settings);
    } else if (!settings.run.shard) {
      result.totals = walk_totals(plan, result.sums);
    }
  }
  if (settings.census) add_census(result, plan, settings, std::move(census_counters));
  if (result.totals && settings.needs_tours()) {
    const std::uint64_t listed = file ? file->tours() : result.statistics->all.tours;
    if (settings.only.empty()) {
      check_tours_written(*result.totals, file ? settings.output->listing : *settings.census, listed);
    } else {
      result.selected = listed;
    }
  }

  // 5. Write: only now does the file take its name.
  if (file) result.file = file->commit();
  result.seconds = watch.seconds();
  return result;
}

Totals walk_totals_by_method(const Question& question, const WalkMethod& method, const Sums& sums) {
  const WalkPlan plan(question, method.symmetry, method.tours.has_value());
  Sums checked = empty_walk_sums(plan);
  add_sums(checked, sums);
  return walk_totals(plan, checked);
}

}  // namespace ktour
