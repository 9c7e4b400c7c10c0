#include "runtime/module/ModuleFile.h"

#include <gmock/gmock.h>

namespace dcc::runtime {
namespace {

using testing::HasSubstr;
using Kind = DataType::Kind;

Module sample() {
  DataType pixel = DataType::sequence(Kind::Vector, DataType::scalar(Kind::Unsigned, 1), 4);
  DataType row = DataType::structure("Row<\"é\\>", 24, 8,
                                     {{"weight", DataType::scalar(Kind::Float, 8), 0},
                                      {"pixels", DataType::sequence(Kind::Array, pixel, 3), 8}});
  Kernel kernel = {.name = "image::blur",
                   .parameters = {{"rows", row, true, false}, {"on", {}, false, true}},
                   .declaredBlock = Extent{8, 4, 1},
                   .readsAxis = {true, true, false},
                   .observesBlock = true,
                   .staticSharedBytes = 512,
                   .usesDynamicShared = true};
  return {{kernel, Kernel()},
          {{"cpu", "x86_64-linux-gnu", {"avx2"}, {"image::blur"}, std::string("a\0b", 3)},
           {"abacus", "", {}, {}, "beads"}}};
}

std::string whyRefused(std::string_view bytes) {
  Result<Module> module = decodeModule(bytes, "k.dcm");
  return module.ok() ? "" : module.error().cause;
}

TEST(ModuleFile, RoundTrips) {
  Result<Module> module = decodeModule(encodeModule(sample()), "k.dcm");
  ASSERT_TRUE(module.ok()) << module.error().cause;
  EXPECT_TRUE(*module == sample());
}

TEST(ModuleFile, EveryTruncationIsRefused) {
  std::string bytes = encodeModule(sample());
  EXPECT_THAT(whyRefused(""), HasSubstr("is empty"));
  for (size_t size = 1; size < bytes.size(); ++size)
    EXPECT_THAT(whyRefused(bytes.substr(0, size)), HasSubstr("'k.dcm' is truncated")) << size;
}

TEST(ModuleFile, EveryFlippedBitIsRefused) {
  std::string bytes = encodeModule(sample());
  for (size_t bit = 0; bit < bytes.size() * 8; ++bit) {
    std::string damaged = bytes;
    damaged[bit / 8] ^= 1 << bit % 8;
    EXPECT_THAT(whyRefused(damaged), HasSubstr(bit / 8 < 24 ? "'k.dcm'" : "checksum")) << bit;
  }
  EXPECT_THAT(whyRefused(bytes + "x"), HasSubstr("checksum"));
}

TEST(ModuleFile, OtherFilesAndNewerVersionsAreNamed) {
  EXPECT_THAT(whyRefused("#include <dotcompute/kernel.h>"), HasSubstr("is not a dcc module"));
  std::string bytes = encodeModule(sample());
  bytes[kModuleMagic.size()] = 2;
  EXPECT_THAT(whyRefused(bytes), HasSubstr("has format version 2"));
}

TEST(ModuleFile, AFieldOutsideItsStructIsRefused) {
  Module module = sample();
  module.kernels[0].parameters[0].type.fields[1].offset = 13;
  EXPECT_THAT(whyRefused(encodeModule(module)), HasSubstr("'offset' is out of range"));
}

} // namespace
} // namespace dcc::runtime
