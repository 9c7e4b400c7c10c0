#include "backends/cuda/dialect/Ops.h"
#include "backends/source/languages/Languages.h"
#include "backends/source/languages/ReservedNames.h"
#include "backends/source/translate/Translation.h"
#include "dialects/dotcompute/Format.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "passes/analysis/KernelFacts.h"
#include "runtime/abi/cuda_abi.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace dcc::source {
namespace {

using Translated = std::optional<Expression>;

/// What nvcc allows from CUDA 12.1 on. A module must also suit older drivers, and so has less.
constexpr int64_t kMaxParameterBytes = 32764;

constexpr StringLiteral kSpecialRegister = R"(int $name() {
  int value;
  asm("mov.u32 %0, %%$register;" : "=r"(value));
  return value;
})";

constexpr StringLiteral kFromHalf = R"(float $name(unsigned short bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
})";

constexpr StringLiteral kToHalf = R"(unsigned short $name($T value) {
  unsigned short bits;
  asm("cvt.rn.f16.f$bits %0, %1;" : "=h"(bits) : "$letter"(value));
  return bits;
})";

constexpr StringLiteral kFloatAtomic = R"($T $name($T *address, $T value) {
  $U *word = ($U *)address;
  $U seen = *(volatile $U *)word;
  for (;;) {
    $U expected = seen;
    $T old = $decode;
    seen = $exchange(word, expected, $update);
    if (seen == expected) return old;
  }
})";

//===----------------------------------------------------------------------===//
// The function
//===----------------------------------------------------------------------===//

/// nvcc takes a limit on registers or launch bounds, but not both.
std::string spellHints(KernelOp kernel) {
  int64_t threads = kernel.getCountHint("max_threads_per_block");
  int64_t blocks = kernel.getCountHint("min_blocks_per_multiprocessor");
  if (int64_t registers = kernel.getCountHint("max_registers"))
    return ("__maxnreg__(" + Twine(registers) + ") ").str();
  if (blocks != 0)
    return ("__launch_bounds__(" +
            Twine(threads != 0 ? threads : llvm::product_of(getLikelyBlock(kernel))) + ", " +
            Twine(blocks) + ") ")
        .str();
  return threads != 0 ? ("__launch_bounds__(" + Twine(threads) + ") ").str() : "";
}

void checkLimits(Translation &kernel) {
  int64_t bytes = 0;
  for (Type type : kernel.kernel.getArgumentTypes())
    bytes = isa<SpanType>(type)
                ? llvm::alignTo(bytes, sizeof(void *)) + sizeof(void *) + sizeof(int)
                : llvm::alignTo(bytes, alignmentOf(type)) + sizeOf(type);
  if (bytes > kMaxParameterBytes)
    kernel.refuse(kernel.kernel, "room for " + Twine(bytes) +
                                     " bytes of parameters; the limit is " +
                                     Twine(kMaxParameterBytes));
  if (int64_t shared = KernelFacts::of(kernel.kernel).sharedBytes;
      shared > abi::kCudaUsualSharedBytes)
    kernel.refuse(kernel.kernel, "room for " + Twine(shared) +
                                     " bytes of shared arrays; beyond 48 KiB, use dynamic_shared");
}

/// The fields of `abi::SystemBarrier` become parameters.
void addGroupParameters(Translation &kernel, ArrayRef<cuda::SystemBarrierOp> ops) {
  Variable *words = kernel.addObject("group_words"), *members = kernel.addObject("group_members"),
           *self = kernel.addObject("group_self");
  kernel.function.parameters.push_back({{"long long *", words}, {"int ", members}, {"int ", self}});
  for (cuda::SystemBarrierOp op : ops) {
    kernel.bindWords(op.getWords(), use(words));
    kernel.bind(op.getMembers(), use(members));
    kernel.bind(op.getSelf(), use(self));
  }
}

void begin(Translation &kernel, StringRef symbol) {
  checkLimits(kernel);
  kernel.function.head = "extern \"C\" __global__ void " + spellHints(kernel.kernel) + symbol.str();
  SmallVector<cuda::SystemBarrierOp> groups;
  kernel.kernel.walk([&](Operation *op) {
    if (auto group = dyn_cast<cuda::SystemBarrierOp>(op))
      groups.push_back(group);
    if (isa<cuda::GridBarrierOp>(op))
      kernel.bindWords(op->getResult(0),
                       text(kernel.file.define(
                           symbol.str() + "_barrier",
                           "// Blocks meet here, so all must be resident: launch cooperatively, "
                           "one launch at a time.\nstatic __device__ long long $name[1];")));
  });
  if (!groups.empty())
    addGroupParameters(kernel, groups);
}

Expression getDynamicShared(Translation &kernel, StringRef element) {
  return text(kernel.file.define(
      "dynamic_shared", ("extern __shared__ __align__(16) " + element + " $name[];").str()));
}

Expression readRegister(Translation &kernel, StringRef name) {
  return call(kernel.file.defineHelper(name, substitute(kSpecialRegister, {{"register", name}})),
              {});
}

Expression builtIn(StringRef variable, Axis axis) {
  return text((variable + "." + stringifyAxis(axis)).str(), Scalar::UInt);
}

Expression getThreadId(Axis axis) {
  return binary(binary(builtIn("blockIdx", axis), "*", builtIn("blockDim", axis)), "+",
                builtIn("threadIdx", axis));
}

//===----------------------------------------------------------------------===//
// Numbers
//===----------------------------------------------------------------------===//

Expression reinterpret(Expression value, Scalar type) {
  if (bitsOf(type) == 64)
    return type == Scalar::Double
               ? call("__longlong_as_double", {std::move(value)}, type)
               : convert(call("__double_as_longlong", {std::move(value)}, Scalar::Long), type);
  std::string function = ("__" + wordFor(value.type) + "_as_" + wordFor(type)).str();
  return call(function, {std::move(value)}, type);
}

/// nvcc fuses the operators, but never these functions.
Translated keepUnfused(Translation &kernel, Operation *op) {
  if (bitEnumContainsAll(cast<arith::ArithFastMathInterface>(op).getFastMathFlagsAttr().getValue(),
                         arith::FastMathFlags::contract))
    return std::nullopt;
  Scalar type = scalarOf(op->getResult(0).getType());
  return kernel.callOnOperands(
      op,
      ("__" + wordFor(type).take_front() + op->getName().stripDialect().drop_back() + "_rn").str());
}

bool isWide(Operation *op) { return op->getResult(0).getType().isInteger(64); }

Expression countBits(Translation &kernel, Operation *op) {
  std::string suffix = isWide(op) ? "ll" : "";
  Expression value = asUnsigned(kernel.valueOf(op->getOperand(0)));
  Scalar type = value.type;
  if (isa<math::CountTrailingZerosOp>(op))
    value = call("__brev" + suffix, {std::move(value)}, type);
  return convert(call((isa<math::CtPopOp>(op) ? "__popc" : "__clz") + suffix, {std::move(value)}),
                 withSign(type, true));
}

//===----------------------------------------------------------------------===//
// Atomics
//===----------------------------------------------------------------------===//

std::string nameAtomic(Operation *op, StringRef update) {
  bool isSystem = op->getAttrOfType<ScopeAttr>("scope").getValue() == Scope::System;
  return ("atomic" + update + (isSystem ? "_system" : "")).str();
}

Expression updateInLoop(Translation &kernel, AtomicOp op, StringRef update) {
  Scalar type = scalarOf(op.getType()), word = integerOf(bitsOf(type), false);
  StringRef kind = stringifyAtomicKind(op.getKind());
  const Spelling &spelling = kernel.language.spelling;
  std::string helper = kernel.file.defineHelper(
      ("atomic_" + kind + "_" + wordFor(type)).str(),
      substitute(kFloatAtomic,
                 {{"T", spelling[type]},
                  {"U", spelling[word]},
                  {"decode", print(reinterpret(text("expected", word), type), spelling)},
                  {"exchange", nameAtomic(op, "CAS")},
                  {"update", print(reinterpret(text(update.str(), type), word), spelling)}}));
  return call(helper,
              {kernel.pointerTo(kernel.placeOf(op.getAddress(), op.getType()), type),
               kernel.valueOf(op.getValue())},
              type);
}

/// Of 64-bit integers, only `min` and `max` take signed ones.
Scalar getWord(Translation &kernel, Operation *op) {
  return isWide(op) || op->getResult(0).getType().isF64() ? Scalar::ULong
                                                          : kernel.getAtomicWord(op);
}

Expression update(Translation &kernel, AtomicOp op) {
  StringRef kind = stringifyAtomicKind(op.getKind()).ltrim('u');
  bool isFloat = isa<FloatType>(op.getType()), compares = kind == "min" || kind == "max";
  if (isFloat && compares)
    return updateInLoop(kernel, op, "f" + kind.str() + "(old, value)");
  if (kind == "exchange")
    return kernel.callAtomic(op, nameAtomic(op, "Exch"), getWord(kernel, op));
  Scalar word = isFloat    ? scalarOf(op.getType())
                : compares ? kernel.getAtomicWord(op)
                           : getWord(kernel, op);
  if (kind != "sub" || (!isFloat && !isWide(op)))
    return kernel.callAtomic(op, nameAtomic(op, kind.take_front().upper() + kind.substr(1).str()),
                             word);
  Expression sum = kernel.callAtomic(op, nameAtomic(op, "Add"), word);
  sum.operands.back() = prefix("-", sum.operands.back());
  return sum;
}

Expression fence(Scope scope) {
  return call(scope <= Scope::Block  ? "__threadfence_block"
              : scope == Scope::Grid ? "__threadfence"
                                     : "__threadfence_system",
              {});
}

//===----------------------------------------------------------------------===//
// Other effects
//===----------------------------------------------------------------------===//

Expression syncBlock(cuda::SyncBlockOp op) {
  if (op.getId() == 0 && op.getAligned())
    return call("__syncthreads", {});
  return call("__barrier_sync", {literal(op.getId())});
}

/// Unlike `assert`, this stays under NDEBUG.
Expression failAssertion(Translation &kernel, TrapOp trap) {
  auto line = trap.getLoc()->findInstanceOf<FileLineColLoc>();
  StringRef message = trap.getMessage();
  message.consume_front("assertion failed: ");
  return call("__assert_fail",
              {stringLiteral(message), stringLiteral(line ? line.getFilename().getValue() : ""),
               literal(line ? line.getLine() : 0), stringLiteral(kernel.kernel.getSymName())});
}

Expression printFormatted(Translation &kernel, PrintOp op) {
  std::vector<Expression> arguments = {stringLiteral(op.getFormat())};
  for (Value value : op.getArguments()) {
    if (!isa<PointerType>(value.getType()))
      arguments.push_back(kernel.valueOf(value));
    else if (std::optional<std::string> string = getConstantString(value))
      arguments.push_back(stringLiteral(*string));
    else
      arguments.push_back(kernel.byteAddress(value));
  }
  return call("printf", std::move(arguments));
}

Translated translate(Translation &kernel, Operation *op) {
  auto callOnOperands = [&](StringRef function) {
    return kernel.callOnOperands(op, function.str());
  };
  return TypeSwitch<Operation *, Translated>(op)
      .Case([](ThreadIdOp id) { return asSigned(getThreadId(id.getAxis())); })
      .Case([](ThreadIdxOp id) { return asSigned(builtIn("threadIdx", id.getAxis())); })
      .Case([](BlockIdOp id) { return asSigned(builtIn("blockIdx", id.getAxis())); })
      .Case([](BlockDimOp id) { return asSigned(builtIn("blockDim", id.getAxis())); })
      .Case([](GridDimOp id) { return asSigned(builtIn("gridDim", id.getAxis())); })
      .Case([&](LaneIdOp) { return readRegister(kernel, "laneid"); })
      .Case([&](DynamicSharedOp) { return readRegister(kernel, "dynamic_smem_size"); })
      .Case(syncBlock)
      .Case([&](NamedBarrierOp) { return callOnOperands("__barrier_sync_count"); })
      .Case([&](cuda::SyncWarpOp) { return callOnOperands("__syncwarp"); })
      .Case([&](cuda::BallotOp) { return callOnOperands("__ballot_sync"); })
      .Case([&](cuda::ShuffleOp) { return callOnOperands("__shfl_sync"); })
      .Case([](FenceOp each) { return fence(each.getScope()); })
      .Case([&](AtomicOp each) { return update(kernel, each); })
      .Case([&](CompareExchangeOp) {
        return kernel.callAtomic(op, nameAtomic(op, "CAS"), getWord(kernel, op));
      })
      .Case([&](TrapOp each) { return failAssertion(kernel, each); })
      .Case([&](PrintOp each) { return printFormatted(kernel, each); })
      .Case<arith::AddFOp, arith::SubFOp, arith::MulFOp>(
          [&](auto) { return keepUnfused(kernel, op); })
      .Case([&](arith::MulSIExtendedOp) { return kernel.callOnOperands(op, "__mul64hi", true); })
      .Case([&](arith::MulUIExtendedOp) { return callOnOperands("__umul64hi"); })
      .Case<math::CtPopOp, math::CountLeadingZerosOp, math::CountTrailingZerosOp>(
          [&](auto) { return countBits(kernel, op); })
      .Default(std::nullopt);
}

} // namespace

const Language kCuda = {
    .name = "CUDA C",
    .spelling = {{"signed char", "unsigned char", "short", "unsigned short", "int", "unsigned",
                  "long long", "unsigned long long", "bool", "unsigned short", "float", "double"},
                 "LL"},
    .pointerQualifiers = {{"", "", "", ""}},
    .arrayQualifiers = {{"", "__shared__ ", "", "static __device__ const "}},
    .helperQualifiers = "static __device__ ",
    .floatSuffix = "f",
    .fromHalf = kFromHalf,
    .toHalf = kToHalf,
    .passesByAddress = false,
    .assumesStrictAliasing = false,
    .isReserved = isReservedInCuda,
    .isPredeclared = isPredeclaredInCuda,
    .begin = begin,
    .getDynamicShared = getDynamicShared,
    .reinterpret = reinterpret,
    .translate = translate,
};

} // namespace dcc::source
