// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: dcc %s --emit=spirv -o k.spv --reflect - | tr -d ' \n' | FileCheck %s -DINDEX=null -DSTATUS=2 --check-prefixes=CHECK,SPIRV
// RUN: dcc %s --emit=hlsl -o k.hlsl --reflect - | tr -d ' \n' | FileCheck %s -DINDEX=null -DSTATUS=2
// RUN: dcc %s --emit=msl -o k.metal --reflect - | tr -d ' \n' | FileCheck %s -DINDEX=2 -DSTATUS=3

// Nothing is written unless all is.
// RUN: not dcc %s --emit=msl -o other.metal --reflect missing/k.json
// RUN: not dcc %s --emit=msl --reflect missing/k.json | count 0
// RUN: not dcc %s --emit=msl -o other.metal --reflect ./other.metal 2>&1 | FileCheck %s --check-prefix=SAME
// RUN: not dcc %s --emit=llvm -o other.ll --reflect other.json 2>&1 | FileCheck %s --check-prefix=KIND
// RUN: not dcc %s -o other.dcm --reflect other.json 2>&1 | FileCheck %s --check-prefix=MODULE
// RUN: not ls other.*
// SAME:   error: two outputs would both go to './other.metal'
// KIND:   error: --reflect cannot describe --emit=llvm
// MODULE: error: --reflect needs --emit

#include <dotcompute/kernel.h>

#include <cassert>

struct Gain {
  char channel;
  float factor;
};

// CHECK:      "name":"amplify",
// CHECK-SAME: "block":[32,2,1],"observes_block":true,"static_shared_bytes":0,"dynamic_shared_bytes":512,
// CHECK-SAME: {"name":"factor","offset":4,"type":"float32"}
// CHECK-SAME: "buffers":[{"index":0,"parameter":"gain","cell_bytes":4,"written":false},
// CHECK-SAME: {"index":1,"parameter":"größe","cell_bytes":4,"written":true}],
// CHECK-SAME: "arguments":{"index":[[INDEX]],
// CHECK-SAME: {"kind":"size","parameter":"größe","offset":0,"size":4},
// CHECK-SAME: {"kind":"value","parameter":"start","offset":8,"size":8},
// CHECK-SAME: {"kind":"grid","axis":1,
// CHECK-SAME: {"kind":"shared_bytes",
// CHECK-SAME: "status":{"index":[[STATUS]],"faults":{"1":"{{.*}}\"quoted\"
// SPIRV-SAME: "features":["shaderInt64"
[[dc::kernel, dc::block_size(32, 2), dc::shared_memory_bytes(512)]]
void amplify(Gain gain, dc::span<float> größe, long start) {
  assert(start >= 0 && "quoted");
  auto kept = dc::dynamic_shared<float>();
  kept[dc::thread_idx().x] = gain.factor;
  dc::barrier();
  größe[dc::grid_dim().y] = kept[0];
}
