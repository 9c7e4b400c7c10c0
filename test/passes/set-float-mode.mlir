// RUN: dcc-opt %s --dc-set-float-mode=fp=strict | FileCheck %s --check-prefixes=CHECK,STRICT
// RUN: dcc-opt %s --dc-set-float-mode | FileCheck %s --check-prefixes=CHECK,DEFAULT
// RUN: dcc-opt %s --dc-set-float-mode=fp=fast | FileCheck %s --check-prefixes=CHECK,FAST

// STRICT:     arith.mulf %arg0, %arg0 : f32
// DEFAULT:    arith.mulf %arg0, %arg0 fastmath<contract> : f32
// FAST:       arith.mulf %arg0, %arg0 fastmath<reassoc,nsz,arcp,contract,afn> : f32
// CHECK-NEXT: arith.truncf %0 : f32 to f16
func.func @square(%x: f32) -> f16 {
  %square = arith.mulf %x, %x fastmath<fast> : f32
  %half = arith.truncf %square : f32 to f16
  return %half : f16
}
