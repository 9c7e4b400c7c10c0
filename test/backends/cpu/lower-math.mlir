// RUN: dcc-opt %s --dc-cpu-lower-math=vector-bits=512 | FileCheck %s --check-prefixes=CHECK,WIDE
// RUN: dcc-opt %s --dc-cpu-lower-math=vector-bits=256 | FileCheck %s --check-prefixes=CHECK,NARROW

// CHECK-LABEL: @library
// CHECK:          llvm.call @erff(
// WIDE:           llvm.call @_ZGVeN8vv_atan2(
// NARROW-COUNT-2: llvm.call @_ZGVdN4vv_atan2(
func.func @library(%x: f32, %v: vector<8xf64>) -> (f32, vector<8xf64>) {
  %a = math.erf %x : f32
  %b = math.atan2 %v, %v : vector<8xf64>
  return %a, %b : f32, vector<8xf64>
}

// CHECK-LABEL: @cube
// CHECK:      %[[SQUARE:.*]] = arith.mulf %arg0, %arg0
// CHECK-NEXT: %[[CUBE:.*]] = arith.mulf %[[SQUARE]], %arg0
// CHECK-NEXT: return %[[CUBE]]
func.func @cube(%x: f32) -> f32 {
  %three = arith.constant 3.0 : f32
  %cube = math.powf %x, %three : f32
  return %cube : f32
}

// CHECK-LABEL: @rsqrt
// CHECK-NEXT:  math.rsqrt %arg0 : vector<16xf32>
// WIDE:        "llvm.x86.avx512.rsqrt14.ps.512"
// NARROW-NEXT: math.rsqrt %arg0 fastmath<contract>
func.func @rsqrt(%x: vector<16xf32>) -> (vector<16xf32>, vector<16xf32>) {
  %strict = math.rsqrt %x : vector<16xf32>
  %estimated = math.rsqrt %x fastmath<contract> : vector<16xf32>
  return %strict, %estimated : vector<16xf32>, vector<16xf32>
}
