// What the Vulkan backend's code and a host agree on. This header needs only the standard library.
//
// A Vulkan image is a SPIR-V module with one compute entry point, and then its tables. Its
// `features` are members of Vulkan's feature and property structs, and its entry's values are
// `VulkanLayout::toValues`.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dcc::abi {

inline constexpr char kVulkanTarget[] = "spirv1.3-unknown-vulkan1.3-compute";
inline constexpr int64_t kVulkanVersion = 1;

/// The least `maxPushConstantsSize` of any device.
inline constexpr int64_t kPushConstantBytes = 128;

/// The IDs of the specialisation constants, each a 32-bit integer.
enum VulkanConstant : uint32_t {
  /// The block along x; the next two are y and z.
  kBlockConstant = 0,
  /// The length of dynamic shared memory in cells; at least 1.
  kSharedCellsConstant = 3,
  /// Plus a binding: the cells between the start of that binding and its span. 0 by default.
  kFirstCellConstant = 4,
};

/// The storage buffer of a span, or of a struct, array or vector that is passed by value.
struct VulkanBuffer {
  int64_t parameter = 0;
  /// The kernel sees an array of cells of this size, so the buffer is padded to a multiple of it.
  /// 0 if the kernel never touches the buffer.
  int64_t cellBytes = 0;
  bool written = false;
};

/// One member of the argument block.
struct VulkanField {
  enum class Kind {
    /// Scalar parameter `index`. One of under four bytes is in the low bits of a word.
    Value,
    /// The elements in the span of parameter `index`.
    Size,
    /// The threads that run along axis `index`. Those beyond return at once.
    Threads,
    /// The blocks of the whole launch along axis `index`.
    Grid,
    /// The block at which this dispatch starts along axis `index`; 0 unless a launch is split.
    FirstBlock,
    /// The bytes of dynamic shared memory.
    SharedBytes,
    /// Stands for the address of the span of parameter `index`, which the kernel compares with
    /// another's. Two places differ as the spans' addresses do, or else by more than their sizes.
    Place,
  };
  Kind kind = Kind::Value;
  int64_t index = 0;
  int64_t offset = 0;
  int64_t bytes = 4;
};

/// How a host launches one kernel. Everything is in descriptor set 0.
struct VulkanLayout {
  using Values = std::map<std::string, int64_t, std::less<>>;

  /// By binding, which is in parameter order.
  std::vector<VulkanBuffer> buffers;
  /// By offset.
  std::vector<VulkanField> fields;
  /// The block of a host that does not specialise it.
  std::array<int64_t, 3> block = {1, 1, 1};
  int64_t staticSharedBytes = 0;
  /// The size of a cell of dynamic shared memory; 0 if the kernel never touches it.
  int64_t sharedCellBytes = 0;
  /// If not 0, the last of `buffers` is for no parameter, and holds the image's last bytes.
  int64_t tableBytes = 0;
  /// The messages that the kernel can fault with, by their codes.
  std::map<int64_t, std::string> faults;

  int64_t argumentBytes() const {
    return fields.empty() ? 0 : fields.back().offset + fields.back().bytes;
  }

  /// The argument block is a storage buffer if it is too large for push constants.
  std::optional<int64_t> argumentBinding() const {
    if (argumentBytes() <= kPushConstantBytes)
      return std::nullopt;
    return buffers.size();
  }

  /// A word that the host zeroes, and in which a thread that faults leaves a code.
  std::optional<int64_t> statusBinding() const {
    if (faults.empty())
      return std::nullopt;
    return buffers.size() + (argumentBinding() ? 1 : 0);
  }

  Values toValues() const {
    Values values = {{"version", kVulkanVersion}};
    VulkanLayout(*this).visit([&](const std::string &name, auto &member) {
      values[name] = static_cast<int64_t>(member);
    });
    for (const auto &[code, message] : faults)
      values[std::string(kFaultPrefix) + message] = code;
    return values;
  }

  /// Nothing if `values` are incomplete, or of another version.
  static std::optional<VulkanLayout> fromValues(const Values &values) {
    VulkanLayout layout;
    bool complete = values.contains("version") && values.at("version") == kVulkanVersion;
    while (values.contains(nameOf("buffer", layout.buffers.size(), "parameter")))
      layout.buffers.emplace_back();
    while (values.contains(nameOf("field", layout.fields.size(), "kind")))
      layout.fields.emplace_back();
    layout.visit([&]<class T>(const std::string &name, T &member) {
      auto found = values.find(name);
      complete =
          complete && found != values.end() && found->second >= 0 && found->second <= INT32_MAX;
      if (complete)
        member = static_cast<T>(found->second);
    });
    for (const auto &[name, code] : values)
      if (name.starts_with(kFaultPrefix))
        layout.faults[code] = name.substr(kFaultPrefix.size());
    return complete ? std::optional(layout) : std::nullopt;
  }

private:
  static constexpr std::string_view kFaultPrefix = "fault: ";

  static std::string nameOf(const std::string &list, size_t index, const char *member) {
    return list + std::to_string(index) + "." + member;
  }

  void visit(const auto &use) {
    for (size_t i = 0; i < buffers.size(); ++i) {
      use(nameOf("buffer", i, "parameter"), buffers[i].parameter);
      use(nameOf("buffer", i, "cell_bytes"), buffers[i].cellBytes);
      use(nameOf("buffer", i, "written"), buffers[i].written);
    }
    for (size_t i = 0; i < fields.size(); ++i) {
      use(nameOf("field", i, "kind"), fields[i].kind);
      use(nameOf("field", i, "index"), fields[i].index);
      use(nameOf("field", i, "offset"), fields[i].offset);
      use(nameOf("field", i, "bytes"), fields[i].bytes);
    }
    for (size_t axis = 0; axis < block.size(); ++axis)
      use(nameOf("axis", axis, "block"), block[axis]);
    use("static_shared_bytes", staticSharedBytes);
    use("shared_cell_bytes", sharedCellBytes);
    use("table_bytes", tableBytes);
  }
};

} // namespace dcc::abi
