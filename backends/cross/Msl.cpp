#include "backends/cross/Translate.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

#include <spirv_cross/spirv_msl.hpp>

using namespace mlir;
using namespace spirv_cross;

namespace dcc::cross {
namespace {

constexpr StringLiteral kTarget = "metal";
constexpr int64_t kMaxBuffers = 31;
constexpr char kMaxThreads[] = "max_total_threads_per_threadgroup";
constexpr char kExecutionWidth[] = "thread_execution_width";

/// Metal's compiler takes liberties with floats unless it is told not to.
constexpr StringLiteral kPreamble = "// Metal Shading Language 3.2, written by dcc.\n\n"
                                    "#pragma METAL fp math_mode(safe)\n\n";

/// SPIRV-Cross, with what MSL 3.2 adds: fences, coherent buffers, and control over fusing.
class Translator final : public CompilerMSL {
public:
  /// `prefix` keeps the file-scope names apart from those of other kernels.
  Translator(ParsedIR &parsed, const vulkan::Shader &shader, const Entry &entry, StringRef prefix)
      : CompilerMSL(std::move(parsed)), entry(entry) {
    msl_options.set_msl_version(3);
    msl_options.force_native_arrays = true;
    msl_options.enable_decoration_binding = true;
    bind(kPushConstDescSet, kPushConstBinding, entry.arguments);
    if (std::optional<int64_t> binding = shader.layout.statusBinding())
      bind(0, *binding, entry.status);
    nameFileScope(prefix);
    // SPIRV-Cross would write such a product as fma(a, b, 0), which loses the sign of a zero.
    for (auto &[id, meta] : ir.meta) {
      mayFuse = mayFuse && !meta.decoration.decoration_flags.get(spv::DecorationNoContraction);
      meta.decoration.decoration_flags.clear(spv::DecorationNoContraction);
    }
    if (llvm::any_of(shader.layout.buffers, [](auto &buffer) { return buffer.written; }))
      keepOrderAmongSpans();
  }

  static bool isReserved(const std::string &name) {
    static const llvm::Regex types(
        "^(packed_)?(bool|u?char|u?short|u?int|u?long|half|float|bfloat)"
        "([2-4](x[2-4])?)?$|^(u?int[0-9]+_t|size_t|metal|simd)$|^(gl_|spv)");
    return get_reserved_keyword_set().contains(name) || get_illegal_func_names().contains(name) ||
           types.match(name);
  }

  std::string translate() {
    std::string text = compile();
    // SPIRV-Cross can only say `volatile`, which does not reach other threadgroups.
    for (StringRef qualifiers : {"volatile device ", "volatile const device "})
      for (size_t at = 0; fences && (at = text.find(qualifiers, at)) != std::string::npos;)
        text.insert(at += StringRef("volatile ").size(), "coherent(device) ");
    return text;
  }

  bool mayFuse = true;

private:
  void bind(uint32_t set, uint32_t binding, std::optional<int64_t> index) {
    MSLResourceBinding resource;
    resource.stage = spv::ExecutionModelGLCompute;
    resource.desc_set = set;
    resource.binding = binding;
    resource.msl_buffer = index.value_or(0);
    add_msl_resource_binding(resource);
  }

  /// Metal takes two buffers to be apart, but leaves volatile accesses in their order.
  void keepOrderAmongSpans() {
    ir.for_each_typed_id<SPIRVariable>([&](uint32_t id, SPIRVariable &) {
      if (has_decoration(id, spv::DecorationAliased))
        set_decoration(id, spv::DecorationVolatile);
    });
  }

  void nameFileScope(StringRef prefix) {
    for (uint32_t id = 0; id < ir.ids.size(); ++id) {
      auto *type = maybe_get<SPIRType>(id);
      auto *constant = maybe_get<SPIRConstant>(id);
      StringRef kind = "undefined";
      if (type && type->basetype == SPIRType::Struct && type->self == id)
        kind = "Buffer";
      else if (constant && !constant->subconstants.empty())
        kind = "table";
      else if (maybe_get<SPIRFunction>(id))
        kind = "function";
      else if (!maybe_get<SPIRUndef>(id))
        continue;
      std::string name = get_name(id).empty() ? kind.str() : toIdentifier(get_name(id));
      set_name(id, toIdentifier((prefix + "_" + name + "_" + Twine(id)).str()));
    }
  }

  /// SPIRV-Cross would also rename a kernel that is called as some function of GLSL is.
  void replace_illegal_names() override {
    CompilerMSL::replace_illegal_names();
    get_entry_point().name = entry.name;
    set_name(ir.default_entry_point, entry.name);
  }

  /// SPIRV-Cross would make a fence a barrier, which every thread would then have to reach.
  void emit_instruction(const Instruction &instruction) override {
    if (instruction.op != spv::OpMemoryBarrier)
      return CompilerMSL::emit_instruction(instruction);
    bool isWide = evaluate_constant_u32(stream(instruction)[0]) == spv::ScopeDevice;
    fences = fences || isWide;
    flush_all_active_variables();
    statement("atomic_thread_fence(mem_flags::mem_device | mem_flags::mem_threadgroup, "
              "memory_order_seq_cst, ",
              isWide ? "thread_scope_device" : "thread_scope_threadgroup", ");");
  }

  void emit_function_prototype(SPIRFunction &function, const Bitset &flags) override {
    auto limit = entry.properties.find(kMaxThreads);
    if (function.self == ir.default_entry_point && limit != entry.properties.end())
      statement("[[", kMaxThreads, "(", limit->second, ")]]");
    CompilerMSL::emit_function_prototype(function, flags);
  }

  const Entry &entry;
  /// Whether the kernel orders its accesses for other threadgroups.
  bool fences = false;
};

/// A kernel that tests each thread against the size of the launch runs in any block.
LogicalResult fitBlock(const vulkan::Shader &shader, Entry &entry, int64_t limit) {
  bool takesAnyBlock = llvm::any_of(shader.layout.fields, [](const abi::VulkanField &field) {
    return field.kind == abi::VulkanField::Kind::Threads;
  });
  while (takesAnyBlock && llvm::product_of(entry.block) > limit)
    *llvm::max_element(entry.block) /= 2;
  if (llvm::product_of(entry.block) <= limit)
    return success();
  InFlightDiagnostic error = emitError(shader.location);
  error << "kernel '" << shader.name << "' has blocks of " << llvm::product_of(entry.block)
        << " threads, but its dc::" << kMaxThreads << " tells " << kTarget << " to allow " << limit;
  error.attachNote() << "declare a smaller dc::block_size";
  return error;
}

/// Metal has no push constants, so the arguments always follow the parameters' buffers.
FailureOr<Entry> planEntry(const vulkan::Shader &shader) {
  Entry entry = Entry::of(shader);
  auto buffers = static_cast<int64_t>(shader.layout.buffers.size());
  if (!shader.layout.fields.empty())
    entry.arguments = buffers++;
  if (entry.status)
    entry.status = buffers++;
  for (const char *name : {kMaxThreads, kExecutionWidth})
    if (auto value = shader.hints ? shader.hints.getAs<IntegerAttr>(name) : nullptr)
      entry.properties[name] = std::max<int64_t>(value.getValue().getSExtValue(), 1);
  if (failed(checkLimit(shader, kTarget, "buffers", buffers, kMaxBuffers)) ||
      failed(checkSharedMemory(shader, kTarget)))
    return failure();
  auto limit = entry.properties.find(kMaxThreads);
  if (limit != entry.properties.end() && failed(fitBlock(shader, entry, limit->second)))
    return failure();
  return entry;
}

/// Joins the translations of kernels into one file.
class File {
public:
  std::string claimName(StringRef kernel) {
    std::string name = toIdentifier(kernel) + (kernel.ends_with("_") ? "_" : "");
    if (Translator::isReserved(name))
      name = "dc_" + name;
    std::string unique = name;
    for (int copy = 2; !names.insert(unique).second; ++copy)
      unique = toIdentifier(name + "_" + std::to_string(copy));
    return unique;
  }

  /// Leaves out the includes and helpers that an earlier kernel has brought.
  void add(StringRef heading, StringRef code) {
    text += heading;
    while (!code.empty()) {
      size_t end = code.find("\n\n");
      while (end != StringRef::npos && code.substr(end + 2).starts_with(" "))
        end = code.find("\n\n", end + 2);
      if (StringRef declaration = code.take_front(end); declarations.insert(declaration).second)
        text += (declaration + "\n\n").str();
      code = code.substr(end).ltrim('\n');
    }
  }

  std::string text = kPreamble.str();

private:
  llvm::StringSet<> names;
  llvm::StringSet<> declarations;
};

std::string writeHeading(const vulkan::Shader &shader, const Entry &entry, bool mayFuse) {
  std::string heading = describeLaunch(shader, entry);
  if (auto width = entry.properties.find(kExecutionWidth); width != entry.properties.end())
    heading +=
        "// It is tuned for a " + width->first + " of " + std::to_string(width->second) + ".\n";
  return heading + "#pragma METAL fp contract(" + (mayFuse ? "fast" : "off") + ")\n\n";
}

} // namespace

FailureOr<Source> emitMsl(ArrayRef<vulkan::Shader> shaders) {
  File file;
  std::vector<Entry> entries;
  for (const vulkan::Shader &shader : shaders) {
    FailureOr<Entry> entry = planEntry(shader);
    if (failed(entry))
      return failure();
    entry->name = file.claimName(shader.name);
    bool mayFuse = false;
    FailureOr<std::string> code = translateSafely(shader, kTarget, [&](ParsedIR &parsed) {
      avoidReservedWords(parsed);
      Translator translator(parsed, shader, *entry, entry->name);
      mayFuse = translator.mayFuse;
      return translator.translate();
    });
    if (failed(code))
      return failure();
    file.add(writeHeading(shader, *entry, mayFuse), *code);
    entries.push_back(std::move(*entry));
  }
  return Source{std::move(file.text), std::move(entries)};
}

} // namespace dcc::cross
