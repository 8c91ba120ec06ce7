// The machine on which a study ran. Times mean little without it.
#pragma once

#include <cstdint>
#include <string>

namespace ktour {

struct Host {
  std::string processor;
  int cores = 1;  // that this process may use
  std::string simd_target;
  std::uint64_t memory_bytes = 0;
  std::string system;
  double seconds_to_start_agent = 0;

  std::string describe() const;  // "AMD EPYC, 2 cores, AVX2, 16 GB, Linux x86_64"
};

// Forks a few idle agents, to time that.
Host this_host();

}  // namespace ktour
