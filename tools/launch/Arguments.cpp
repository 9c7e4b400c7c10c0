#include "tools/launch/Arguments.h"

#include "runtime/cpu/Host.h"
#include "tools/launch/Names.h"
#include "tools/launch/Values.h"

namespace dcc::launch {
namespace {

using runtime::Kernel;
using runtime::Parameter;

constexpr std::string_view kZeros = "zeros:";
constexpr std::string_view kLocal = "local:";

/// Makes the array for one parameter after another, within the machine's memory.
class ArrayLoader {
public:
  Result<Array> load(const Parameter &parameter, const std::string &value) {
    if (parameter.localElementBytes != 0) {
      if (!value.starts_with(kLocal))
        return badValue(parameter, {ErrorCode::Usage, "it takes local:COUNT, in elements"});
      return parseText(parameter, value.substr(kLocal.size()));
    }
    if (parameter.isSpan && value.starts_with(kZeros))
      return makeZeros(parameter, value);
    if (parameter.isSpan || value.ends_with(".npy") || !parameter.type.innermost().isScalar())
      return readFile(parameter, value);
    return parseText(parameter, value);
  }

private:
  static Error badValue(const Parameter &parameter, const Error &why) {
    return {ErrorCode::Usage, concat("bad value for '", parameter.name, "', which is ",
                                     describeType(parameter), ": ", why.cause)};
  }

  Result<Array> makeZeros(const Parameter &parameter, std::string_view value) {
    Result<npy::Shape> shape = parseSizes(value.substr(kZeros.size()));
    if (!shape.ok())
      return badValue(parameter, shape.error());
    return allocate(parameter, DCC_TRY(npy::Header::forElements(parameter.type, *shape)), "");
  }

  Result<Array> parseText(const Parameter &parameter, std::string_view value) {
    Array array =
        DCC_TRY(allocate(parameter, DCC_TRY(npy::Header::forElements(parameter.type, {})), ""));
    if (Status parsed = parseValue(value, parameter.type, array.buffer.bytes().data());
        !parsed.ok())
      return badValue(parameter, parsed.error());
    return array;
  }

  Result<Array> readFile(const Parameter &parameter, const std::string &path) {
    Result<cli::InputFile> file = cli::InputFile::open(path);
    if (!file.ok())
      return Error{file.error().code, file.error().cause,
                   concat("'", parameter.name, "' is ", describeType(parameter), ", so it takes ",
                          parameter.isSpan ? "a .npy file, zeros:N or @other" : "a .npy file")};
    Array array = DCC_TRY(allocate(parameter, DCC_TRY(npy::readHeader(*file)), path));
    DCC_TRY(npy::readItems(*file, array.header, array.conversion, array.buffer.bytes()));
    return array;
  }

  Result<Array> allocate(const Parameter &parameter, npy::Header header, const std::string &path) {
    Result<npy::Conversion> conversion = npy::Conversion::between(header.dtype, parameter.type);
    bool holdsReals = std::string_view("biuf").find(header.dtype.kind) != std::string_view::npos;
    if (!conversion.ok())
      return Error{ErrorCode::BadInput,
                   concat("'", parameter.name, "' is ", describeType(parameter), ", but '", path,
                          "' holds ", header.dtype.str()),
                   holdsReals && parameter.type.innermost().isScalar()
                       ? concat("save it with .astype('", parameter.type.innermost().str(), "')")
                       : conversion.error().cause};
    int64_t count = DCC_TRY(countElements(parameter, npy::countItems(header.shape),
                                          parameter.type.size / conversion->memoryItemBytes, path));
    DCC_TRY(claimMemory(parameter, count * parameter.type.size));
    Buffer buffer = DCC_TRY(Buffer::allocate(parameter.type, count, ordinal++));
    return Array{std::move(buffer), std::move(header), conversion.take(), path};
  }

  static Result<int64_t> countElements(const Parameter &parameter, int64_t items,
                                       int64_t itemsPerElement, const std::string &path) {
    if (parameter.isSpan && items / itemsPerElement > runtime::kMaxSpanLength)
      return Error{ErrorCode::LimitExceeded,
                   concat("'", parameter.name, "' is too long: the limit for a span is ",
                          runtime::kMaxSpanLength, " elements")};
    if (parameter.isSpan ? items % itemsPerElement != 0 : items != itemsPerElement)
      return Error{ErrorCode::BadInput,
                   concat("'", parameter.name, "' is ", describeType(parameter), ", but '", path,
                          "' holds ", items, " values, not ",
                          parameter.isSpan ? "a multiple of " : "", itemsPerElement)};
    return items / itemsPerElement;
  }

  /// Pages come on demand, so without this the system would end an oversized launch with SIGKILL.
  Status claimMemory(const Parameter &parameter, int64_t bytes) {
    int64_t installed = runtime::hostMemoryBytes();
    claimedBytes += bytes;
    if (claimedBytes > installed)
      return Error{ErrorCode::LimitExceeded,
                   concat("'", parameter.name, "' is too large: with it the arguments take ",
                          claimedBytes, " bytes, and this machine has ", installed)};
    return {};
  }

  int ordinal = 0;
  int64_t claimedBytes = 0;
};

/// The parameter whose value makes the array for parameter `index`, after any `@other`.
Result<size_t> followAliases(const Kernel &kernel, std::span<const std::string> values,
                             size_t index) {
  for (size_t hops = 0; values[index].starts_with('@'); ++hops) {
    const Parameter &from = kernel.parameters[index];
    index = DCC_TRY(findParameter(kernel, values[index].substr(1)));
    const Parameter &to = kernel.parameters[index];
    auto refuse = [&](const auto &...why) {
      return Error{ErrorCode::Usage, concat(from.name, "=@", to.name, ": ", why...)};
    };
    if (!from.isSpan || !to.isSpan)
      return refuse("only spans can share a buffer");
    if (from.type.innermost() != to.type.innermost())
      return refuse("'", from.name, "' is ", describeType(from), ", but '", to.name, "' is ",
                    describeType(to));
    if (hops == values.size())
      return refuse("the references form a cycle, so no span has any data");
  }
  return index;
}

} // namespace

Result<std::vector<Argument>> loadArguments(const Kernel &kernel,
                                            std::span<const std::string> assignments) {
  std::vector<std::string> values = DCC_TRY(matchAssignments(kernel, assignments));
  std::vector<std::shared_ptr<Array>> arrays(values.size());
  std::vector<Argument> arguments;
  ArrayLoader loader;
  for (size_t i = 0; i < values.size(); ++i) {
    const Parameter &parameter = kernel.parameters[i];
    size_t owner = DCC_TRY(followAliases(kernel, values, i));
    if (!arrays[owner])
      arrays[owner] =
          std::make_shared<Array>(DCC_TRY(loader.load(kernel.parameters[owner], values[owner])));
    arguments.push_back({&parameter, arrays[owner]});
    if (arguments.back().bytes().size() % parameter.type.size != 0)
      return Error{ErrorCode::BadInput,
                   concat(parameter.name, "=", values[i], ": the buffer is not a whole number of ",
                          parameter.type.str())};
  }
  return arguments;
}

std::vector<runtime::Argument> toRuntime(std::span<const Argument> arguments) {
  std::vector<runtime::Argument> memory;
  memory.reserve(arguments.size());
  for (const Argument &argument : arguments)
    memory.push_back({argument.bytes().data(), argument.count()});
  return memory;
}

Snapshot takeSnapshot(std::span<const Argument> arguments) {
  Snapshot snapshot(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i)
    if (arguments[i].isOutput())
      snapshot[i].assign(arguments[i].bytes().data(), arguments[i].bytes().size());
  return snapshot;
}

void restore(const Snapshot &snapshot, std::span<const Argument> arguments) {
  for (size_t i = 0; i < arguments.size(); ++i)
    std::ranges::copy(snapshot[i], arguments[i].bytes().begin());
}

} // namespace dcc::launch
