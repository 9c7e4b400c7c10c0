// RUN: not dcc --emit=mlir %s 2>&1 | FileCheck %s --implicit-check-not=error:
#include <dotcompute/kernel.h>

// CHECK: :[[@LINE+1]]:20: error: a kernel returns void, but 'result' returns 'int'
[[dc::kernel]] int result() { return 1; }

struct Steps {
  // CHECK: :[[@LINE+1]]:23: error: a kernel that is a member must be static, but 'Steps::step' is not
  [[dc::kernel]] void step() {}
};

// CHECK: :[[@LINE+1]]:21: error: a kernel cannot take C variable arguments, but 'many' does
[[dc::kernel]] void many(int, ...) {}

// CHECK: :[[@LINE+3]]:21: error: two kernels are named 'twin'; the host picks a kernel by name
// CHECK: :[[@LINE+1]]:21: note: the other is here
[[dc::kernel]] void twin(int) {}
[[dc::kernel]] void twin(float) {}

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: the host cannot pass 'p' to a kernel: 'float *' is a pointer; pass a dc::span or a value
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the host cannot pass 'r' to a kernel: 'int &' is a reference; pass a dc::span or a value
[[dc::kernel]] void raw(float *p, int &r) {}

struct Link {
  Link *next;
};
struct Node {
  Link link;
};
// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: the host cannot pass 'nodes' to a kernel: its member 'link.next' of type 'Link *' is a pointer
// CHECK: :[[@LINE-6]]:9: note: the member is declared here
[[dc::kernel]] void hidden(dc::span<Node> nodes) {}

struct Image {
  dc::span<float> pixels;
};
// CHECK: error: the host cannot pass 'image' to a kernel: its member 'pixels' of type 'dc::span<float>' is a span, which must be a parameter of its own
[[dc::kernel]] void nested(Image image) {}

struct Owner {
  ~Owner() {}
};
struct Unknown;
// CHECK: error: the host cannot pass 'owner' to a kernel: 'Owner' is not trivially copyable
// CHECK: error: the host cannot pass 'unknown' to a kernel: 'Unknown' is incomplete
// CHECK: error: the host cannot pass 'arg2' to a kernel: 'long double' is not a type of the kernel language
[[dc::kernel]] void others(Owner owner, dc::span<Unknown> unknown, long double) {}

// CHECK: :[[@LINE+1]]:3: error: 'dc::block_size' applies only beside 'dc::kernel'
[[dc::block_size(64)]] void unmarked() {}

// CHECK: :[[@LINE+1]]:30: error: 'dc::block_size' takes a value from 1 to 1024, but this is 0
[[dc::kernel, dc::block_size(0)]] void none() {}

// CHECK: :[[@LINE+1]]:15: error: a block has at most 1024 threads, but this one has 2048
[[dc::kernel, dc::block_size(64, 32)]] void crowded() {}

int width;
// CHECK: :[[@LINE+1]]:33: error: 'dc::max_registers' takes a constant integer
[[dc::kernel, dc::max_registers(width)]] void variable() {}

// CHECK: error: 'dc::consistency' takes a constant dc::order
[[dc::kernel, dc::consistency(dc::scope::block)]] void mixed() {}

// CHECK: error: 'dc::block_size' is given twice, with different values
[[dc::kernel, dc::block_size(8)]] void again();
[[dc::block_size(16)]] void again() {}
