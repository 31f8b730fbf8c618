#pragma once

#include "fuzz/campaign.h"
#include "fuzz/soundness/oracles.h"

#include <set>

namespace plumb::internal {

struct SoundnessTally {
  std::map<std::string, int64_t> verdicts;
  int64_t runNatively = 0;
  /// Those in pairs that were run natively.
  std::set<std::string> ops, types;
};

/// Holds the verifier's verdicts on up to `runs` pairs of programs against native runs. The
/// language is MLIR or LLVM IR. The seed alone says what the pairs are.
SoundnessTally fuzzSoundness(Campaign& campaign, const FrontEnd& language, int64_t runs,
                             const PairChecker& checker);

/// The same for one pair. Throws UserError if it cannot be judged.
std::optional<Finding> replaySoundness(const Source& before, const Source& after);

} // namespace plumb::internal
