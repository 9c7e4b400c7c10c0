// RUN: not dcc --emit=mlir -w %s 2>&1 | FileCheck %s --implicit-check-not=error:
#include <dotcompute/kernel.h>

// CHECK: :[[@LINE+1]]:19: error: there is no attribute 'dc::blocksize'
[[dc::kernel, dc::blocksize(64)]] void misspelt() {}

// CHECK: error: there is no attribute 'dc::fast'
[[using dc: kernel, fast]] void prefixed() {}

// CHECK: error: 'dc::kernel' must be written with its 'dc::'
[[kernel]] void bare() {}

// CHECK: error: 'dc::kernel' applies only to a function
[[dc::kernel]] int variable;

// CHECK: error: 'dc::block_size' takes 1 to 3 arguments
[[dc::kernel, dc::block_size(1, 2, 3, 4)]] void tooMany() {}

// CHECK: error: 'dc::consistency' takes one argument
[[dc::kernel, dc::consistency]] void tooFew() {}

void host() {
  struct Local {
    // CHECK: error: 'dc::kernel' cannot be used inside a function
    [[dc::kernel]] static void inner() {}
  };
}

// Other people's attributes are not ours to judge, and a name in an argument is no attribute.
[[vendor::blocksize(dc::warp_size), dc::kernel, dc::block_size(dc::warp_size)]] void fine() {}
