// 64-bit XXH3 checksums in hexadecimal, as `xxhsum -H3` prints them. They detect damage, not tampering.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace ktour {

class Checksum {
 public:
  Checksum();
  void add(std::string_view bytes);
  std::string hex() const;

 private:
  struct Free {
    void operator()(XXH3_state_s* state) const;
  };
  std::unique_ptr<XXH3_state_s, Free> state_;
};

std::string checksum_of(std::string_view bytes);

}  // namespace ktour
