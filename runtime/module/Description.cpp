#include "runtime/module/Description.h"

#include "runtime/abi/ring_abi.h"

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>
#include <span>
#include <stdexcept>

namespace dcc::runtime {
namespace {

using Json = nlohmann::json;
using Kind = DataType::Kind;

constexpr int kMaxTypeDepth = 1024;
constexpr std::pair<Kind, int> kScalars[] = {
    {Kind::Bool, 1},     {Kind::Signed, 1},   {Kind::Signed, 2},   {Kind::Signed, 4},
    {Kind::Signed, 8},   {Kind::Unsigned, 1}, {Kind::Unsigned, 2}, {Kind::Unsigned, 4},
    {Kind::Unsigned, 8}, {Kind::Float, 2},    {Kind::Float, 4},    {Kind::Float, 8}};

constexpr std::array<std::string_view, 4> kScopes = {"warp", "block", "grid", "system"};
constexpr std::array<std::string_view, 2> kModes = {"persistent", "event_driven"};
constexpr std::array<std::string_view, 3> kProcessings = {"sequential", "parallel", "hybrid"};
constexpr std::array<std::string_view, 4> kStrategies = {"shared_memory", "atomic_queue", "p2p",
                                                         "nccl"};

Json writeType(const DataType &type) {
  if (type.isScalar())
    return type.str();
  if (type.isSequence())
    return {{"kind", type.kind == Kind::Vector ? "vector" : "array"},
            {"count", type.count()},
            {"element", writeType(type.element())}};
  Json fields = Json::array();
  for (const Field &field : type.fields)
    fields.push_back(
        {{"name", field.name}, {"offset", field.offset}, {"type", writeType(field.type)}});
  return {{"kind", "struct"},
          {"name", type.name},
          {"size", type.size},
          {"alignment", type.alignment},
          {"fields", fields}};
}

Json writeRing(const RingTraits &ring) {
  Json json = {{"id", ring.id},
               {"domain", ring.domain},
               {"mode", kModes[static_cast<size_t>(ring.mode)]},
               {"processing", kProcessings[static_cast<size_t>(ring.processing)]},
               {"strategy", kStrategies[static_cast<size_t>(ring.strategy)]},
               {"capacity", ring.capacity},
               {"batch", ring.batch},
               {"incoming", ring.incoming},
               {"frame_bytes", ring.frameBytes},
               {"tries_enqueue", ring.triesEnqueue}};
  if (ring.outgoing)
    json["outgoing"] = *ring.outgoing;
  return json;
}

Json writeKernel(const Kernel &kernel) {
  Json parameters = Json::array();
  for (const Parameter &parameter : kernel.parameters) {
    parameters.push_back({{"name", parameter.name},
                          {"type", writeType(parameter.type)},
                          {"span", parameter.isSpan},
                          {"read_only", parameter.readOnly}});
    if (parameter.localElementBytes != 0)
      parameters.back()["local_element_bytes"] = parameter.localElementBytes;
  }
  Json json = {{"name", kernel.name},
               {"parameters", parameters},
               {"reads_axis", kernel.readsAxis},
               {"observes_block", kernel.observesBlock},
               {"static_shared_bytes", kernel.staticSharedBytes},
               {"uses_dynamic_shared", kernel.usesDynamicShared},
               {"barrier_capacity", kernel.barrierCapacity},
               {"barrier_scope", kScopes[static_cast<size_t>(kernel.barrierScope)]},
               {"widest_barrier", kScopes[static_cast<size_t>(kernel.widestBarrier)]},
               {"prints", kernel.prints}};
  if (kernel.defaultSharedBytes)
    json["default_shared_bytes"] = *kernel.defaultSharedBytes;
  if (kernel.blockDividesLaunch)
    json["block_divides_launch"] = true;
  if (kernel.declaredBlock)
    json["block"] = *kernel.declaredBlock;
  if (kernel.ring)
    json["ring"] = writeRing(*kernel.ring);
  return json;
}

Json writeImage(const Image &image, size_t offset) {
  Json json = {{"backend", image.backend}, {"target", image.target}, {"features", image.features},
               {"kernels", image.kernels}, {"offset", offset},       {"size", image.bytes.size()}};
  for (const auto &[kernel, entry] : image.entries)
    json["entries"][kernel] = {{"symbol", entry.symbol}, {"values", entry.values}};
  return json;
}

// The readers throw, as the JSON library does. `readDescription` catches both.

int64_t readInteger(const Json &object, const char *key, int64_t least, int64_t most) {
  auto value = object.at(key).get<int64_t>();
  if (value < least || value > most)
    throw std::out_of_range(concat("'", key, "' is out of range"));
  return value;
}

DataType readType(const Json &json, int depth);

DataType readScalar(const std::string &name) {
  for (auto [kind, size] : kScalars)
    if (DataType type = DataType::scalar(kind, size); type.str() == name)
      return type;
  throw std::invalid_argument(concat("unknown type '", name, "'"));
}

DataType readStruct(const Json &json, int depth) {
  int64_t size = readInteger(json, "size", 1, INT32_MAX);
  int64_t alignment = readInteger(json, "alignment", 1, size);
  if (!std::has_single_bit(static_cast<uint64_t>(alignment)))
    throw std::invalid_argument("'alignment' is not a power of two");
  std::vector<Field> fields;
  for (const Json &field : json.at("fields")) {
    DataType type = readType(field.at("type"), depth + 1);
    int64_t offset = readInteger(field, "offset", 0, size - type.size);
    fields.push_back({field.at("name"), std::move(type), offset});
  }
  return DataType::structure(json.at("name"), size, alignment, std::move(fields));
}

DataType readType(const Json &json, int depth) {
  if (depth > kMaxTypeDepth)
    throw std::out_of_range(concat("a type is nested more than ", kMaxTypeDepth, " deep"));
  if (json.is_string())
    return readScalar(json);
  std::string kind = json.at("kind");
  if (kind == "struct")
    return readStruct(json, depth);
  if (kind != "vector" && kind != "array")
    throw std::invalid_argument(concat("unknown kind of type '", kind, "'"));
  DataType element = readType(json.at("element"), depth + 1);
  int64_t count = readInteger(json, "count", 1, INT32_MAX / element.size);
  return DataType::sequence(kind == "vector" ? Kind::Vector : Kind::Array, std::move(element),
                            count);
}

template <class Enum>
Enum readChoice(const Json &object, const char *key, std::span<const std::string_view> choices,
                const char *otherwise = "") {
  auto found = std::ranges::find(choices, object.value(key, otherwise));
  if (found == choices.end())
    throw std::invalid_argument(concat("'", key, "' is none of ", join(choices, ", ")));
  return static_cast<Enum>(found - choices.begin());
}

RingTraits readRing(const Json &json, std::span<const Parameter> parameters) {
  auto readQueue = [&](const char *key) -> size_t {
    return readInteger(json, key, 0, std::ssize(parameters) - abi::kRingStepParameters - 1);
  };
  return {json.at("id"),
          json.at("domain"),
          readChoice<RingMode>(json, "mode", kModes),
          readChoice<RingProcessing>(json, "processing", kProcessings),
          readChoice<RingStrategy>(json, "strategy", kStrategies),
          readInteger(json, "capacity", 1, RingTraits::kMaxCapacity),
          readInteger(json, "batch", 1, RingTraits::kMaxCapacity),
          readQueue("incoming"),
          json.contains("outgoing") ? std::optional(readQueue("outgoing")) : std::nullopt,
          readInteger(json, "frame_bytes", sizeof(uint64_t), INT32_MAX),
          json.at("tries_enqueue")};
}

Kernel readKernel(const Json &json) {
  Kernel kernel;
  json.at("name").get_to(kernel.name);
  for (const Json &parameter : json.at("parameters")) {
    kernel.parameters.push_back({parameter.at("name"), readType(parameter.at("type"), 0),
                                 parameter.at("span"), parameter.at("read_only")});
    if (Parameter &added = kernel.parameters.back();
        parameter.contains("local_element_bytes") && !added.isSpan && added.type.size == 4)
      added.localElementBytes = readInteger(parameter, "local_element_bytes", 1, INT32_MAX);
  }
  kernel.blockDividesLaunch = json.value("block_divides_launch", false);
  if (json.contains("block"))
    kernel.declaredBlock = json.at("block").get<Extent>();
  json.at("reads_axis").get_to(kernel.readsAxis);
  json.at("observes_block").get_to(kernel.observesBlock);
  kernel.staticSharedBytes = readInteger(json, "static_shared_bytes", 0, INT64_MAX);
  json.at("uses_dynamic_shared").get_to(kernel.usesDynamicShared);
  if (json.contains("default_shared_bytes"))
    kernel.defaultSharedBytes = readInteger(json, "default_shared_bytes", 0, INT32_MAX);
  kernel.barrierCapacity = json.value("barrier_capacity", int64_t{0});
  kernel.barrierScope = readChoice<Scope>(json, "barrier_scope", kScopes, "block");
  kernel.widestBarrier = readChoice<Scope>(json, "widest_barrier", kScopes, "block");
  kernel.prints = json.value("prints", false);
  if (json.contains("ring"))
    kernel.ring = readRing(json.at("ring"), kernel.parameters);
  return kernel;
}

Image readImage(const Json &json, std::string_view payload) {
  int64_t offset = readInteger(json, "offset", 0, std::ssize(payload));
  int64_t size = readInteger(json, "size", 0, std::ssize(payload) - offset);
  Image image{json.at("backend"), json.value("target", ""),
              json.value("features", std::vector<std::string>()), json.at("kernels"),
              std::string(payload.substr(offset, size))};
  Json entries = json.value("entries", Json::object());
  for (const auto &[kernel, entry] : entries.items())
    image.entries[kernel] = {entry.at("symbol"), entry.at("values")};
  return image;
}

} // namespace

std::string writeDescription(const Module &module) {
  Json json = {{"kernels", Json::array()}, {"images", Json::array()}};
  for (const Kernel &kernel : module.kernels)
    json["kernels"].push_back(writeKernel(kernel));
  size_t offset = 0;
  for (const Image &image : module.images) {
    json["images"].push_back(writeImage(image, offset));
    offset += image.bytes.size();
  }
  return json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

Result<Module> readDescription(std::string_view text, std::string_view payload) {
  try {
    // No field is a float, and reading a large one as an integer would be undefined.
    Json json = Json::parse(text, [](int, Json::parse_event_t, Json &value) {
      if (value.is_number_float())
        value = nullptr;
      return true;
    });
    Module module;
    for (const Json &kernel : json.at("kernels"))
      module.kernels.push_back(readKernel(kernel));
    for (const Json &image : json.at("images"))
      module.images.push_back(readImage(image, payload));
    return module;
  } catch (const std::exception &failure) {
    return Error{ErrorCode::BadInput, failure.what()};
  }
}

} // namespace dcc::runtime
