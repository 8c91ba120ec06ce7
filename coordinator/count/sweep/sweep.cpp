#include "coordinator/count/sweep/sweep.hpp"

#include <algorithm>

#include "common/system/checksum.hpp"
#include "common/system/log.hpp"
#include "common/system/stopwatch.hpp"
#include "common/system/text.hpp"
#include "coordinator/count/sweep/pass_job.hpp"
#include "coordinator/runs/resources.hpp"

namespace ktour {
namespace {

Part part_of(const Pass& pass) {
  Json restrictions = Json::array();
  for (const Restriction& r : pass.restrictions) restrictions.push_back({r.layer, r.slot, r.values});
  Json json{{"tally", pass.subtotal},
            {"by_columns", pass.order.by_columns},
            {"backwards", pass.order.backwards},
            {"mirrored", pass.order.mirrored},
            {"within", pass.order.within},
            {"starts", pass.starts},
            {"restrictions", restrictions}};
  if (pass.order.searched != 0) json["searched"] = pass.order.searched;
  return json;
}

Pass pass_of(const Part& json) {
  Pass pass{json.at("tally"),
            {json.at("by_columns"), json.at("backwards"), json.at("mirrored"), json.at("within"),
             json.value("searched", 0)},
            json.at("starts")};
  for (const Json& r : json.at("restrictions")) pass.restrictions.push_back({r.at(0), r.at(1), r.at(2)});
  return pass;
}

int agents_for(std::span<const CostedPass> passes, const CountSettings& settings) {
  int workers = settings.run.workers;
  for (const auto& [pass, cost] : passes)
    workers = agents_that_fit(workers, static_cast<double>(settings.memory) - kProgramBytes, cost.arena_bytes,
                              cost.worker_bytes);
  return workers;
}

std::string layer_file_name(std::size_t layer) { return fmt::format("ktour-layer-{}", layer); }

std::string_view layer_bytes(const LayerArena& arena) {
  return {arena.counters().data(), arena.counters().size()};
}

void save_layer(Journal& journal, const LayerArena& arena) {
  journal.checkpoint()->write_file(layer_file_name(arena.layer()), layer_bytes(arena));
  journal.keep("layer",
               {{"layer", arena.layer()},
                {"digits", arena.source().width.digits},
                {"checksum", checksum_of(layer_bytes(arena))}},
               layer_file_name(arena.layer()));
}

void load_layer(const Journal& journal, LayerArena& arena) {
  const Json saved = journal.kept("layer");
  if (saved.is_null()) return;
  const std::string path = journal.checkpoint()->path_of(layer_file_name(saved.at("layer")));
  if (std::filesystem::exists(path) && arena.go_to(saved.at("layer"), {saved.at("digits")})) {
    const auto counters = arena.counters();
    const std::size_t got =
        read_fully(open_for_reading(path).get(), counters.data(), counters.size(), in_quotes(path));
    if (got == counters.size() && saved.at("checksum") == checksum_of(layer_bytes(arena))) {
      log_info("carrying on from layer {}", arena.layer());
      return;
    }
  }
  log_warning("the saved layer {} is missing, damaged or too large for the budget; its pass starts again",
              in_quotes(path));
  arena.go_to_start();
}

}  // namespace

Sweep::Sweep(const Question& question, const MoveGraph& graph, const CountSettings& settings,
             std::uint64_t planning_effort)
    : subtotals_(question, graph, settings.by_start, settings.double_check, *settings.run.observer),
      planner_(question, graph, subtotals_, settings),
      whole_(choose_passes(question, graph, subtotals_, planner_, planning_effort)) {}

double Sweep::whole_work() const {
  double work = 0;
  for (const CostedPass& pass : whole_) work += pass.cost.work;
  return work;
}

bool Sweep::fits_unsplit(const CountSettings& settings) const {
  const int workers = agents_for(whole_, settings);
  return std::ranges::all_of(whole_, [&](const CostedPass& pass) {
    return pass.cost.bytes(workers) <= static_cast<double>(settings.memory);
  });
}

std::vector<PartCounter::Hands> Sweep::deal(std::optional<std::uint32_t> shards) {
  if (shards > kMostCountShards) throw LimitError("a count can have at most {} shards", kMostCountShards);
  Hands hands;
  for (const std::vector<CostedPass>& passes :
       shards ? share_out(whole_, planner_, *shards) : std::vector(1, whole_)) {
    hands.emplace_back();
    for (const CostedPass& pass : passes)
      known_costs_[json_line(hands.back().emplace_back(part_of(pass.pass)))] = pass.cost;
  }
  return {hands};
}

std::vector<CostedPass> Sweep::passes_to_go(const Journal& journal) {
  std::vector<CostedPass> passes;
  for (const Part& part : journal.todo()) {
    const auto [known, is_new] = known_costs_.try_emplace(json_line(part));
    planner_.allow_effort(UINT64_MAX / 2);
    if (is_new) known->second = planner_.plan(pass_of(part)).cost;
    passes.push_back({pass_of(part), known->second});
  }
  return passes;
}

std::optional<Forecast> Sweep::fit(const Journal& journal, const CountSettings& settings) {
  const std::vector<CostedPass> passes = passes_to_go(journal);
  CountSettings own = settings;
  own.run.workers = workers_ = agents_for(passes, settings);
  Forecast forecast{std::string(SweepMethod::kEngine), workers_};
  double peak_states = 0;
  fitted_.emplace();
  for (const CostedPass& whole : passes) {
    const auto fitting = fit_in_memory(whole, planner_, own);
    if (!fitting) return std::nullopt;
    for (const auto& [pass, cost] : *fitting) {
      forecast.add({.workers = workers_,
                    .seconds = cost.seconds(workers_),
                    .memory_bytes = cost.bytes(workers_),
                    .work = cost.work,
                    .parts = 1});
      peak_states = std::max(peak_states, cost.peak_states);
      fitted_->push_back(part_of(pass));
    }
  }
  forecast.figures = {
      {"peak_states", peak_states, "layers", rough_number(peak_states) + " counters in the largest"}};
  return forecast;
}

std::optional<Forecast> Sweep::would_fit(const Journal& journal, const CountSettings& settings) {
  const std::vector<CostedPass> passes = passes_to_go(journal);
  CountSettings own = settings;
  own.run.workers = agents_for(passes, settings);
  const auto fits = [&](const CostedPass& pass) { return is_expected_to_fit(pass, planner_, own); };
  return std::ranges::all_of(passes, fits) ? std::optional(Forecast()) : std::nullopt;
}

void Sweep::count(Journal& journal, Meter& meter, const CountSettings& settings) {
  constexpr double kSecondsBetweenLayerSaves = 60;
  if (fitted_) {
    const bool first_is_split = fitted_->front() != journal.todo().front();
    journal.replace(journal.todo().size(), *std::exchange(fitted_, std::nullopt));
    if (first_is_split) journal.keep("layer", Json(), "");
  }
  const Pass first = pass_of(journal.todo().front());
  planner_.allow_effort(UINT64_MAX / 2);
  const PlannedPass pass = planner_.plan(first);
  SliceSum sum{first.subtotal};
  if (!pass.plan.has_no_tour()) {
    RunSettings run = settings.run;
    run.workers = workers_;
    // Room for counters wider than expected costs nothing unless they come.
    const double spare = static_cast<double>(settings.memory) - static_cast<double>(planner_.bytes()) -
                         pass.cost.bytes(workers_);
    LayerArena arena(pass.plan, static_cast<std::size_t>(pass.cost.arena_bytes +
                                                         std::clamp(spare, 0.0, pass.cost.arena_bytes)));
    load_layer(journal, arena);
    PassJob job(pass, arena, run);
    const double resumed = arena.layer() > 0 ? job.work_done() : 0;
    meter.resume(resumed);

    Stopwatch since_save;
    const auto layer_done = [&] {
      if (journal.checkpoint() == nullptr ||
          since_save.seconds() < run.seconds_between_saves.value_or(kSecondsBetweenLayerSaves))
        return;
      save_layer(journal, arena);
      since_save.restart();
    };
    const bool fitted = job.run({layer_done, [&](double work) { meter.show(work - resumed); }});
    meter.tasks += job.tasks();
    if (!fitted) {
      planner_.expect_wider_counters();
      known_costs_.clear();
      throw Outgrown();
    }
    meter.add(pass.cost.work - resumed);
    sum.directed = arena.finished_tours(pass.counter_bits) * pass.factor;
  }
  ++meter.details.passes;
  journal.finish({sum}, false);
}

}  // namespace ktour
