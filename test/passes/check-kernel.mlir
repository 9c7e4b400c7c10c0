// RUN: dcc-opt %s --dc-check-kernel --verify-diagnostics

dotcompute.kernel @k(%c: i1 {dotcompute.name = "c"}, %x: !dotcompute.span<f32> {dotcompute.name = "x"}) {
  %accepted = dotcompute.size %x : !dotcompute.span<f32>
  // expected-error @below {{a kernel cannot hold 'scf.execute_region'}}
  scf.execute_region {
    scf.yield
  }
  // expected-error @below {{a kernel computes with scalars and pointers, but 'arith.constant' has type 'index'}}
  %index = arith.constant 0 : index
  // expected-error @below {{a kernel computes with scalars and pointers, but 'arith.select' has type '!dotcompute.span<f32>'}}
  %span = arith.select %c, %x, %x : !dotcompute.span<f32>
  dotcompute.return
}
