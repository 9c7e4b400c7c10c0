#include "tools/embed/CSharp.h"

#include "runtime/abi/ring_abi.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace dcc::embed {
namespace {

using llvm::StringRef;
using runtime::DataType;

/// Every keyword of C# is in lower case.
std::string escapeName(StringRef name) {
  return concat(name.size() > 1 && llvm::all_of(name, llvm::isLower) ? "@" : "", name.str());
}

std::string quote(StringRef text) {
  std::string result = "\"";
  for (char c : text)
    if (llvm::isASCII(c) && (!llvm::isPrint(c) || c == '"' || c == '\\'))
      result += "\\u" + llvm::utohexstr(c, /*LowerCase=*/true, /*Width=*/4);
    else
      result += c;
  return result + "\"";
}

class Launcher {
public:
  Launcher(const Export &entry, bool fromCSharp) : entry(entry), kernel(entry.kernel) {
    for (const runtime::Parameter &parameter : kernel.parameters)
      names.push_back(escapeName(claimName(toIdentifier(parameter.name), taken)));
    for (const runtime::Parameter &parameter : kernel.parameters)
      types.push_back(spell(parameter.type, fromCSharp));
  }

  std::vector<std::string> write(const std::string &name, std::string_view library) {
    lines = {concat("[DllImport(", quote(library), ", EntryPoint = ", quote(entry.symbol), ")]"),
             concat("private static extern int ", entry.symbol, "(out nint kernel);"), ""};
    handle = claimName("kernel", taken);
    if (kernel.ring)
      writeRing(name);
    else
      writeLaunch(name);
    lines.emplace_back("}");
    return lines;
  }

private:
  std::string spell(const DataType &type, bool fromCSharp) {
    constexpr const char *kScalars[][4] = {{"bool"},
                                           {"sbyte", "short", "int", "long"},
                                           {"byte", "ushort", "uint", "ulong"},
                                           {"", "global::System.Half", "float", "double"}};
    if (type.isScalar())
      return kScalars[static_cast<int>(type.kind)][llvm::Log2_64(type.size)];
    std::string name;
    if (fromCSharp && !StringRef(type.name).contains('<')) {
      auto spellPart = [](StringRef part) { return escapeName(part); };
      name = "global::" + llvm::join(llvm::map_range(llvm::split(type.name, "::"), spellPart), ".");
    } else {
      name = generics.emplace_back(claimName(concat("T", generics.size()), taken));
    }
    checks.push_back(concat("    ", kNative, "CheckSize<", name, ">(", type.size, ");"));
    return name;
  }

  void open(const std::string &result, const std::string &name,
            const std::vector<std::string> &parameters) {
    auto constrain = [](const std::string &type) {
      return concat(" where ", type, " : unmanaged");
    };
    lines.push_back(concat("public static ", result, " ", name,
                           generics.empty() ? "" : "<" + join(generics, ", ") + ">", "(",
                           join(parameters, ", "), ")", join(generics, "", constrain)));
    lines.emplace_back("{");
    lines.insert(lines.end(), checks.begin(), checks.end());
    lines.push_back(concat("    ", kNative, "Check(", entry.symbol, "(out nint ", handle, "));"));
  }

  void writeLaunch(const std::string &name) {
    std::string grid = claimName("grid", taken), device = claimName("device", taken);
    std::vector<std::string> parameters{"global::DotCompute.Grid " + grid}, pins, arguments;
    for (auto [parameter, type, own] : llvm::zip(kernel.parameters, types, names)) {
      if (!parameter.isSpan) {
        parameters.push_back(concat(type, " ", own));
        arguments.push_back(concat("new(&", own, ", 1, sizeof(", type, "))"));
        continue;
      }
      std::string address = claimName(concat("address", pins.size()), taken);
      parameters.push_back(concat("global::System.", parameter.readOnly ? "ReadOnly" : "", "Span<",
                                  type, "> ", own));
      pins.push_back(concat("    fixed (", type, "* ", address, " = ", own, ")"));
      arguments.push_back(concat("new(", address, ", ", own, ".Length, sizeof(", type, "))"));
    }
    parameters.push_back(concat("global::DotCompute.Device ", device, " = null"));
    open("void", name, parameters);
    lines.insert(lines.end(), pins.begin(), pins.end());
    lines.push_back(concat(pins.empty() ? "    " : "        ", kNative, "Launch(", device, ", ",
                           handle, ", ", grid, ", [", join(arguments, ", "), "]);"));
  }

  void writeRing(const std::string &name) {
    const runtime::RingTraits &ring = *kernel.ring;
    std::string backend = claimName("backend", taken);
    std::vector<std::string> parameters, arguments{handle, quote(kernel.name), backend};
    for (auto [index, parameter, type, own] : llvm::enumerate(kernel.parameters, types, names)) {
      if (ring.isQueue(index) || index >= kernel.parameters.size() - abi::kRingStepParameters)
        continue;
      std::string memory =
          concat("global::System.", parameter.readOnly ? "ReadOnly" : "", "Memory<", type, ">");
      parameters.push_back(concat(parameter.isSpan ? memory : type, " ", own));
      arguments.push_back(concat(kNative, "Pin<", type, ">(", quote(parameter.name), ", ",
                                 parameter.isSpan ? own : concat("new[] { ", own, " }"), ")"));
    }
    parameters.push_back(concat("string ", backend, " = null"));
    open(concat("global::DotCompute.Ring<", types[ring.incoming], ", ",
                ring.outgoing ? types[*ring.outgoing] : "global::System.ValueTuple", ">"),
         name, parameters);
    lines.push_back(concat("    return new(", join(arguments, ", "), ");"));
  }

  static constexpr const char *kNative = "global::DotCompute.Native.";

  const Export &entry;
  const runtime::Kernel &kernel;
  std::set<std::string> taken;
  std::vector<std::string> names, types, generics, checks, lines;
  std::string handle;
};

} // namespace

std::string writeCSharp(std::span<const Export> exports, std::string_view library,
                        bool fromCSharp) {
  std::string text =
      "// <auto-generated>Written by dcc. It needs DotCompute.Runtime.cs.</auto-generated>\n"
      "#nullable disable\n"
      "using System.Runtime.InteropServices;\n\n"
      "namespace DotCompute;\n";
  for (const Export &entry : exports) {
    std::string indent, name = "Launch", closing;
    text += '\n';
    for (const std::string &part : entry.path) {
      text += concat(indent, "internal static unsafe partial class ", escapeName(name), "\n",
                     indent, "{\n");
      closing.insert(0, indent + "}\n");
      indent += "    ";
      // A member cannot have the name of its class.
      name = part == name ? concat(part, "_") : part;
    }
    for (const std::string &line : Launcher(entry, fromCSharp).write(escapeName(name), library))
      text += concat(line.empty() ? "" : indent, line, "\n");
    text += closing;
  }
  return text;
}

} // namespace dcc::embed
