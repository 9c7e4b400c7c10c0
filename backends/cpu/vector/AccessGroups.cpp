#include "backends/cpu/vector/AccessGroups.h"
#include "backends/cpu/vector/AccessKind.h"
#include "passes/analysis/Address.h"

using namespace mlir;

namespace dcc::cpu {
namespace {

/// A group that later ops may still join. Its fields count from its first member.
struct OpenGroup {
  PlainAccess first;
  AddressForm address;
  int64_t stride;
  SmallVector<AccessGroup::Member, 4> members;

  bool tryAdd(Operation *op, const PlainAccess &access) {
    int64_t size = first.getSize();
    std::optional<int64_t> bytes = AddressForm::expanded(access.address).bytesFrom(address);
    if (access.isStore != first.isStore || access.getSize() != size || !bytes || *bytes % size != 0)
      return false;
    int64_t field = *bytes / size;
    bool fits = llvm::all_of(members, [&](AccessGroup::Member member) {
      return member.field != field && std::abs(member.field - field) * size < stride;
    });
    if (fits)
      members.push_back({op, field});
    return fits;
  }

  /// Whether a member may not move across `op`.
  [[nodiscard]] bool isEndedBy(Operation *op, bool spansAreApart) const {
    std::optional<PlainAccess> access = PlainAccess::of(op);
    if (!access)
      return !isMemoryEffectFree(op);
    Value base = AddressForm::of(access->address).base;
    auto data = base.getDefiningOp<DataOp>(), own = address.base.getDefiningOp<DataOp>();
    if (spansAreApart && data && own && data.getSpan() != own.getSpan())
      return false;
    return (access->isStore || first.isStore) && mayOverlap(base, address.base);
  }

  AccessGroup close() {
    int64_t lowest = std::ranges::min(members, {}, &AccessGroup::Member::field).field;
    for (AccessGroup::Member &member : members)
      member.field -= lowest;
    return {members, first.isStore ? members.back() : members.front()};
  }
};

} // namespace

SmallVector<AccessGroup, 0> findAccessGroups(Block &block, const VariationAnalysis &variation,
                                             bool spansAreApart) {
  // A bound keeps the search linear in the block's length.
  constexpr size_t kMaxOpen = 16;
  SmallVector<AccessGroup, 0> groups;
  SmallVector<OpenGroup, 0> open;
  auto closeIf = [&](auto ends) {
    llvm::erase_if(open, [&](OpenGroup &group) {
      if (ends(group) && group.members.size() > 1) {
        groups.push_back(group.close());
        return true;
      }
      return ends(group);
    });
  };

  for (Operation &op : block) {
    std::optional<PlainAccess> access = PlainAccess::of(&op);
    Variation how = access ? variation[access->address] : Variation::varying();
    bool groupable = access && how.isStrided() &&
                     classifyAccess(how, access->getSize()) == AccessKind::Interleaved;
    bool joined = groupable && llvm::any_of(open, [&](OpenGroup &group) {
                    return group.stride == how.stride && group.tryAdd(&op, *access);
                  });
    closeIf([&](OpenGroup &group) {
      return group.members.back().op != &op && group.isEndedBy(&op, spansAreApart);
    });
    if (groupable && !joined && open.size() < kMaxOpen)
      open.push_back({*access, AddressForm::expanded(access->address), how.stride, {{&op, 0}}});
  }
  closeIf([](OpenGroup &) { return true; });
  return groups;
}

} // namespace dcc::cpu
