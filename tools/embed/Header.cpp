#include "tools/embed/Header.h"

#include "runtime/abi/ring_abi.h"
#include "tools/embed/Types.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace dcc::embed {
namespace {

using runtime::Kernel;

/// A parameter of a launcher.
struct Operand {
  const runtime::Parameter &parameter;
  std::string name;
  /// Of the value, or of the span's elements, with any `const`.
  std::string type;
  /// The name of a span's length, in C.
  std::string count;

  std::string valueInHost() const { return concat("dc_in_host(&", name, ", sizeof ", name, ")"); }
};

/// A string literal, whatever the text.
std::string quote(std::string_view text) {
  std::string literal = "\"";
  for (unsigned char c : text)
    literal += llvm::isAlnum(c) || c == '_' || c == ':' ? std::string(1, c)
                                                        : concat("\\", c / 64, c / 8 % 8, c % 8);
  return literal + "\"";
}

/// Every function is static, so that two libraries can have kernels of one name.
class KernelWriter {
public:
  KernelWriter(const Export &exported, TypeWriter &types) : exported(exported) {
    const Kernel &kernel = exported.kernel;
    size_t count = kernel.parameters.size() - (kernel.ring ? abi::kRingStepParameters : 0);
    std::set<std::string> taken = {"dc_on",    "dc_over",   "dc_all",
                                   "dc_found", "dc_result", "dc_options"};
    std::vector<std::string> typeNames;
    for (const runtime::Parameter &parameter : std::span(kernel.parameters).first(count)) {
      typeNames.push_back(
          types.nameOf(parameter.type, concat(exported.flatName, "_", parameter.name)));
      taken.insert(typeNames.back());
    }
    for (size_t i = 0; i < count; ++i) {
      const runtime::Parameter &parameter = kernel.parameters[i];
      if (kernel.ring && kernel.ring->isQueue(i))
        (i == kernel.ring->incoming ? incoming : outgoing) = typeNames[i];
      else
        operands.push_back(
            {parameter, claimName(toIdentifier(parameter.name), taken),
             concat(parameter.isSpan && parameter.readOnly ? "const " : "", typeNames[i]), ""});
    }
    for (Operand &operand : operands)
      operand.count = claimName(operand.name + "_count", taken);
  }

  std::string forC() const {
    std::string text =
        concat("DC_C_LINKAGE dc_status ", exported.symbol, "(const dc_kernel **);\n\n",
               "static inline dc_status dc_get_", exported.flatName,
               "(const dc_kernel **dc_found) {\n  return ", exported.symbol, "(dc_found);\n}\n\n");
    return exported.kernel.ring ? text : text + writeEnqueue() + writeLaunch();
  }

  std::string forCpp() const {
    std::string scope = "dc::launch";
    for (const std::string &name : std::span(exported.path).first(exported.path.size() - 1))
      scope += "::" + name;
    return concat("namespace ", scope, " {\n",
                  exported.kernel.ring ? writeRing() : writeCppLaunch(), "}\n\n");
  }

private:
  /// Each text, after a comma.
  std::string list(const auto &toText) const {
    return join(operands, "",
                [&](const Operand &operand) { return concat(",\n    ", toText(operand)); });
  }

  std::string writeEnqueue() const {
    auto declare = [](const Operand &operand) {
      return concat(operand.parameter.isSpan ? "dc_memory" : operand.type, " ", operand.name);
    };
    auto pass = [](const Operand &operand) {
      return operand.parameter.isSpan ? operand.name : operand.valueInHost();
    };
    return concat(
        "static inline dc_status dc_enqueue_", exported.flatName,
        "(\n    dc_stream *dc_on, dc_grid dc_over", list(declare), ") {\n",
        operands.empty()
            ? "  const dc_memory *dc_all = NULL;\n"
            : concat("  const dc_memory dc_all[] = {", join(operands, ", ", pass), "};\n"),
        "  const dc_kernel *dc_found = NULL;\n  dc_status dc_result = ", exported.symbol,
        "(&dc_found);\n  return dc_result ? dc_result : dc_launch(dc_on, dc_found, &dc_over, "
        "dc_all, ",
        operands.size(), ");\n}\n\n");
  }

  std::string writeLaunch() const {
    auto declare = [](const Operand &operand) {
      return operand.parameter.isSpan
                 ? concat(operand.type, " *", operand.name, ", size_t ", operand.count)
                 : concat(operand.type, " ", operand.name);
    };
    auto pass = [](const Operand &operand) {
      return operand.parameter.isSpan ? concat("dc_in_host(", operand.name, ", dc_bytes_of(",
                                               operand.count, ", sizeof *", operand.name, "))")
                                      : operand.name;
    };
    return concat("static inline dc_status dc_launch_", exported.flatName,
                  "(\n    dc_device *dc_on, dc_grid dc_over", list(declare),
                  ") {\n  return dc_enqueue_", exported.flatName,
                  "(\n    dc_device_stream(dc_on), dc_over", list(pass), ");\n}\n\n");
  }

  /// A struct's name is qualified, since a kernel of the same name would hide it.
  static std::string qualify(const std::string &type) {
    if (type.starts_with("const "))
      return "const " + qualify(type.substr(type.find(' ') + 1));
    return type == "float" || type == "double" || type == "bool" || type == "void" ? type
                                                                                   : "::" + type;
  }

  static std::string declareInCpp(const Operand &operand) {
    return operand.parameter.isSpan
               ? concat("::dc::view<", qualify(operand.type), "> ", operand.name)
               : concat(qualify(operand.type), " ", operand.name);
  }

  std::string writeCppLaunch() const {
    auto pass = [](const Operand &operand) {
      return operand.parameter.isSpan ? operand.name + ".get()" : operand.name;
    };
    return concat("static inline void ", exported.path.back(),
                  "(\n    const ::dc::stream &dc_on, const ::dc::grid &dc_over", list(declareInCpp),
                  ") {\n  ::dc::detail::require(::dc_enqueue_", exported.flatName,
                  "(\n    dc_on.get_stream(), *dc_over.get()", list(pass), "));\n}\n");
  }

  std::string writeRing() const {
    auto declare = [](const Operand &operand) { return declareInCpp(operand) + ", "; };
    auto pass = [](const Operand &operand) {
      return concat(operand.parameter.isSpan ? "::dc::span_argument(" : "::dc::value_argument(",
                    quote(operand.parameter.name), ", ", operand.name, ")");
    };
    return concat("#if __cplusplus >= 202002L\nstatic inline ::dc::ring<", qualify(incoming), ", ",
                  qualify(outgoing), "> ", exported.path.back(), "(\n    ",
                  join(operands, "", declare),
                  "const ::dc_ring_options &dc_options = {}) {\n"
                  "  return {::dc::compiled_module(::dc::detail::fetch<const ::dc_kernel *>(::",
                  exported.symbol, ")),\n          ", quote(exported.kernel.name), ", {",
                  join(operands, ", ", pass), "}, dc_options};\n}\n#endif\n");
  }

  const Export &exported;
  std::vector<Operand> operands;
  /// Of a ring kernel's messages.
  std::string incoming, outgoing = "void";
};

} // namespace

std::string writeHeader(std::span<const Export> exports) {
  TypeWriter types;
  std::string c, cpp;
  for (const Export &exported : exports) {
    KernelWriter writer(exported, types);
    c += writer.forC();
    cpp += writer.forCpp();
  }
  bool hasRings =
      std::ranges::any_of(exports, [](const Export &each) { return each.kernel.ring.has_value(); });
  std::string guard = "DC_HEADER_" + exports.front().symbol;
  return concat("/* Generated by dcc. Link with its object and with -ldcc-runtime. */\n#ifndef ",
                guard, "\n#define ", guard, "\n\n#include <dotcompute/types.h>\n",
                hasRings ? "#include <dotcompute/ring.h>\n"
                           "#if defined(__cplusplus) && __cplusplus >= 202002L\n"
                           "#include <dotcompute/ring.hpp>\n#endif\n"
                         : "",
                "\n/* NOLINT", "BEGIN */\n", types.definitions(), c, "#ifdef DC_HAS_CPP_API\n", cpp,
                "#endif\n/* NOLINT", "END */\n\n#endif\n");
}

} // namespace dcc::embed
