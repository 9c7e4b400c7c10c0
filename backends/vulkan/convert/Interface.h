// What a kernel asks of its host, and how a spirv.module records that.
#pragma once

#include "backends/vulkan/Target.h"
#include "dialects/dotcompute/Ops.h"
#include "runtime/abi/vulkan_abi.h"

namespace dcc::vulkan {

/// The bytes of a kernel's last parameter, if `dc-spirv-bind-tables` added that.
inline constexpr llvm::StringLiteral kTablesAttr = "dotcompute.tables";

/// The accesses to one root, after `dc-spirv-split-into-cells`.
struct RootUse {
  /// Null if there are none.
  mlir::Type cell;
  /// An atomic load counts, since it becomes an update that changes nothing.
  bool written = false;

  static RootUse of(mlir::Value root);
  [[nodiscard]] int64_t cellBytes() const { return cell ? sizeOf(cell) : 0; }
};

/// The trap's message, and where it is in the source.
std::string describeFault(TrapOp trap);

struct Interface {
  abi::VulkanLayout layout;
  /// The name in the code of each of `layout.fields`.
  std::vector<std::string> fieldNames;
  /// The symbols of the argument block and of dynamic shared memory, if the module has them.
  std::string argumentsSymbol, dynamicSharedSymbol;
  /// What a device must have.
  std::vector<std::string> features;
  /// Null if the kernel has no `kTablesAttr`.
  mlir::DenseI8ArrayAttr tables;
  /// The kernel's, or null.
  mlir::DictionaryAttr hints;

  /// The size of dynamic shared memory, unless the host specialises it.
  [[nodiscard]] int64_t getDynamicSharedBytes() const;

  /// The layout and the fields' names. `kernel` has been through `dc-spirv-widen-scalars`.
  static Interface plan(KernelOp kernel, const TargetTraits &target);

  void writeTo(mlir::Operation *spirvModule) const;
  static std::optional<Interface> readFrom(mlir::Operation *spirvModule);
};

} // namespace dcc::vulkan
