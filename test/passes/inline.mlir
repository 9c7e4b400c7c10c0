// RUN: dcc-opt %s --dc-inline=max-ops=12 --split-input-file --verify-diagnostics --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK:      module {
// CHECK-NEXT: dotcompute.kernel @nested
// CHECK-NEXT:   %[[I:.*]] = dotcompute.thread_id x loc(callsite("k.cpp":3:1 at "k.cpp":9:1))
// CHECK-NEXT:   arith.addi %[[I]], %[[I]] : i32 loc(callsite("k.cpp":4:1 at "k.cpp":9:1))
// CHECK-NEXT:   dotcompute.return
func.func private @library() -> i32 {
  %i = dotcompute.thread_id x loc(unknown)
  return %i : i32
}
func.func private @helper() -> i32 {
  %i = call @library() : () -> i32 loc("k.cpp":3:1)
  %twice = arith.addi %i, %i : i32 loc("k.cpp":4:1)
  return %twice : i32
}
dotcompute.kernel @nested() {
  %v = func.call @helper() : () -> i32 loc("k.cpp":9:1)
  dotcompute.return
}

// -----

func.func private @again() {
  // expected-error @below {{a kernel cannot call 'again' recursively}}
  call @again() : () -> ()
  return
}
dotcompute.kernel @recursive() {
  func.call @again() : () -> ()
  dotcompute.return
}

// -----

func.func private @elsewhere()
dotcompute.kernel @external() {
  // expected-error @below {{a kernel cannot call 'elsewhere', which has no body of structured code}}
  func.call @elsewhere() : () -> ()
  dotcompute.return
}

// -----

func.func private @once() {
  dotcompute.barrier
  return
}
func.func private @twice() {
  call @once() : () -> ()
  call @once() : () -> ()
  return
}
// expected-error @below {{kernel 'large' has more than 12 operations once its calls are inlined}}
dotcompute.kernel @large() {
  func.call @twice() : () -> ()
  func.call @twice() : () -> ()
  dotcompute.return
}
