// The methods that are marked as kernels, and what their attributes say.
#pragma once

#include "frontend/csharp/meaning/Program.h"

#include <variant>

namespace dcc::csharp {

struct Kernel {
  /// How a ring kernel's handler gets its messages.
  enum Style : uint8_t {
    NoRing,
    /// It takes them from a queue.
    Queues,
    /// It is called with each, after any `RingKernelContext`.
    PerMessage,
    /// It is called with each in a span of one, and a span of one for the reply.
    PerElement,
  };

  /// A number, or the names of an enum's members, as the dialect spells them.
  using Setting = std::variant<int32_t, std::string, std::vector<std::string>, std::monostate>;

  struct NativeCode {
    std::string backend, text;
    const Node *node;
  };

  /// With `::` between its parts.
  std::string name;
  Function *function;
  const Node *attribute;
  Style style = NoRing;
  /// The index of the parameter that takes each message, if the handler has no queue.
  size_t message = 0;
  /// What a handler with no queue sends; null if nothing.
  const Type *reply = nullptr;
  std::vector<int32_t> block = {};
  /// By the names of the C++ attributes.
  std::map<std::string, Setting> settings = {};
  std::vector<NativeCode> nativeCode = {};
  /// It breaks a fatal rule, and so has only source facts.
  bool isRefused = false;
};

/// Finds the kernels, and binds each with all that it calls.
std::vector<Kernel> bindKernels(Program &program);

/// Fills in the settings, the block and the native code.
void readAttributes(Program &program, Kernel &kernel);

/// As `Space::Class::Method`.
std::string qualifiedName(const Member *member);

/// `input`, `output` or `bidirectional`.
std::string directionOf(const Type *message);

/// Why the host cannot pass a parameter, if so. A `culprit` with no `reason` is a span in a span or
/// a struct.
std::optional<Type::Flaw> findDefect(Program &program, const Parameter &parameter);

} // namespace dcc::csharp
