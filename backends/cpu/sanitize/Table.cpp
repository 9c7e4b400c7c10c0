#include "backends/cpu/sanitize/Table.h"
#include "passes/analysis/Address.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace dcc::sanitize {

using abi::Memory;

static abi::Root makeRoot(Memory memory, uint32_t parameter = 0, uint32_t bytes = 0) {
  return {.memory = memory, .name = 0, .parameter = parameter, .bytes = bytes, .isOwned = true};
}

Table::Table(KernelOp kernel) {
  addRoot(makeRoot(Memory::Null), "");
  for (BlockArgument parameter : kernel.getArguments()) {
    unsigned index = parameter.getArgNumber();
    if (parameter.getType().isIntOrFloat())
      continue;
    Memory memory = isa<SpanType>(parameter.getType()) ? Memory::Span : Memory::Value;
    numbers[parameter] = addRoot(makeRoot(memory, index), kernel.getParameterName(index));
  }
  uint32_t dynamic = 0;
  kernel.walk([&](Operation *op) {
    uint32_t number =
        TypeSwitch<Operation *, uint32_t>(op)
            .Case<DataOp, AddressOp>([&](auto) { return numbers.lookup(op->getOperand(0)); })
            .Case([&](TableOp) { return addRoot(makeRoot(Memory::Constant), ""); })
            .Case([&](LocalOp local) {
              return addRoot(makeRoot(Memory::Local), local.getVariable().value_or(""));
            })
            .Case([&](SharedOp shared) {
              return addRoot(makeRoot(Memory::Shared, 0, shared.getSize()),
                             shared.getVariable().value_or(""));
            })
            .Case([&](DynamicSharedOp) {
              auto name = op->getAttrOfType<StringAttr>(kVariableAttr);
              if (dynamic == 0)
                dynamic = addRoot(makeRoot(Memory::DynamicShared), name ? name.getValue() : "");
              return dynamic;
            })
            .Default([](Operation *) { return 0; });
    if (number != 0)
      numbers[op->getResult(0)] = number;
  });
}

uint32_t Table::addRoot(abi::Root root, StringRef name) {
  root.name = addText(name);
  roots.push_back(root);
  return roots.size() - 1;
}

SmallVector<uint32_t, 2> Table::getSharedRoots(Value address) const {
  SmallVector<uint32_t, 2> result;
  if (hasKnownRoots(address))
    for (Value root : getRoots(address))
      result.push_back(getRootNumber(root));
  else
    llvm::append_range(result, llvm::seq<uint32_t>(roots.size()));
  llvm::erase_if(result, [&](uint32_t number) {
    return !llvm::is_contained({Memory::Span, Memory::Shared, Memory::DynamicShared},
                               roots[number].memory);
  });
  llvm::sort(result);
  result.erase(llvm::unique(result), result.end());
  return result;
}

uint32_t Table::addSite(abi::Site site, Location location) {
  site.location = addLocation(location, abi::kNone);
  sites.push_back(site);
  return sites.size() - 1;
}

uint32_t Table::addLocation(Location location, uint32_t caller) {
  if (auto call = dyn_cast<CallSiteLoc>(location))
    return addLocation(call.getCallee(), addLocation(call.getCaller(), caller));
  auto line = location->findInstanceOf<FileLineColLoc>();
  if (!line)
    return caller;
  locations.push_back({addText(line.getFilename()), line.getLine(), line.getColumn(), caller});
  return locations.size() - 1;
}

uint32_t Table::addText(StringRef string) {
  auto [known, isNew] = textOffsets.try_emplace(string, text.size());
  if (isNew)
    text += string.str() + '\0';
  return known->second;
}

template <class T>
static std::string bytesOf(ArrayRef<T> items) {
  return {reinterpret_cast<const char *>(items.data()), items.size() * sizeof(T)};
}

std::string Table::encode() {
  header.roots = roots.size();
  header.sites = sites.size();
  header.locations = locations.size();
  return bytesOf<abi::Table>(header) + bytesOf<abi::Root>(roots) + bytesOf<abi::Site>(sites) +
         bytesOf<abi::Location>(locations) + text;
}

} // namespace dcc::sanitize
