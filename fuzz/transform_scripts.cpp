// Scripts that tile, pad, vectorize and lower whatever linalg and vector ops a program has.

#include "fuzz/generators.h"
#include "ir/error.h"

namespace plumb::internal {
namespace {

constexpr const char* anyOp = "!transform.any_op";

std::string onEachLinalgOp(Random& random) {
  int size = random.between(1, 3);
  std::string one = concat(" : (", anyOp, ") -> ", anyOp);
  std::string two = concat(" : (", anyOp, ") -> (", anyOp, ", ", anyOp, ")");
  std::string step = random.pick<std::string>({
      concat("%a, %b = transform.structured.tile_using_for %op tile_sizes [", size, ']', two),
      concat("%a, %b = transform.structured.tile_using_for %op tile_sizes [0, ", size, ']', two),
      concat("%a, %b = transform.structured.tile_using_forall %op num_threads [", size, ']', two),
      concat("%a, %b = transform.structured.fuse %op tile_sizes [", size, ']', two),
      concat("%a = transform.structured.split %op after ", size, " {dimension = 0} : ", anyOp),
      concat("%a = transform.structured.generalize %op", one),
      concat("%a = transform.structured.specialize %op", one),
      concat("%a, %b = transform.structured.tile_using_for %op tile_sizes [0, 0, ", size, ']', two),
      concat("%a = transform.structured.interchange %op iterator_interchange = [1, 0]", one),
      concat("%a = transform.structured.decompose %op", one),
      concat("%a = transform.structured.flatten_elementwise %op", one),
      concat("%a = transform.structured.transpose_matmul %op", one),
      concat("%a, %b, %c, %d = transform.structured.split_reduction %op {split_factor = 2} : (",
             anyOp, ") -> (", join(std::vector(4, anyOp), ", "), ')'),
      concat("%a, %b, %c = transform.structured.pad %op pad_to_multiple_of [3] "
             "{padding_dimensions = [0]} : (",
             anyOp, ") -> (", join(std::vector(3, anyOp), ", "), ')'),
      concat("transform.structured.vectorize %op {vectorize_nd_extract} : ", anyOp),
      concat("transform.structured.vectorize %op vector_sizes [4, 4] : ", anyOp),
  });
  return concat("%all = transform.structured.match interface{LinalgOp} in %f", one,
                "\n      transform.foreach %all : ", anyOp, " {\n      ^bb0(%op: ", anyOp,
                "):\n        ", step, "\n      }");
}

std::string withPatterns(Random& random) {
  return concat("transform.apply_patterns to %f { transform.apply_patterns.",
                random.pick({"vector.lower_contraction",
                             "vector.lower_outerproduct",
                             "vector.lower_multi_reduction",
                             "vector.lower_transpose",
                             "vector.lower_shape_cast",
                             "vector.lower_broadcast",
                             "vector.lower_gather",
                             "vector.lower_scan",
                             "vector.lower_masks",
                             "vector.lower_masked_transfers",
                             "vector.lower_transfer",
                             "vector.transfer_permutation_patterns",
                             "vector.split_transfer_full_partial",
                             "vector.sink_ops",
                             "vector.sink_mem_ops",
                             "vector.lower_bitcast",
                             "vector.lower_create_mask",
                             "vector.lower_interleave",
                             "vector.materialize_masks",
                             "vector.fold_arith_extension",
                             "vector.reduction_to_contract",
                             "vector.rewrite_narrow_types",
                             "vector.drop_unit_dims_with_shape_cast",
                             "vector.drop_inner_most_unit_dims_from_xfer_ops",
                             "tensor.fold_into_pack_and_unpack",
                             "tensor.rewrite_as_constant",
                             "tensor.bubble_up_extract_slice",
                             "linalg.fold_add_into_dest",
                             "linalg.erase_unnecessary_inputs",
                             "vector.cast_away_vector_leading_one_dim",
                             "vector.rank_reducing_subview_patterns",
                             "tensor.fold_tensor_subset_ops",
                             "tensor.decompose_concat",
                             "tensor.merge_consecutive_insert_extract_slice",
                             "linalg.decompose_pad",
                             "linalg.pad_vectorization",
                             "memref.fold_memref_alias_ops",
                             "canonicalization"}),
                " } : ", anyOp);
}

} // namespace

std::string randomTransformScript(Random& random, bool hasLinalgOps) {
  std::string steps;
  for (int count = random.between(1, 3); count > 0; --count)
    // A step that does not apply to this program is passed over.
    steps += concat(
        "    transform.sequence %root : ", anyOp, " failures(suppress) {\n    ^bb0(%top: ", anyOp,
        "):\n      %f = transform.structured.match ops{[\"func.func\"]} in %top : (", anyOp,
        ") -> ", anyOp, "\n      ",
        hasLinalgOps && !random.oneIn(3) ? onEachLinalgOp(random) : withPatterns(random),
        "\n    }\n");
  return concat("module attributes {transform.with_named_sequence} {\n"
                "  transform.named_sequence @__transform_main(%root: ",
                anyOp, " {transform.readonly}) {\n", steps, "    transform.yield\n  }\n}\n");
}

} // namespace plumb::internal
