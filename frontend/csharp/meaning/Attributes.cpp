// Reads the attributes of a kernel.
#include "frontend/csharp/meaning/Binder.h"
#include "frontend/csharp/meaning/Kernels.h"
#include "llvm/ADT/StringExtras.h"

namespace dcc::csharp {
namespace {

constexpr int64_t kMostMessages = 1 << 26;

/// A property, or an attribute with one argument.
struct Rule {
  enum Form : uint8_t { Count, Choice, Flags, Switch, Text };

  StringRef name;
  Form form;
  StringRef setting;
  /// For a count, the largest.
  int64_t most = INT32_MAX;
  /// For an enum: its name, and then `Member=spelling`. With no spelling, a member says nothing.
  StringRef choices = {};
};

constexpr StringRef kBackends =
    "KernelBackends CPU=cpu CUDA=cuda Metal=metal OpenCL=opencl Vulkan=vulkan";

constexpr Rule kProperties[] = {
    {"Backends", Rule::Flags, "backends", 0, kBackends},
    {"BarrierScope", Rule::Choice, "barrier_scope", 0,
     "BarrierScope ThreadBlock=block Threadgroup=block Grid=grid Warp=warp Tile=tile System=system "
     "Named=named"},
    {"BarrierCapacity", Rule::Count, "barrier_capacity"},
    {"MemoryConsistency", Rule::Choice, "consistency", 0,
     "MemoryConsistencyModel Relaxed=relaxed ReleaseAcquire=release_acquire Sequential=sequential"},
    {"EnableCausalOrdering", Rule::Switch, "causal"},
    {"Optimizations", Rule::Flags, "optimize", 0,
     "OptimizationHints AggressiveInlining=aggressive_inlining LoopUnrolling=loop_unrolling "
     "Vectorize=vectorize"},
    {"MemoryPattern", Rule::Choice, "memory_access", 0,
     "MemoryAccessPattern Sequential=sequential Strided=strided Random=random Coalesced=coalesced "
     "Tiled=tiled"},
    {"CoalescedAccess", Rule::Switch, "coalesced_access"},
    {"MaxRegisters", Rule::Count, "max_registers", 255},
    {"SharedMemoryBytes", Rule::Count, "shared_memory_bytes"},
    {"SharedMemorySize", Rule::Count, "shared_memory_bytes"},
};

constexpr Rule kRingProperties[] = {
    {"KernelId", Rule::Text, "ring_kernel"},
    {"Domain", Rule::Choice, "ring_domain", 0,
     "RingKernelDomain General=general GraphAnalytics=graph_analytics "
     "SpatialSimulation=spatial_simulation ActorModel=actor_model"},
    {"Mode", Rule::Choice, "ring_mode", 0,
     "RingKernelMode Persistent=persistent EventDriven=event_driven"},
    // The library's three modes differ only in how many messages one step takes, in order.
    {"ProcessingMode", Rule::Choice, "ring_processing", 0,
     "RingProcessingMode Sequential=sequential Parallel=parallel Hybrid=hybrid "
     "Continuous=sequential Batch=sequential Adaptive=sequential"},
    {"MessagingStrategy", Rule::Choice, "ring_strategy", 0,
     "MessagePassingStrategy SharedMemory=shared_memory AtomicQueue=atomic_queue P2P=p2p "
     "NCCL=nccl"},
    {"Capacity", Rule::Count, "queue_capacity", kMostMessages},
    {"InputQueueSize", Rule::Count, "queue_capacity", kMostMessages},
    {"OutputQueueSize", Rule::Count, "queue_capacity", kMostMessages},
    {"MessageQueueSize", Rule::Count, "queue_capacity", kMostMessages},
    {"MaxMessagesPerIteration", Rule::Count, "batch_size", kMostMessages},
};

constexpr Rule kAttributes[] = {
    {"CudaMaxThreadsPerBlock", Rule::Count, "max_threads_per_block", kMostThreads},
    {"CudaMinBlocksPerMultiprocessor", Rule::Count, "min_blocks_per_multiprocessor"},
    {"MetalThreadExecutionWidth", Rule::Count, "thread_execution_width", kMostThreads},
    {"MetalMaxTotalThreadsPerThreadgroup", Rule::Count, "max_total_threads_per_threadgroup",
     kMostThreads},
};

/// The name of the setting, for an enum's member; empty if there is none.
std::string spell(const Rule &rule, StringRef member) {
  for (StringRef choice : llvm::drop_begin(llvm::split(rule.choices, ' ')))
    if (choice.split('=').first.equals_insensitive(member))
      return choice.split('=').second.str();
  return "";
}

class AttributeReader {
public:
  AttributeReader(Program &program, Kernel &kernel) : program(program), kernel(kernel) {}

  void run() {
    const Node *method = kernel.function->node;
    for (const Node *argument : argumentsOf(kernel.attribute))
      readProperty(argument);
    for (const Rule &rule : kAttributes)
      for (const Node *attribute : findAttributes(method, rule.name))
        for (const Node *argument : argumentsOf(attribute))
          read(rule, argument->parts().back());
    for (const Node *attribute : findAttributes(method, "NativeCode"))
      readNativeCode(attribute);

    std::map<std::string, Kernel::Setting> &settings = kernel.settings;
    if (settings.erase("causal") && settings["consistency"] != Kernel::Setting("sequential"))
      settings["consistency"] = "release_acquire";
    if (kernel.style != Kernel::NoRing) {
      // A ring kernel has no blocks, and any use of one is an error of its own.
      kernel.block.clear();
      settings.erase("barrier_scope");
      settings.erase("barrier_capacity");
    }
    if (auto scope = settings.find("barrier_scope");
        scope != settings.end() &&
        (scope->second == Kernel::Setting("tile") || scope->second == Kernel::Setting("named"))) {
      // With an automatic capacity, the threads that meet are the block's.
      if (auto count = settings.find("barrier_capacity"); count == settings.end())
        scope->second = Kernel::Setting("block");
      else if (std::get<int32_t>(count->second) > kMostThreads)
        error(kernel.attribute,
              "a Tile or Named barrier needs a BarrierCapacity of 1 to 1024 threads");
    }
  }

private:
  /// The items of an array or a collection; or else the value itself.
  static Node::List itemsOf(const Node *value) {
    const Node *list =
        value->is("collection_expression") ? value : value->find("initializer_expression");
    return list ? elementsOf(list) : Node::List{value};
  }

  void error(const Node *node, const Twine &text) { program.error(nullptr, node, text); }

  const Expr *evaluate(const Node *value, const Type *type = nullptr) {
    return Binder(program, kernel.function->context).bindConstant(value, type);
  }

  int32_t readCount(StringRef name, const Node *value, int64_t least, int64_t most) {
    const Expr *count = evaluate(value, program.get(Type::Int));
    if (count->kind == Expr::Literal &&
        (count->value.integer < least || count->value.integer > most))
      error(value, quote(name) + " takes a value from " + Twine(least) + " to " + Twine(most) +
                       ", but this is " + Twine(count->value.integer));
    return static_cast<int32_t>(std::clamp(count->value.integer, least, most));
  }

  /// By their names, since the user's copy of an enum may number them in its own way.
  std::vector<std::string> readMembers(const Rule &rule, const Node *value) {
    const Expr *given = evaluate(value);
    StringRef wanted = rule.choices.split(' ').first;
    bool isBackend = rule.choices == kBackends && StringRef(given->type->name).contains("Backend");
    if (given->type->kind != Type::Enum || (!wanted.starts_with(given->type->name) && !isBackend)) {
      if (given->kind == Expr::Literal)
        error(value, quote(rule.name) + " takes a " + wanted);
      return {};
    }
    bool isSet = !given->type->declaration->findAttributes("Flags").empty();
    std::vector<std::string> names;
    for (const Member *member : given->type->declaration->members) {
      int64_t bits = Binder(program, kernel.function->context)
                         .useConstant(member, given->type, value)
                         ->value.integer;
      if (std::string name = spell(rule, member->name);
          !name.empty() &&
          (bits == given->value.integer || (isSet && (bits & given->value.integer))))
        names.push_back(name);
      // What a copy of the enum calls all may lack the newer backends.
      if (isBackend && bits == given->value.integer &&
          StringRef(member->name).equals_insensitive("All"))
        return {"cpu", "cuda", "metal", "opencl", "vulkan"};
    }
    if (names.empty() && (rule.form == Rule::Choice || isBackend))
      error(value, "dcc has no such " + wanted);
    return names;
  }

  void read(const Rule &rule, const Node *value) {
    std::string setting = rule.setting.str();
    if (rule.form == Rule::Count) {
      int32_t count = readCount(rule.name, value, 0, rule.most);
      if (count > 0)
        if (auto [entry, isNew] = kernel.settings.try_emplace(setting, count); !isNew)
          entry->second = std::max(count, std::get<int32_t>(entry->second));
    } else if (rule.form == Rule::Switch) {
      if (evaluate(value, program.get(Type::Bool))->value.integer)
        kernel.settings[setting] = std::monostate();
    } else if (rule.form == Rule::Text) {
      if (std::string text = evaluate(value, program.get(Type::String))->value.text; !text.empty())
        kernel.settings[setting] = text;
    } else {
      std::vector<std::string> names;
      for (const Node *item : itemsOf(value))
        llvm::append_range(names, readMembers(rule, item));
      if (!names.empty())
        kernel.settings[setting] = rule.form == Rule::Flags ? Kernel::Setting(names) : names[0];
    }
  }

  void readBlock(const Node *value) {
    int64_t threads = 1;
    Node::List items = value->is("null_literal") ? Node::List() : itemsOf(value);
    if (items.size() > 3)
      return error(value, "a block has at most three dimensions");
    for (const Node *item : items)
      threads *= kernel.block.emplace_back(readCount("BlockDimensions", item, 1, kMostThreads));
    if (threads > kMostThreads)
      error(value, "a block has at most " + Twine(kMostThreads) + " threads, but this one has " +
                       Twine(threads));
    if (!items.empty())
      kernel.block.resize(3, 1);
  }

  void readProperty(const Node *argument) {
    StringRef name = argument->name();
    const Node *value = argument->parts().back();
    bool isRing = kernel.style != Kernel::NoRing;
    if (name.empty() && isRing)
      name = "KernelId";
    if (name == "BlockDimensions")
      return readBlock(value);
    for (llvm::ArrayRef<Rule> rules :
         {llvm::ArrayRef(kProperties), {kRingProperties, isRing ? std::size(kRingProperties) : 0}})
      for (const Rule &rule : rules)
        if (rule.name == name)
          return read(rule, value);
    // The library's attribute also has those that change nothing.
    std::vector<std::string> known = program.listNames(
        program.getLibraryType(isRing ? "RingKernelAttribute" : "KernelAttribute"));
    if (name.empty())
      program.messages.warn(argument->position(),
                            "this argument names no property, and is ignored");
    else if (!llvm::is_contained(known, name))
      program.messages.warn(argument->position(), "unknown property " + quote(name) +
                                                      " is ignored" + suggest(name, known));
  }

  void readNativeCode(const Node *attribute) {
    Node::List arguments = argumentsOf(attribute);
    if (arguments.size() != 2)
      return error(attribute, "[NativeCode] takes a backend and a string");
    const Node *text = arguments[1]->parts().back();
    Rule rule{"NativeCode", Rule::Choice, "", 0, kBackends};
    for (const std::string &backend : readMembers(rule, arguments[0]->parts().back()))
      kernel.nativeCode.push_back(
          {backend, evaluate(text, program.get(Type::String))->value.text, text});
  }

  Program &program;
  Kernel &kernel;
};

} // namespace

void readAttributes(Program &program, Kernel &kernel) { AttributeReader(program, kernel).run(); }

} // namespace dcc::csharp
