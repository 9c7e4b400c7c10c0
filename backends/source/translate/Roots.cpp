// Parameters, arrays and tables: the objects that addresses point into.
#include "backends/source/translate/Translation.h"

using namespace mlir;

namespace dcc::source {

void Translation::declareParameters() {
  std::string global = language.pointerQualifiers[Space::Global];
  for (BlockArgument argument : kernel.getArguments()) {
    StringRef name = kernel.getParameterName(argument.getArgNumber());
    Type type = kernel.getParameterDataType(argument.getArgNumber());
    Type element = type.isIntOrFloat() ? type : asStruct(type);
    auto span = dyn_cast<SpanType>(argument.getType());
    Variable *variable = addObject(name, element.isIntOrFloat() ? scalarOf(type) : Scalar::Int);
    std::vector<Parameter> &group = function.parameters.emplace_back();
    if (!span && (element.isIntOrFloat() || !language.passesByAddress)) {
      group.push_back({file.spell(element) + " ", variable});
      values[argument] = use(variable);
      roots[argument] = {Space::Private, addressOf(use(variable)), element};
      continue;
    }
    bool isWritten = span && !span.getReadOnly();
    std::string pointee =
        global + (isWritten ? "" : "const ") +
        (offsetsSpans && isWritten && type.isIntOrFloat() ? file.spellAliasing(scalarOf(type))
                                                          : file.spell(element));
    group.push_back({pointee + " *", variable});
    roots[argument] = {Space::Global, use(variable), element};
    if (!span)
      continue;
    if (offsetsSpans) {
      group.push_back({file.spellStored(Scalar::Long) + " ", addObject(name.str() + "_offset")});
      Expression bytes = castTo(global + "char", use(variable));
      emit(Statement::assign(use(variable),
                             castTo(pointee, binary(bytes, "+", use(group.back().variable)))));
    }
    group.push_back({"int ", addObject(name.str() + "_size")});
    values[argument] = use(group.back().variable);
  }
}

/// Lists the ops that access memory at offsets from `pointer`.
static void findAccesses(Value pointer, SmallVectorImpl<Operation *> &accesses) {
  for (Operation *user : pointer.getUsers()) {
    if (auto offset = dyn_cast<OffsetOp>(user))
      findAccesses(offset, accesses);
    else if (getAccessedAddress(user))
      accesses.push_back(user);
  }
}

/// With the sign that its use suggests.
static Type getAccessedType(Operation *access) {
  if (auto store = dyn_cast<StoreOp>(access))
    return store.getValue().getType();
  Type type = access->getResult(0).getType();
  if (!type.isInteger(1) && llvm::any_of(access->getUsers(), takesUnsigned))
    return IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth(), IntegerType::Unsigned);
  return type;
}

/// The dialect's arrays are bytes. This finds the type that their accesses fit best: the one that
/// all have, or a struct of the parameters, or else an integer as wide as the widest.
Type Translation::chooseElement(Value root, int64_t size) {
  SmallVector<Operation *> accesses;
  findAccesses(root, accesses);
  SmallVector<Type> types = llvm::map_to_vector(accesses, getAccessedType);
  if (types.empty())
    return IntegerType::get(root.getContext(), 8);
  Type widest = *llvm::max_element(types, [](Type a, Type b) {
    return std::pair(sizeOf(a), a.isUnsignedInteger()) <
           std::pair(sizeOf(b), b.isUnsignedInteger());
  });
  auto signless = [](Type type) { return withSign(scalarOf(type), true); };
  if (llvm::all_of(types, [&](Type type) { return signless(type) == signless(widest); }))
    return widest;
  for (StructType record : file.getStructs()) {
    auto fits = [&](Operation *access) {
      return findPath(record, AddressForm::of(getAccessedAddress(access)),
                      sizeOf(getAccessedType(access)))
          .has_value();
    };
    if (size != 0 && size % record.getSize() == 0 && llvm::all_of(accesses, fits))
      return record;
  }
  return IntegerType::get(root.getContext(), 8 * sizeOf(widest));
}

void Translation::declareArray(Operation *op, Space space, int64_t size, StringRef name) {
  Value root = op->getResult(0);
  Type type = chooseElement(root, size);
  int64_t count = std::max<int64_t>(1, llvm::divideCeilSigned(size, sizeOf(type)));
  StringRef fallback = space == Space::Shared ? "shared" : "array";
  Variable *array = addObject(toAscii(name.empty() ? fallback : name));
  emit({.kind = Statement::Kind::Declare,
        .target = element(use(array), literal(count)),
        .type = language.arrayQualifiers[space] + file.spell(type) + " "});
  roots[root] = {space, use(array), type};
}

/// Nothing if one of them has no literal.
static std::optional<std::vector<std::string>> readNumbers(ArrayRef<int8_t> bytes, Scalar type,
                                                           const Spelling &spelling) {
  std::vector<std::string> numbers;
  for (size_t size = bitsOf(type) / 8; !bytes.empty() || numbers.empty();) {
    ArrayRef<int8_t> own = bytes.take_front(size);
    bytes = bytes.drop_front(own.size());
    uint64_t bits = 0;
    for (int8_t byte : llvm::reverse(own))
      bits = bits << 8 | static_cast<uint8_t>(byte);
    std::optional<Expression> number = toLiteral(APInt(bitsOf(type), bits), type);
    if (!number)
      return std::nullopt;
    numbers.push_back(print(*number, spelling));
  }
  return numbers;
}

Translation::Root Translation::defineTable(TableOp table) {
  Type type = chooseElement(table, 0);
  Type bits = IntegerType::get(type.getContext(), 8 * sizeOf(type), IntegerType::Unsigned);
  if (type.isInteger(1) || !readNumbers(table.getBytes(), scalarOf(type), language.spelling))
    type = bits;
  std::vector<std::string> numbers =
      *readNumbers(table.getBytes(), scalarOf(type), language.spelling);
  longestTable = std::max(longestTable, numbers.size());
  StringRef wish = names.of(table);
  std::string name = file.define(wish.empty() ? "table" : wish,
                                 language.arrayQualifiers[Space::Constant] + file.spell(type) +
                                     " $name[" + std::to_string(numbers.size()) + "] = {\n    " +
                                     fillLines(numbers, 4) + "};");
  return {Space::Constant, text(name), type};
}

std::optional<std::string> getConstantString(Value pointer) {
  AddressForm address = AddressForm::of(pointer);
  auto table = address.base.getDefiningOp<TableOp>();
  if (!table || !address.terms.empty())
    return std::nullopt;
  std::string bytes(table.getBytes().begin(), table.getBytes().end());
  return StringRef(bytes).substr(address.bytes).split('\0').first.str();
}

void Translation::bindWords(Value pointer, Expression array) {
  roots[pointer] = {Space::Global, std::move(array), IntegerType::get(pointer.getContext(), 64)};
}

Translation::Root Translation::findRoot(Value pointer) {
  Operation *op = pointer.getDefiningOp();
  if (isa_and_present<DataOp, AddressOp>(op))
    return roots.at(op->getOperand(0));
  if (auto known = roots.find(pointer); known != roots.end())
    return known->second;
  if (auto table = dyn_cast_if_present<TableOp>(op))
    return roots[pointer] = defineTable(table);
  // What is left is the null pointer, through which an access is undefined.
  return {Space::Global, castTo(language.pointerQualifiers[Space::Global] + "char", literal(0)),
          IntegerType::get(pointer.getContext(), 8)};
}

} // namespace dcc::source
