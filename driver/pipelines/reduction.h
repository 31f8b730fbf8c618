#pragma once

#include "driver/pipelines/text.h"

#include <functional>

namespace plumb::internal {

using Symptom = std::function<bool(const std::string& text)>;

/// The smallest text it can find for which `stillFails` holds, as it does for `pipeline`.
std::string reducePipeline(PipelineText pipeline, const Symptom& stillFails);

} // namespace plumb::internal
