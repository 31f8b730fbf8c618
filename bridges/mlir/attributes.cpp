// An import fails closed: an attribute is modelled, or is listed here as meaning nothing, or keeps
// a step that gains it from being proved.

#include "bridges/mlir/attributes.h"

#include "bridges/mlir/importer.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace plumb::internal {
namespace {

using llvm::StringRef;

bool isListed(StringRef list, StringRef name) {
  return llvm::is_contained(llvm::split(list, ' '), name);
}

/// By dialect: the attributes that its importer reads, or refuses by name.
StringRef modelledIn(StringRef dialect) {
  static const llvm::StringMap<StringRef> table{
      {"affine", "map static_basis disjoint lowerBoundMap upperBoundMap step condition steps "
                 "src_map dst_map tag_map lowerBoundsGroups lowerBoundsMap upperBoundsGroups "
                 "upperBoundsMap reductions"},
      {"arith", "value predicate fastmath overflowFlags isExact roundingmode"},
      {"bufferization", "restrict writable read_only"},
      {"cf", "case_operand_segments case_values"},
      {"complex", "value fastmath"},
      {"func", "callee"},
      {"gpu", "dimension upper_bound workgroup_attributions kernel hostShared leadDimension "
              "transpose a_transpose b_transpose opType"},
      {"index", "value pred"},
      {"linalg",
       "fmr dim dimension cast indexing_maps iterator_types dimensions dilations strides kind "
       "permutation inner_dims_pos outer_dims_perm static_inner_tiles"},
      {"llvm",
       "value predicate fastmathFlags overflowFlags isExact isDisjoint nonNeg position mask "
       "alignment elem_type rawConstantIndices noWrapFlags ordering isVolatile callee CConv "
       "TailCallKind op_bundle_sizes global_name is_zero_poison is_int_min_poison "
       "case_operand_segments case_values pos len bin_op"},
      {"math", "fastmath"},
      {"memref", "alignment kind reassociation static_output_shape name static_offsets "
                 "static_sizes static_strides permutation"},
      {"nvvm", "range"},
      {"scf", "unsignedCmp staticLowerBound staticUpperBound staticStep cases"},
      {"tensor", "reassociation dim static_output_shape static_offsets static_sizes "
                 "static_strides static_low static_high gather_dims scatter_dims unique"},
      {"tosa",
       "values axis perms min_val max_val nan_mode round pad stride dilation kernel acc_type "
       "mode out_pad scale32 rounding_mode per_channel input_unsigned output_unsigned"},
      {"ub", "value"},
      {"vector", "alignment mask_dim_sizes indexing_maps iterator_types kind static_position "
                 "offsets sizes strides reduction_dims reduction_dim punctuation stringLiteral "
                 "fastmath inclusive mask in_bounds permutation_map permutation pos"}};
  return table.lookup(dialect);
}

/// Attributes of ops' own that only guide code generation, or are for people.
constexpr StringRef hints = "operandSegmentSizes nontemporal isDataCache isWrite localityHint "
                            "no_inline mapping nofold doc msg branch_weights function module "
                            "local_bound rw hint cache varInfo locationExpr label";
/// Those that make a claim which is not modelled.
constexpr StringRef claims = "library_call memory_space arg_attrs res_attrs";

std::string describe(mlir::NamedAttribute attribute) {
  std::string text = attribute.getName().str();
  if (!mlir::isa<mlir::UnitAttr>(attribute.getValue()))
    llvm::raw_string_ostream(text) << " = " << attribute.getValue();
  return text;
}

/// Those that say what a function's body does not do.
constexpr StringRef ofBodies =
    "llvm.readonly llvm.readnone llvm.writeonly llvm.nocapture llvm.nofree "
    "llvm.returned memory_effects will_return noreturn";
/// Those that a launch reads.
constexpr StringRef ofKernels =
    "gpu.kernel nvvm.kernel workgroup_attributions known_block_size known_grid_size "
    "gpu.known_block_size gpu.known_grid_size nvvm.maxntid";

/// Whether a function's own attribute leaves it a plain function.
bool isUsual(mlir::NamedAttribute attribute) {
  return isListed("sym_name sym_visibility function_type arg_attrs res_attrs no_inline "
                  "always_inline inline_hint dso_local unnamed_addr",
                  attribute.getName()) ||
         llvm::is_contained({"CConv = #llvm.cconv<ccc>", "linkage = #llvm.linkage<external>",
                             "llvm.linkage = #llvm.linkage<external>",
                             "linkage = #llvm.linkage<internal>",
                             "linkage = #llvm.linkage<private>", "visibility_ = 0 : i64"},
                            StringRef(describe(attribute)));
}

} // namespace

bool isMeaningless(StringRef name) {
  return name.starts_with("__") || name.starts_with("bufferization.") ||
         name.starts_with("transform.") ||
         isListed("mapping bufferize.result linalg.memoized_indexing_maps gpu.container_module "
                  "SCFToGPU_visited",
                  name);
}

std::string unknownAttributeOf(mlir::Operation* op) {
  StringRef modelled = modelledIn(op->getName().getDialectNamespace());
  for (mlir::StringAttr name : op->getName().getAttributeNames())
    if (op->hasAttr(name) && !isListed(modelled, name) && !isListed(hints, name) &&
        !isListed(claims, name))
      return name.str();
  return "";
}

void noteAttributes(mlir::Operation* op, Caveats& caveats) {
  StringRef modelled = modelledIn(op->getName().getDialectNamespace());
  llvm::ArrayRef<mlir::StringAttr> own = op->getName().getAttributeNames();
  for (mlir::NamedAttribute attribute : op->getAttrDictionary()) {
    StringRef name = attribute.getName();
    // A few ops keep attributes of their own among the others.
    bool isOwn = llvm::is_contained(own, attribute.getName()) ||
                 (isListed(modelled, name) &&
                  isListed("disjoint workgroup_attributions src_map dst_map tag_map", name));
    if (isOwn ? isListed(claims, name) : !isMeaningless(name))
      caveats.promises.insert("has an op with the attribute " + describe(attribute));
    // They may say how a call passes its arguments.
    if (isOwn && isListed("arg_attrs res_attrs", name))
      caveats.guarantees.insert("has a call with " + describe(attribute));
  }
}

void noteAttributes(mlir::FunctionOpInterface function, FunctionRole role, Caveats& caveats,
                    llvm::ArrayRef<size_t> argumentOf) {
  // A caller must pass these in another way; the others only tell the callee something.
  constexpr StringRef convention = "llvm.signext llvm.zeroext llvm.byval llvm.byref llvm.sret "
                                   "llvm.inreg llvm.inalloca llvm.nest";
  auto note = [&](mlir::NamedAttribute attribute, const std::string& place, bool isOwedToCallers,
                  bool mayBeUsed) {
    // Bufferization may overwrite a tensor that does not have this.
    if (describe(attribute) == "bufferization.writable = false" && role == FunctionRole::Checked)
      caveats.guarantees.insert(concat("keeps ", place, "the function from being overwritten"));
    if (isMeaningless(attribute.getName())) return;
    std::string text =
        concat("has ", describe(attribute), " on ", place, '@', function.getName().str());
    bool shapesCalls =
        isListed(convention, attribute.getName()) || attribute.getName() == "llvm.emit_c_interface";
    if (role == FunctionRole::Checked ? isOwedToCallers
                                      : role == FunctionRole::Opaque && shapesCalls)
      caveats.guarantees.insert(text);
    // It only adds a wrapper.
    if (attribute.getName() == "llvm.emit_c_interface") return;
    bool restrictsBody = isListed(ofBodies, attribute.getName());
    bool restrictsCalls = role != FunctionRole::Checked && !place.empty() && !shapesCalls &&
                          attribute.getName().strref().starts_with("llvm.");
    if (role != FunctionRole::Opaque && (restrictsBody || restrictsCalls)) caveats.fragile = text;
    mayBeUsed |= role == FunctionRole::Opaque;
    (mayBeUsed ? caveats.freedoms : caveats.promises).insert(text);
  };
  auto isLlvms = [](mlir::NamedAttribute a) { return a.getName().strref().starts_with("llvm."); };
  llvm::ArrayRef<mlir::StringAttr> own = function->getName().getAttributeNames();
  for (mlir::NamedAttribute attribute : function->getAttrDictionary()) {
    bool isLaunched =
        role == FunctionRole::Launched || (role == FunctionRole::Checked && isKernel(function));
    if (isUsual(attribute) || (isLaunched && isListed(ofKernels, attribute.getName())) ||
        describe(attribute) == "workgroup_attributions = 0 : i64")
      continue;
    bool isOwn = llvm::is_contained(own, attribute.getName());
    note(attribute, "", isOwn || isLlvms(attribute), isOwn);
  }
  for (unsigned i = 0; i < function.getNumArguments(); ++i)
    for (mlir::NamedAttribute attribute : function.getArgAttrs(i)) {
      bool isConvention = isListed(convention, attribute.getName());
      // A call makes the copy.
      if (attribute.getName() == byValue && role == FunctionRole::Inlined) continue;
      if (attribute.getName() != noAlias || role == FunctionRole::Opaque ||
          role == FunctionRole::Launched)
        note(attribute, concat("argument ", (argumentOf.empty() ? i : argumentOf[i]) + 1, " of "),
             isConvention,
             isLlvms(attribute) && !isConvention && attribute.getName() != "llvm.noundef");
    }
  for (unsigned i = 0; i < function.getNumResults(); ++i)
    for (mlir::NamedAttribute attribute : function.getResultAttrs(i))
      note(attribute, concat("result ", i, " of "), isLlvms(attribute), false);
}

} // namespace plumb::internal
