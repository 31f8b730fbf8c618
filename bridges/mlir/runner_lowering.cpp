#include "bridges/mlir/runner_lowering.h"

#include "ir/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace plumb::internal {
namespace {

constexpr const char* loweringScript = R"(
module @lowering attributes {sym_visibility = "private", transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %packs = transform.structured.match ops{["linalg.pack"]} in %root
      : (!transform.any_op) -> !transform.op<"linalg.pack">
    transform.structured.lower_pack %packs : (!transform.op<"linalg.pack">)
      -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">,
          !transform.op<"linalg.transpose">)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root
      : (!transform.any_op) -> !transform.op<"linalg.unpack">
    transform.structured.lower_unpack %unpacks : (!transform.op<"linalg.unpack">)
      -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">,
          !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    %softmaxes = transform.structured.match ops{["linalg.softmax"]} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.structured.decompose_interface %softmaxes : (!transform.any_op) -> !transform.any_op
    %tiles = transform.structured.match ops{["linalg.winograd_filter_transform",
      "linalg.winograd_input_transform", "linalg.winograd_output_transform"]} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.structured.decompose_winograd_op %tiles : (!transform.any_op) -> !transform.any_op
    %functions = transform.structured.match ops{["func.func"]} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions { transform.apply_patterns.vector.lower_scan }
      : !transform.any_op
    transform.yield
  }
}
)";

} // namespace

std::string loweringScriptFor(const std::string& text) {
  static const llvm::Regex needsScript("vector[.]scan|linalg[.]((un)?pack|softmax|winograd)");
  return needsScript.match(text) ? loweringScript : "";
}

std::string loweringForRunner(const std::string& harness) {
  // The functions under test copy before every write, so that they do not rest on MLIR's analysis.
  // Their caller must have it: without, MLIR reads stray memory at a call that passes a tensor.
  static const llvm::Regex heading("^ *func.func [a-z ]*@([A-Za-z0-9_.$]+)[(]");
  std::vector<std::string> unanalysed;
  for (llvm::StringRef line : llvm::split(harness, '\n'))
    if (llvm::SmallVector<llvm::StringRef> parts; heading.match(line, &parts) && parts[1] != "main")
      unanalysed.push_back(parts[1].str());
  return "builtin.module(" +
         std::string(llvm::StringRef(harness).contains(loweringScript)
                         ? "transform-interpreter,symbol-dce,"
                         : "") +
         std::string(llvm::StringRef(harness).contains("tosa.")
                         ? "func.func(tosa-to-scf,tosa-optional-decompositions,"
                           "tosa-to-linalg-named,tosa-to-linalg,"
                           "tosa-to-arith{include-apply-rescale},tosa-to-tensor),"
                         : "") +
         // A masked write to a tensor cannot be bufferized with a copy.
         std::string(llvm::StringRef(harness).contains("vector.mask ")
                         ? "func.func(lower-vector-mask),"
                         : "") +
         "convert-complex-to-standard,convert-elementwise-to-linalg,one-shot-bufferize{"
         "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" +
         (unanalysed.empty() ? "" : " no-analysis-func-filter=" + join(unanalysed, ",")) +
         "},convert-bufferization-to-memref,expand-realloc,convert-linalg-to-loops,"
         "func.func(lower-vector-multi-reduction,lower-vector-mask,affine-expand-index-ops),"
         "convert-vector-to-scf{full-unroll},expand-strided-metadata,lower-affine,"
         "scf-forall-to-for,convert-scf-to-cf,convert-vector-to-llvm{force-32bit-vector-indices=0},"
         "convert-math-to-funcs,"
         "convert-math-to-llvm,convert-math-to-libm,convert-to-llvm,reconcile-unrealized-casts)";
}

} // namespace plumb::internal
