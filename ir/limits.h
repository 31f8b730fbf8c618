#pragma once

#include <cstdint>

/// Past these, input is refused. docs/commands.md lists them for users.
namespace plumb::internal::limits {

inline constexpr int64_t pipelineBytes = 1 << 20;
inline constexpr int64_t irBytes = 64 << 20;
inline constexpr int64_t reportBytes = 256 << 20;
inline constexpr int64_t arrayBytes = int64_t{1} << 31;
/// Of an origin or an extent. It leaves room for index arithmetic in 32 bits.
inline constexpr int64_t coordinate = 1 << 29;
/// What every proof assumes: of a buffer's bytes, and of a loop's trips.
inline constexpr int64_t bufferBytes = int64_t{1} << 48;
inline constexpr int64_t loopTrips = int64_t{1} << 56;
inline constexpr int nesting = 200;
inline constexpr int expressionDepth = 4000;
inline constexpr int funcs = 1000;
inline constexpr int rank = 8;
inline constexpr int loopsPerStage = 32;
/// Of one stage; and of one schedule.
inline constexpr int specializations = 16;
inline constexpr int rfactors = 64;
inline constexpr int splitFactor = 1 << 20;
inline constexpr int lanes = 256;
/// Of an MLIR vector, or a constant that is not the same throughout.
inline constexpr int elementsWrittenOut = 1 << 16;
inline constexpr int gpuAxes = 3;
inline constexpr int threadsPerBlock = 1024;
/// What one thread may keep in memory of its own.
inline constexpr int privateBytes = 16 << 10;
inline constexpr int interpreterThreads = 1 << 16;
inline constexpr int unrolledCopies = 1024;
inline constexpr int inlinedCalls = 50'000;
/// In an MLIR function, once its calls are inlined.
inline constexpr int importedOps = 200'000;
inline constexpr int64_t interpreterCells = int64_t{1} << 26;

} // namespace plumb::internal::limits
