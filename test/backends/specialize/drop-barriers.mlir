// RUN: dcc-opt %s --dc-prepare --dc-drop-barriers | FileCheck %s

// Only the barrier between the store and the load of one array orders anything.
// CHECK-LABEL: @reverse
// CHECK-NOT:   barrier
// CHECK:       dotcompute.store
// CHECK-NEXT:  dotcompute.barrier block
// CHECK-NEXT:  dotcompute.load
// CHECK-NEXT:  dotcompute.offset
// CHECK-NEXT:  dotcompute.store
// CHECK-NEXT:  dotcompute.return
dotcompute.kernel @reverse(%out: !dotcompute.span<i32> {dotcompute.name = "out"}) {
  %room = dotcompute.shared size 1024 align 4
  %data = dotcompute.data %out : !dotcompute.span<i32>
  %t = dotcompute.thread_idx x
  dotcompute.barrier block
  %own = dotcompute.offset %room[%t : i32] scale 4
  dotcompute.store %t, %own : i32
  dotcompute.barrier block
  dotcompute.barrier block
  %first = dotcompute.load %room : i32
  dotcompute.barrier block
  %result = dotcompute.offset %data[%t : i32] scale 4
  dotcompute.store %first, %result : i32
  dotcompute.barrier block
  dotcompute.return
}

// Two spans may overlap.
// CHECK-LABEL: @spans
// CHECK:       dotcompute.load
// CHECK-NEXT:  dotcompute.barrier block
dotcompute.kernel @spans(%in: !dotcompute.span<const i32> {dotcompute.name = "in"},
                         %out: !dotcompute.span<i32> {dotcompute.name = "out"}) {
  %from = dotcompute.data %in : !dotcompute.span<const i32>
  %to = dotcompute.data %out : !dotcompute.span<i32>
  %value = dotcompute.load %from : i32
  dotcompute.barrier block
  dotcompute.store %value, %to : i32
  dotcompute.return
}
