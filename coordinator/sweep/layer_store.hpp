// Keeps one layer of a long pass in the checkpoint folder. The journal names the file and has its checksum.
#pragma once

#include "coordinator/runs/checkpoint.hpp"
#include "coordinator/sweep/pass_job.hpp"

namespace ktour {

// Writes the job's newest layer, and returns what the journal must say of it.
Json save_layer(const Checkpoint& checkpoint, const PassJob& job);

// Puts the job at that layer. If the file is damaged or does not fit, it says so and leaves the job at its
// start.
void load_layer(const Checkpoint& checkpoint, const Json& saved, PassJob& job);

// Removes every layer file but the one that `saved` names, if any.
void remove_other_layers(const Checkpoint& checkpoint, const Json& saved);

}  // namespace ktour
