// RUN: dcc --emit=mlir -O0 %s | FileCheck %s --implicit-check-not=dotcompute.kernel
// Which functions are kernels, and their names, parameters and attributes.
#include <array>
#include <cstdint>
#include <dotcompute/kernel.h>

// CHECK: dotcompute.kernel @scalars(
// CHECK-SAME: i1 {dotcompute.name = "on"}
// CHECK-SAME: i8 {dotcompute.name = "shade", dotcompute.unsigned}
// CHECK-SAME: i64 {dotcompute.name = "arg2"}
// CHECK-SAME: f16 {dotcompute.name = "h"}
// CHECK-SAME: vector<3xui16> {dotcompute.name = "v"}
enum class Shade : uint8_t {};
[[dc::kernel]] void scalars(bool on, Shade shade, int64_t, dc::half h, dc::vec<uint16_t, 3> v) {}

// CHECK: dotcompute.kernel @records(
// CHECK-SAME: !dotcompute.span<const !dotcompute.struct<"Item", size 40, align 8, [<"tag", ui8 at 0>, <"at", vector<3xf32> at 4>, <"list", !dotcompute.array<2, f64> at 16>, <"grid", !dotcompute.array<2, !dotcompute.array<3, i1>> at 32>]>>
// CHECK-SAME: !dotcompute.span<vector<2xf64>>
struct Tagged {
  uint8_t tag;
};
struct Item : Tagged {
  dc::vec<float, 3> at;
  std::array<double, 2> list;
  bool grid[2][3];
};
[[dc::kernel]] void records(dc::span<const Item> items, dc::span<dc::vec<double, 2>> unused) {}

// CHECK: dotcompute.kernel @"ns::scale<float, 8>"(
// CHECK-SAME: block_size = array<i32: 16, 4, 1>
namespace ns {
template <class T, int N>
[[dc::kernel, dc::block_size(N * 2, 4)]] void scale(dc::span<T>) {}
template void scale<float, 8>(dc::span<float>);
} // namespace ns
void host() { ns::scale<int, 1>({}); }

// CHECK: dotcompute.kernel @"Steps<96>::step"(
// CHECK-SAME: block_size = array<i32: 96, 1, 1>
template <int Threads>
struct Steps {
  [[dc::kernel, dc::block_size(Threads)]] static void step(int) {}
};
template void Steps<96>::step(int);

// CHECK: dotcompute.kernel @hidden(
namespace {
[[dc::kernel]] void hidden();
void hidden() {}
} // namespace

// CHECK: dotcompute.kernel @tuned()
// CHECK-SAME: backends = ["cpu", "cuda"], barrier_capacity = 64 : i32, barrier_scope = #dotcompute<scope block>
// CHECK-SAME: consistency = #dotcompute.consistency<relaxed>
// CHECK-SAME: hints = {cache_preference = "shared", coalesced_access, max_registers = 32 : i32, memory_access = "tiled", optimize = ["vectorize"]}
[[using dc: kernel, backends(dc::backend::cpu, dc::backend::cuda), barrier_scope(dc::scope::block),
  barrier_capacity(64), consistency(dc::order::relaxed), max_registers(32), coalesced_access,
  cache_preference(dc::cache::shared), memory_access(dc::access::tiled),
  optimize(dc::optimization::vectorize)]] void
tuned() {}
