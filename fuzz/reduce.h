#pragma once

#include "driver/requests.h"
#include "fuzz/findings.h"
#include "verifier/verifier.h"

namespace plumb::internal {

struct Reduction {
  Finding finding;
  std::string text;
};

/// The first refuted step, if there is one. Throws UserError.
std::optional<Finding> refutationOf(const CheckRequest& request, const VerifyOptions& options);

/// The smallest source it can find whose first refuted step has the pass and the kind of `finding`.
/// `improved` is told of each on the way.
Reduction reduceRefuted(CheckRequest request, const VerifyOptions& options, const Finding& finding,
                        const std::function<void(const Reduction&)>& improved = {});

} // namespace plumb::internal
