#include "backends/source/languages/Languages.h"
#include "backends/source/languages/ReservedNames.h"
#include "backends/source/translate/Translation.h"
#include "dialects/dotcompute/Format.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "passes/analysis/Walk.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace dcc::source {
namespace {

using Translated = std::optional<Expression>;

constexpr StringLiteral kBothMemories = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";

// mem_fence orders accesses within a work-group only. NVIDIA's OpenCL has no wider fence but PTX's.
constexpr StringLiteral kDeviceFence = R"(void $name(void) {
#if defined(__NV_CL_C_VERSION)
  __asm__ volatile("membar.gl;" ::: "memory");
#elif __OPENCL_C_VERSION__ == 200 || \
    (defined(__opencl_c_atomic_scope_device) && defined(__opencl_c_atomic_order_seq_cst))
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst,
                         memory_scope_device);
#else
  mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
})";

constexpr StringLiteral kFloatAtomic = R"($T $name(volatile $space$T *address, $T value) {
  volatile $space$U *word = (volatile $space$U *)address;
  $U seen = *word;
  for (;;) {
    $U expected = seen;
    $T old = as_$T(expected);
    seen = $exchange(word, expected, as_$U($update));
    if (seen == expected) return old;
  }
})";

// These two need no cl_khr_fp16.
constexpr StringLiteral kFromHalf =
    "float $name(ushort bits) { return vload_half(0, (const __private half *)&bits); }";
constexpr StringLiteral kToHalf = R"(ushort $name($T value) {
  ushort bits;
  vstore_half_rte(value, 0, (__private half *)&bits);
  return bits;
})";

//===----------------------------------------------------------------------===//
// The function
//===----------------------------------------------------------------------===//

bool isStrict(arith::MulFOp product) {
  return !bitEnumContainsAll(product.getFastmath(), arith::FastMathFlags::contract);
}

void begin(Translation &kernel, StringRef symbol) {
  kernel.function.head = ("__kernel void " + symbol).str();
  if (anyOp<arith::MulFOp>(kernel.kernel, isStrict))
    kernel.file.addDirective("#pragma OPENCL FP_CONTRACT OFF");
}

/// The kernel's `dynamic_shared` op comes before any trap, so these parameters come first.
Expression getDynamicShared(Translation &kernel, StringRef element) {
  Variable *memory = kernel.addObject("dynamic_shared");
  kernel.added["shared_bytes"] = kernel.addObject("shared_bytes");
  kernel.function.parameters.push_back(
      {{("__local " + element + " *").str(), memory}, {"int ", kernel.added["shared_bytes"]}});
  return use(memory);
}

Expression recordFault(Translation &kernel, TrapOp trap) {
  Variable *&fault = kernel.added["fault"];
  if (!fault) {
    fault = kernel.addObject("fault");
    kernel.function.parameters.push_back({{"__global int *", fault}});
  }
  int64_t number = llvm::find(kernel.faults, trap.getMessage()) - kernel.faults.begin() + 1;
  if (number > std::ssize(kernel.faults))
    kernel.faults.push_back(trap.getMessage().str());
  Expression record = call("atomic_cmpxchg", {use(fault), literal(0), literal(number)});
  record.remark = trap.getMessage();
  return record;
}

Expression index(StringRef function, Axis axis) {
  return convert(call(function.str(), {literal(static_cast<int>(axis))}, Scalar::ULong),
                 Scalar::Int);
}

//===----------------------------------------------------------------------===//
// Numbers
//===----------------------------------------------------------------------===//

Expression reinterpret(Expression value, Scalar type) {
  return call("as_" + wordFor(type).str(), {std::move(value)}, type);
}

/// OpenCL 1.2 has no `ctz`.
Expression countTrailingZeros(Translation &kernel, Operation *op) {
  StringRef type = wordFor(withSign(scalarOf(op->getResult(0).getType()), false));
  std::string helper = kernel.file.defineHelper(
      "trailing_zeros_" + type.str(),
      substitute("$T $name($T x) { return popcount(~x & (x - 1)); }", {{"T", type}}));
  return kernel.callOnOperands(op, helper);
}

//===----------------------------------------------------------------------===//
// Atomics
//===----------------------------------------------------------------------===//

std::string nameAtomic(Translation &kernel, StringRef update, Scalar type) {
  if (bitsOf(type) == 32)
    return "atomic_" + update.str();
  bool isBase = llvm::is_contained<StringRef>({"add", "sub", "xchg", "cmpxchg"}, update);
  kernel.file.addDirective(substitute("#pragma OPENCL EXTENSION cl_khr_int64_$set_atomics : enable",
                                      {{"set", isBase ? "base" : "extended"}}));
  return "atom_" + update.str();
}

Expression callAtomic(Translation &kernel, Operation *op, StringRef update) {
  Scalar word = kernel.getAtomicWord(op);
  return kernel.callAtomic(op, nameAtomic(kernel, update, word), word);
}

Expression updateFloat(Translation &kernel, AtomicOp op) {
  Place place = kernel.placeOf(op.getAddress(), op.getType());
  Scalar type = scalarOf(op.getType()), word = integerOf(bitsOf(type), false);
  StringRef kind = stringifyAtomicKind(op.getKind());
  std::string update = kind == "add"   ? "old + value"
                       : kind == "sub" ? "old - value"
                                       : "f" + kind.str() + "(old, value)";
  StringRef space = place.space == Space::Shared ? "__local " : "__global ";
  std::string helper = kernel.file.defineHelper(
      ("atomic_" + kind + space.drop_front().trim() + "_" + wordFor(type)).str(),
      substitute(kFloatAtomic, {{"T", wordFor(type)},
                                {"U", wordFor(word)},
                                {"space", space},
                                {"exchange", nameAtomic(kernel, "cmpxchg", word)},
                                {"update", update}}));
  return call(helper, {kernel.pointerTo(place, type), kernel.valueOf(op.getValue())}, type);
}

Expression update(Translation &kernel, AtomicOp op) {
  if (op.getKind() == AtomicKind::Exchange)
    return callAtomic(kernel, op, "xchg");
  if (isa<FloatType>(op.getType()))
    return updateFloat(kernel, op);
  return callAtomic(kernel, op, stringifyAtomicKind(op.getKind()).ltrim('u'));
}

Expression fence(Translation &kernel, FenceOp op) {
  if (op.getScope() <= Scope::Block)
    return call("mem_fence", {text(kBothMemories.str())});
  return call(kernel.file.defineHelper("device_fence", kDeviceFence.str()), {});
}

//===----------------------------------------------------------------------===//
// printf
//===----------------------------------------------------------------------===//

/// OpenCL's `printf` takes only literals for `%s`, has no `*`, and its `long` has 64 bits.
Expression printFormatted(Translation &kernel, PrintOp op) {
  std::vector<Expression> arguments(1);
  std::string format;
  const char *copied = op.getFormat().begin();
  for (auto [conversion, value] :
       llvm::zip(llvm::cantFail(parseFormat(op.getFormat())), op.getArguments())) {
    if (conversion.stars != 0)
      return kernel.refuse(op, "'*' in a format, as in '" + conversion.text + "'");
    format.append(copied, conversion.length.begin()).append(conversion.length.substr(1));
    copied = conversion.length.end();
    if (conversion.kind != 's')
      arguments.push_back(kernel.valueOf(value));
    else if (std::optional<std::string> string = getConstantString(value))
      arguments.push_back(stringLiteral(*string));
    else
      return kernel.refuse(op, "way to print a string that is not a constant");
  }
  arguments.front() = stringLiteral(format.append(copied, op.getFormat().end()));
  return call("printf", std::move(arguments));
}

Translated translate(Translation &kernel, Operation *op) {
  return TypeSwitch<Operation *, Translated>(op)
      .Case([](ThreadIdOp id) { return index("get_global_id", id.getAxis()); })
      .Case([](ThreadIdxOp id) { return index("get_local_id", id.getAxis()); })
      .Case([](BlockIdOp id) { return index("get_group_id", id.getAxis()); })
      .Case([](BlockDimOp id) { return index("get_local_size", id.getAxis()); })
      .Case([](GridDimOp id) { return index("get_num_groups", id.getAxis()); })
      .Case([&](DynamicSharedOp) { return use(kernel.added["shared_bytes"]); })
      .Case([&](BarrierOp barrier) {
        return barrier.getScope() == Scope::Block
                   ? Translated(call("barrier", {text(kBothMemories.str())}))
                   : std::nullopt;
      })
      .Case([&](FenceOp each) { return fence(kernel, each); })
      .Case([&](AtomicOp each) { return update(kernel, each); })
      .Case([&](CompareExchangeOp) { return callAtomic(kernel, op, "cmpxchg"); })
      .Case([&](TrapOp each) { return recordFault(kernel, each); })
      .Case([&](PrintOp each) { return printFormatted(kernel, each); })
      .Case([&](arith::MulSIExtendedOp) { return kernel.callOnOperands(op, "mul_hi", true); })
      .Case([&](arith::MulUIExtendedOp) { return kernel.callOnOperands(op, "mul_hi"); })
      .Case([&](math::CtPopOp) { return kernel.callOnOperands(op, "popcount"); })
      .Case([&](math::CountLeadingZerosOp) { return kernel.callOnOperands(op, "clz"); })
      .Case([&](math::CountTrailingZerosOp) { return countTrailingZeros(kernel, op); })
      .Default(std::nullopt);
}

} // namespace

const Language kOpenCl = {
    .name = "OpenCL C",
    .spelling = {{"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "bool",
                  "ushort", "float", "double"},
                 "L"},
    .pointerQualifiers = {{"", "__local ", "__global ", "__constant "}},
    .arrayQualifiers = {{"", "__local ", "", "__constant "}},
    .helperQualifiers = "static ",
    .floatSuffix = "",
    .fromHalf = kFromHalf,
    .toHalf = kToHalf,
    .passesByAddress = true,
    .assumesStrictAliasing = true,
    .isReserved = isReservedInOpenCl,
    .isPredeclared = isPredeclaredInOpenCl,
    .begin = begin,
    .getDynamicShared = getDynamicShared,
    .reinterpret = reinterpret,
    .translate = translate,
};

} // namespace dcc::source
