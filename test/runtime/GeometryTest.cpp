#include "runtime/Geometry.h"

#include <gmock/gmock.h>

namespace dcc::runtime {
namespace {

using testing::HasSubstr;

Kernel observer() {
  Kernel kernel;
  kernel.observesBlock = true;
  kernel.readsAxis = {true, false, false};
  return kernel;
}

/// "BLOCK in GRID", or the error.
std::string resolve(const Kernel &kernel, const LaunchRequest &request) {
  Result<Geometry> geometry = resolveGeometry(kernel, request);
  if (!geometry.ok())
    return geometry.error().cause;
  return concat(geometry->ungrouped ? "ungrouped " : "", join(geometry->block, "x"), " in ",
                join(geometry->grid, "x"));
}

TEST(Geometry, AGivenBlockBeatsADeclaredOne) {
  Kernel kernel;
  kernel.declaredBlock = {64, 2, 1};
  EXPECT_EQ(resolve(kernel, {{100}}), "64x2x1 in 2x1x1");
  EXPECT_EQ(resolve(kernel, {{100}, {37}}), "37x1x1 in 3x1x1");
}

TEST(Geometry, TheDefaultBlockSuitsTheDimensions) {
  EXPECT_EQ(resolve(observer(), {{257}}), "256x1x1 in 2x1x1");
  EXPECT_EQ(resolve(observer(), {{17, 16}}), "16x16x1 in 2x1x1");
  EXPECT_EQ(resolve(observer(), {{8, 9, 5}}), "8x8x4 in 1x2x2");
}

TEST(Geometry, ATrailingOneCountsOnlyIfTheKernelReadsThatAxis) {
  Kernel kernel = observer();
  EXPECT_EQ(resolve(kernel, {{512, 1, 1}}), "256x1x1 in 2x1x1");
  kernel.readsAxis[1] = true;
  EXPECT_EQ(resolve(kernel, {{512, 1, 1}}), "16x16x1 in 32x1x1");
}

TEST(Geometry, ABlockThatNothingObservesIsNotRoundedUp) {
  EXPECT_EQ(resolve({}, {{1001, 3}}), "ungrouped 1x1x1 in 1001x3x1");
  EXPECT_EQ(resolve({}, {{1001}, {8}}), "8x1x1 in 126x1x1");
}

TEST(Geometry, NoThreadsMakeNoBlocks) { EXPECT_EQ(resolve(observer(), {{0}}), "256x1x1 in 0x1x1"); }

TEST(Geometry, LimitsAreRefusedByName) {
  EXPECT_EQ(resolve({}, {{1}, {32, 32}}), "32x32x1 in 1x1x1");
  EXPECT_THAT(resolve({}, {{1}, {32, 33}}), HasSubstr("1024 threads in a block"));
  EXPECT_THAT(resolve({}, {{1}, {1L << 32, 1L << 32}}), HasSubstr("1024 threads in a block"));
  EXPECT_THAT(resolve({}, {{1}, {0}}), HasSubstr("has no threads"));

  constexpr int64_t kAxis = INT32_MAX - 1024;
  EXPECT_EQ(resolve({}, {{kAxis}}), concat("ungrouped 1x1x1 in ", kAxis, "x1x1"));
  EXPECT_THAT(resolve({}, {{kAxis}, {256}}), HasSubstr("along an axis"));
  EXPECT_THAT(resolve({}, {{1, INT64_MAX}, {1, 7}}), HasSubstr("along an axis"));
  EXPECT_THAT(resolve({}, {{kAxis, kAxis, kAxis}}), HasSubstr("1099511627776 in all"));
  EXPECT_THAT(resolve({}, {{-1}}), HasSubstr("none negative"));
  EXPECT_THAT(resolve({}, {{1, 1, 1, 1}}), HasSubstr("one to three sizes"));
}

TEST(Geometry, DynamicSharedMemoryNeedsASize) {
  Kernel kernel = observer();
  kernel.usesDynamicShared = true;
  EXPECT_THAT(resolve(kernel, {{1}}), HasSubstr("gives it no size"));
  EXPECT_EQ(resolve(kernel, {{1}, {}, 0}), "256x1x1 in 1x1x1");
}

} // namespace
} // namespace dcc::runtime
