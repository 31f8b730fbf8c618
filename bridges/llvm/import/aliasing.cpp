// Which accesses their metadata says never touch the same bytes: by type, and by scope.

#include "bridges/llvm/import/importer.h"

namespace plumb::internal {
namespace {

using llvm::MDNode;

const MDNode* nodeAt(const MDNode* list, unsigned i) {
  return llvm::dyn_cast_or_null<MDNode>(list->getOperand(i).get());
}
uint64_t numberAt(const MDNode* list, unsigned i) {
  return i < list->getNumOperands()
             ? llvm::mdconst::extract<llvm::ConstantInt>(list->getOperand(i))->getZExtValue()
             : 0;
}

/// A type and an offset into it.
using Field = std::pair<const MDNode*, uint64_t>;

/// The tag's own field, and then each one's immediate parent, up to the root.
std::vector<Field> pathOf(const MDNode* tag) {
  std::vector<Field> path{{nodeAt(tag, 0), numberAt(tag, 2)}};
  for (auto [type, offset] = path[0]; type->getNumOperands() > 1; path.emplace_back(type, offset)) {
    unsigned field = 1;
    while (field + 2 < type->getNumOperands() && numberAt(type, field + 3) <= offset) field += 2;
    offset -= numberAt(type, field + 1);
    type = nodeAt(type, field);
  }
  return path;
}

bool areApartByType(const MDNode* a, const MDNode* b) {
  if (a == nullptr || b == nullptr) return false;
  std::vector<Field> x = pathOf(a);
  std::vector<Field> y = pathOf(b);
  return x.back().first == y.back().first && !llvm::is_contained(x, y[0]) &&
         !llvm::is_contained(y, x[0]);
}

/// Whether, in some domain, `noalias` lists each of `scopes`.
bool areApartByScope(const MDNode* scopes, const MDNode* noalias) {
  if (scopes == nullptr || noalias == nullptr) return false;
  std::map<const MDNode*, bool> isListed;
  for (unsigned i = 0; i < scopes->getNumOperands(); ++i)
    isListed.try_emplace(nodeAt(nodeAt(scopes, i), 1), true).first->second &=
        llvm::is_contained(noalias->operands(), scopes->getOperand(i).get());
  return llvm::any_of(isListed, [](const auto& domain) { return domain.second; });
}

} // namespace

size_t LlvmImporter::aliasClassOf(const llvm::Instruction& access) {
  llvm::AAMDNodes own = access.getAAMetadata();
  size_t number = llvm::find(aliasClasses, own) - aliasClasses.begin();
  if (number < aliasClasses.size()) return number;
  if (own.TBAA != nullptr &&
      (numberAt(own.TBAA, 3) != 0 || nodeAt(nodeAt(own.TBAA, 0), 0) != nullptr))
    refuse("a !tbaa tag that is immutable, or that has sizes,");
  aliasClasses.push_back(own);
  for (auto [i, other] : llvm::enumerate(aliasClasses))
    if (areApartByType(own.TBAA, other.TBAA) || areApartByScope(own.Scope, other.NoAlias) ||
        areApartByScope(other.Scope, own.NoAlias))
      graph.apart.emplace(i, number);
  return number;
}

} // namespace plumb::internal
