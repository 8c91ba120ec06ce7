#include "coordinator/walk/walk_memory.hpp"

#include "coordinator/runs/resources.hpp"

namespace ktour {
namespace {

constexpr std::uint64_t kMegabyte = 1 << 20;

WalkMemory memory_with(const WalkSettings& settings, int agents, int halvings) {
  constexpr std::uint64_t kProbesAndUnits = 32 * kMegabyte;
  constexpr std::uint64_t kWindow = 64 * kMegabyte;
  constexpr std::uint64_t kForEachHalf = 48 * kMegabyte;  // a batch's endings, sieved or summed
  constexpr std::uint64_t kPieces = 3 * kMegabyte;        // on their way, and the compressor
  const KernelChoice kernel{settings.kernel, settings.needs_tours(), halvings};
  WalkMemory memory{agents, halvings, kernel.bytes() + static_cast<std::uint64_t>(kAgentBytes)};
  if (kernel.listing) memory.agent_bytes += (kForEachHalf >> halvings) + kPieces;
  if (settings.output && agents > 0) memory.window_bytes = kWindow >> halvings;
  memory.peak_bytes = static_cast<std::uint64_t>(kProgramBytes) + (kProbesAndUnits >> halvings) +
                      memory.window_bytes + std::max(agents, 1) * memory.agent_bytes;
  return memory;
}

}  // namespace

std::uint64_t least_walk_budget(const WalkSettings& settings) {
  const WalkMemory least =
      memory_with(settings, std::min(settings.run.workers, 1), KernelChoice::kMostHalvings);
  return (least.peak_bytes + kMegabyte - 1) / kMegabyte * kMegabyte;
}

WalkMemory walk_memory(const WalkSettings& settings) {
  for (int agents = settings.run.workers; agents >= std::min(settings.run.workers, 1); --agents) {
    for (int halvings = 0; halvings <= KernelChoice::kMostHalvings; ++halvings) {
      const WalkMemory memory = memory_with(settings, agents, halvings);
      if (settings.memory == 0 || memory.peak_bytes <= settings.memory) return memory;
    }
  }
  throw MemoryLimitError("this walk needs at least --memory {}M", least_walk_budget(settings) / kMegabyte);
}

}  // namespace ktour
