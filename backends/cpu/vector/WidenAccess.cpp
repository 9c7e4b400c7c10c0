#include "backends/cpu/vector/AccessKind.h"
#include "backends/cpu/vector/Transpose.h"
#include "backends/cpu/vector/Widen.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "passes/analysis/Address.h"

using namespace mlir;

namespace dcc::cpu {
namespace {

/// What `malloc` gives, and the least that a streaming store takes.
constexpr int64_t kStreamAlignment = 16;

/// `base + index * scale`, for a scalar or vector index. x86 gathers take this form.
struct Addresses {
  Value base;
  Value index;
  int64_t scale;
};

/// Builds one part of a load or store. The vector dialect's accesses need a memref, which has no
/// byte offsets, so these are LLVM's.
class PartAccess {
public:
  PartAccess(LaneBuilder &b, const PlainAccess &access, int64_t part)
      : b(b), access(access), part(part), size(access.getSize()), mask(b.getMask(part)),
        how(b.variation[access.address]), kind(classifyAccess(how, size)),
        type(b.getVectorType(access.value.getType().isInteger(1) ? b.getI8Type()
                                                                 : access.value.getType())) {}

  /// Returns what was loaded; null for a store.
  Value build() {
    Value stored = access.isStore ? toMemory(access.value) : nullptr;
    Value loaded;
    if (kind == AccessKind::Gathered || (kind == AccessKind::Scalar && access.isStore))
      loaded = gather(getAddresses(), stored);
    else if (how.isAffine())
      loaded = accessStrided(getFirstAddress(0), stored);
    else
      loaded = accessIfStrided(stored);
    return loaded ? fromMemory(loaded, access.value) : nullptr;
  }

  /// `access` is the group's leader. Returns what each member loaded.
  SmallVector<Value> buildGroup(const AccessGroup &group) {
    SmallVector<int64_t> fields;
    SmallVector<Value> values;
    for (auto [op, field] : group.members) {
      fields.push_back(field);
      if (access.isStore)
        values.push_back(toMemory(cast<StoreOp>(op).getValue()));
    }
    Value address = getFirstAddress(-group.leader.field * size);
    if (access.isStore) {
      storeInterleaved(address, fields, values);
      return {};
    }
    for (auto [member, loaded] : llvm::zip_equal(group.members, loadInterleaved(address, fields)))
      values.push_back(fromMemory(loaded, member.op->getResult(0)));
    return values;
  }

private:
  //===--------------------------------------------------------------------===//
  // Values: a bool is a byte, and the members of a group share the leader's type.
  //===--------------------------------------------------------------------===//

  Value toMemory(Value original) {
    Value value = b.getPart(original, part);
    if (original.getType().isInteger(1))
      return arith::ExtUIOp::create(b, type, value);
    return b.createOrFold<LLVM::BitcastOp>(type, value);
  }

  Value fromMemory(Value value, Value original) {
    if (original.getType().isInteger(1))
      return arith::CmpIOp::create(b, arith::CmpIPredicate::ne, value, b.constant(type, 0));
    return b.createOrFold<LLVM::BitcastOp>(b.getVectorType(original.getType()), value);
  }

  //===--------------------------------------------------------------------===//
  // Addresses
  //===--------------------------------------------------------------------===//

  Value advance(const Addresses &addresses) {
    Type pointer = addresses.base.getType();
    if (isa<VectorType>(addresses.index.getType()))
      pointer = VectorType::get(b.width, pointer);
    return LLVM::GEPOp::create(b, pointer, LLVM::LLVMArrayType::get(b.getI8Type(), addresses.scale),
                               addresses.base, addresses.index);
  }

  Value advance(Value pointer, int64_t bytes) {
    return bytes == 0 ? pointer : advance({pointer, b.constant(b.getI64Type(), bytes), 1});
  }

  Value getFirstAddress(int64_t bytes) {
    return advance(b.toLlvmPointer(b.getFirst(access.address)),
                   part * b.width * how.stride + bytes);
  }

  /// Keeps all that is affine in a scalar base, so that the index can stay 32 bits wide.
  Addresses getAddresses() {
    AddressForm form = AddressForm::of(access.address);
    if (!b.variation[form.base].isAffine())
      return {LLVM::ZeroOp::create(b, b.getType<LLVM::LLVMPointerType>()),
              b.getPart(access.address, part), 0};
    Value base = advance(b.toLlvmPointer(b.getFirst(form.base)), form.bytes);
    int64_t stride = b.variation[form.base].stride;
    SmallVector<AddressForm::Term, 2> varying;
    for (AddressForm::Term term : form.terms) {
      Variation index = b.variation[term.index];
      if (index.isAffine()) {
        base = advance({base, b.getFirst(term.index), term.scale});
        stride += index.stride * term.scale;
      } else {
        varying.push_back(term);
      }
    }
    if (varying.size() == 1 && stride == 0)
      return {base, b.getPart(varying.front().index, part), varying.front().scale};
    bool narrow = (varying.empty() || isWithinBlock(form.base)) &&
                  llvm::isInt<32>(stride * b.width * b.partCount);
    return {base, sumOffsets(b.getIntegerType(narrow ? 32 : 64), stride, varying), 1};
  }

  Value sumOffsets(Type element, int64_t stride, ArrayRef<AddressForm::Term> terms) {
    Value sum = b.steps(element, part * b.width * stride, stride);
    for (auto [original, scale] : terms) {
      Value index = b.getPart(original, part);
      if (sizeOf(original.getType()) < sizeOf(element))
        index = arith::ExtSIOp::create(b, sum.getType(), index);
      else if (index.getType() != sum.getType())
        index = arith::TruncIOp::create(b, sum.getType(), index);
      Value bytes = arith::MulIOp::create(b, index, b.constant(sum.getType(), scale));
      sum = arith::AddIOp::create(b, sum, bytes);
    }
    return sum;
  }

  /// A scale of zero marks an index that is itself the address.
  Value toPointers(const Addresses &addresses) {
    if (addresses.scale != 0)
      return advance(addresses);
    Type pointer = addresses.base.getType();
    if (isa<VectorType>(addresses.index.getType()))
      pointer = VectorType::get(b.width, pointer);
    return LLVM::IntToPtrOp::create(b, pointer, addresses.index);
  }

  //===--------------------------------------------------------------------===//
  // Instructions. Those that take `stored` load if it is null.
  //===--------------------------------------------------------------------===//

  Value gather(const Addresses &addresses, Value stored) {
    Value pointers = toPointers(addresses);
    Value lanes = mask ? mask : b.constant(b.getVectorType(b.getI1Type()), 1);
    if (!stored)
      return LLVM::masked_gather::create(b, type, pointers, lanes, b.constant(type, 0), size);
    LLVM::masked_scatter::create(b, stored, pointers, lanes, size);
    return {};
  }

  Value accessVector(Value address, VectorType vector, Value lanes, Value stored) {
    if (!stored && lanes)
      return LLVM::MaskedLoadOp::create(b, vector, address, lanes, b.constant(vector, 0), size);
    if (!stored)
      return LLVM::LoadOp::create(b, vector, address, size);
    if (lanes)
      LLVM::MaskedStoreOp::create(b, stored, address, lanes, size);
    else
      LLVM::StoreOp::create(b, stored, address, size);
    return {};
  }

  Value accessStrided(Value address, Value stored) {
    if (kind == AccessKind::Scalar)
      return b.splat(LLVM::LoadOp::create(b, type.getElementType(), address, size));
    if (kind == AccessKind::Interleaved && !stored)
      return loadInterleaved(address, {0}).front();
    if (kind == AccessKind::Interleaved) {
      storeInterleaved(address, {0}, {stored});
      return {};
    }
    if (how.stride > 0)
      return accessVector(address, type, mask, stored);
    auto reverse = [&](Value vector) {
      return vector ? b.shuffle(vector, b.width, [&](int64_t i) { return b.width - 1 - i; })
                    : vector;
    };
    Value lowest = advance(address, (b.width - 1) * how.stride);
    Value lanes = reverse(mask);
    return reverse(accessVector(lowest, type, lanes, reverse(stored)));
  }

  /// Checks a likely stride, and gathers if the guess is wrong.
  Value accessIfStrided(Value stored) {
    Addresses addresses = getAddresses();
    int64_t scale = std::max<int64_t>(addresses.scale, 1);
    if (how.stride % scale != 0)
      return gather(addresses, stored);
    Value index = LLVM::FreezeOp::create(b, addresses.index);
    Value first = vector::ExtractOp::create(b, index, 0);
    Value expected =
        arith::AddIOp::create(b, b.splat(first), b.steps(first.getType(), 0, how.stride / scale));
    Value wrong = arith::CmpIOp::create(b, arith::CmpIPredicate::ne, index, expected);
    Value anyWrong = b.any({mask ? arith::AndIOp::create(b, wrong, mask) : wrong});
    // A scalar load has no mask, so the lane that gives its address must run.
    if (mask && kind == AccessKind::Scalar)
      anyWrong = arith::OrIOp::create(b, anyWrong, b.negate(vector::ExtractOp::create(b, mask, 0)));

    auto choice =
        scf::IfOp::create(b, stored ? TypeRange() : TypeRange(type), anyWrong, true, true);
    OpBuilder::InsertionGuard resume(b);
    auto yield = [&](Value loaded) {
      scf::YieldOp::create(b, loaded ? ValueRange(loaded) : ValueRange());
    };
    b.setInsertionPointToStart(choice.thenBlock());
    yield(gather(addresses, stored));
    b.setInsertionPointToStart(choice.elseBlock());
    yield(accessStrided(toPointers({addresses.base, first, addresses.scale}), stored));
    return stored ? Value() : choice.getResult(0);
  }

  [[nodiscard]] int64_t getFieldCount() const { return how.stride / size; }
  VectorType getWideType() { return b.getVectorType(type.getElementType(), getFieldCount()); }

  /// Selects the elements of running lanes for which `needed` holds; null if that is all.
  Value getWideMask(function_ref<bool(int64_t element)> needed) {
    int64_t count = b.width * getFieldCount();
    SmallVector<bool> bits;
    for (int64_t element : llvm::seq(count))
      bits.push_back(needed(element));
    Value lanes =
        mask ? b.shuffle(mask, count, [&](int64_t i) { return i / getFieldCount(); }) : nullptr;
    if (!llvm::is_contained(bits, false))
      return lanes;
    Value fields = arith::ConstantOp::create(b, b.getBoolVectorAttr(bits));
    return lanes ? arith::AndIOp::create(b, lanes, fields) : fields;
  }

  SmallVector<Value> loadInterleaved(Value address, ArrayRef<int64_t> fields) {
    // Gaps between two running lanes are safe to read. The gap after the last may not be, so the
    // last of several parts reads the gap before it instead.
    int64_t count = b.width * getFieldCount();
    int64_t last = *llvm::max_element(fields);
    bool hasNeighbours = !mask && b.partCount > 1 && how.isAffine();
    int64_t early = hasNeighbours && part == b.partCount - 1 ? getFieldCount() - 1 - last : 0;
    Value lanes = getWideMask([&](int64_t i) {
      return hasNeighbours || i % getFieldCount() <= last || (!mask && i < count - getFieldCount());
    });
    Value wide = accessVector(advance(address, -early * size), getWideType(), lanes, nullptr);
    Parts all =
        fields.size() > 2 && canTranspose(b, getFieldCount(), size) ? toFields(b, wide) : Parts();
    return llvm::map_to_vector(fields, [&](int64_t field) {
      field += early;
      if (!all.empty())
        return all[field];
      return b.shuffle(wide, b.width, [&](int64_t lane) { return lane * getFieldCount() + field; });
    });
  }

  void storeInterleaved(Value address, ArrayRef<int64_t> fields, ArrayRef<Value> values) {
    int64_t count = b.width * getFieldCount();
    auto memberAt = [&](int64_t i) { return llvm::find(fields, i % getFieldCount()); };
    if (std::ssize(fields) == getFieldCount() && canTranspose(b, getFieldCount(), size)) {
      Parts all(fields.size());
      for (auto [field, value] : llvm::zip_equal(fields, values))
        all[field] = value;
      accessVector(address, getWideType(), getWideMask([](int64_t) { return true; }),
                   toRecords(b, all));
      return;
    }
    Value wide = b.shuffle(b.concatenate(Parts(values)), count, [&](int64_t i) {
      return memberAt(i) == fields.end()
                 ? vector::ShuffleOp::kPoisonIndex
                 : (memberAt(i) - fields.begin()) * b.width + i / getFieldCount();
    });
    Value lanes = getWideMask([&](int64_t i) { return memberAt(i) != fields.end(); });
    accessVector(address, getWideType(), lanes, wide);
  }

  LaneBuilder &b;
  const PlainAccess &access;
  int64_t part;
  int64_t size;
  Value mask;
  Variation how;
  AccessKind kind;
  /// One part, as memory holds it.
  VectorType type;
};

} // namespace

/// Stores whole cache lines around the cache, if the span is too large to stay there.
static void stream(LaneBuilder &b, const PlainAccess &access, Value span) {
  constexpr int64_t kLargeBytes = int64_t{32} << 20;
  auto compare = [&](arith::CmpIPredicate predicate, Value value, int64_t with) -> Value {
    return arith::CmpIOp::create(b, predicate, value, b.constant(value.getType(), with));
  };
  int64_t elementBytes = std::max<int64_t>(sizeOf(cast<SpanType>(span.getType()).getElement()), 1);
  Value isLarge =
      compare(arith::CmpIPredicate::sge, SizeOp::create(b, span), kLargeBytes / elementBytes);
  Value start =
      LLVM::PtrToIntOp::create(b, b.getI64Type(), b.toLlvmPointer(b.getFirst(access.address)));
  Value rest = arith::AndIOp::create(b, start, b.constant(b.getI64Type(), kStreamAlignment - 1));
  auto choice = scf::IfOp::create(
      b, arith::AndIOp::create(b, isLarge, compare(arith::CmpIPredicate::eq, rest, 0)), true);
  for (Region &side : choice->getRegions()) {
    OpBuilder::InsertionGuard resume(b);
    b.setInsertionPointToStart(&side.front());
    b.forEachPart([&](int64_t part) { return PartAccess(b, access, part).build(); });
  }
  choice.getThenRegion().walk([](LLVM::StoreOp store) {
    store.setNontemporal(true);
    store.setAlignment(kStreamAlignment);
  });
}

void widenAccess(LaneBuilder &b, Operation *op, const PlainAccess &access) {
  constexpr int64_t kLineBytes = 64;
  int64_t partBytes = b.width * access.getSize();
  if (access.mayStream && b.mask.empty() && b.variation[access.address].isStrided() &&
      partBytes % kStreamAlignment == 0 && partBytes * b.partCount >= kLineBytes)
    if (auto data = AddressForm::of(access.address).base.getDefiningOp<DataOp>())
      return stream(b, access, data.getSpan());
  Parts loaded;
  if (b.variation[access.address].isUniform() && b.variation[access.value].isUniform())
    loaded = copyForFirstLane(b, op)->getResults();
  else
    loaded = b.forEachPart([&](int64_t part) { return PartAccess(b, access, part).build(); });
  if (!access.isStore)
    b.define(access.value, loaded);
}

void widenAccessGroup(LaneBuilder &b, const AccessGroup &group, const PlainAccess &leader) {
  SmallVector<Parts> loaded(group.members.size());
  for (int64_t part : llvm::seq(b.partCount))
    for (auto [parts, value] : llvm::zip(loaded, PartAccess(b, leader, part).buildGroup(group)))
      parts.push_back(value);
  if (!leader.isStore)
    for (auto [member, parts] : llvm::zip_equal(group.members, loaded))
      b.define(member.op->getResult(0), parts);
}

} // namespace dcc::cpu
