// Pipelines that Halide lowers, and the logs in which it prints each stage.

#include "bridges/halide/log.h"
#include "bridges/halide/syntax.h"
#include "driver/logs.h"
#include "driver/requests.h"
#include "verifier/report.h"

namespace plumb::internal {

constinit const FrontEnd halideFrontEnd{
    .name = "plumb",
    .dumps = &halideDumpFrontEnd,
    .trace =
        [](const CheckRequest& request) {
          return traceHalide(request.source, request.schedule, request.halide.value());
        },
    .reduce =
        [](const CheckRequest& request, const FrontEnd::StillFails& stillFails) {
          pipelineFrontEnd.reduce(request, stillFails);
        },
    .reproducer =
        [](const CheckRequest& request, const Step&, const Counterexample& example) {
          return halideReproducer(
              parseAsWritten(request.source.text, request.source.file, request.schedule),
              {&example.inputs, example.replayed ? 1U : 0U});
        },
};

constinit const FrontEnd halideLogFrontEnd{
    .name = "log",
    .ending = ".log",
    .recognises = halide::isLog,
    .clean = plainLog,
    .options = FrontEnd::Compiler,
    .syntax = {.comment = "//", .hasSigils = true},
    .dumps = &halideDumpFrontEnd,
    .trace = [](const CheckRequest& request) { return traceHalideLog(request.source); },
    .hasPasses = [](const Source&) { return true; },
};

/// One dump means nothing without the others, so it is only ever shown.
constinit const FrontEnd halideDumpFrontEnd{
    .name = "halide",
    .syntax = {.isType =
                   [](std::string_view word) { return halide::typeCalled(word).has_value(); }},
};

} // namespace plumb::internal
