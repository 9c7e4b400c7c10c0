// RUN: dcc-opt %s --dc-cpu-privatize-atomics | FileCheck %s

!span = !dotcompute.span<i32>

// CHECK-LABEL: @totals
// CHECK:      scf.for
// CHECK:        dotcompute.store
// CHECK:      scf.if
// CHECK:        dotcompute.atomic sub {{.*}} relaxed block
// CHECK-NEXT: } else {
// CHECK-NEXT:   dotcompute.atomic sub {{.*}} relaxed grid
// CHECK:      scf.for
// CHECK:          dotcompute.atomic add {{.*}} relaxed grid
dotcompute.kernel @totals(%bins: !span {dotcompute.name = "bins"}) {
  %begin, %end, %y, %z = dccpu.work
  %p = dotcompute.data %bins : !span
  %old = dotcompute.atomic sub %p, %y relaxed grid : i32
  dotcompute.return
}

// CHECK-LABEL: @result_is_used
// CHECK-NEXT: dccpu.work
// CHECK-NEXT: dotcompute.data
// CHECK-NEXT: dotcompute.atomic
dotcompute.kernel @result_is_used(%bins: !span {dotcompute.name = "bins"}) {
  %begin, %end, %y, %z = dccpu.work
  %p = dotcompute.data %bins : !span
  %old = dotcompute.atomic add %p, %y relaxed grid : i32
  %again = dotcompute.atomic add %p, %old relaxed grid : i32
  dotcompute.return
}

// CHECK-LABEL: @kinds_differ
// CHECK-NEXT: dccpu.work
// CHECK-NEXT: dotcompute.data
// CHECK-NEXT: dotcompute.atomic
dotcompute.kernel @kinds_differ(%bins: !span {dotcompute.name = "bins"}) {
  %begin, %end, %y, %z = dccpu.work
  %p = dotcompute.data %bins : !span
  %sum = dotcompute.atomic add %p, %y relaxed grid : i32
  %most = dotcompute.atomic max %p, %y relaxed grid : i32
  dotcompute.return
}

// CHECK-LABEL: @fenced
// CHECK-NEXT: dccpu.work
// CHECK-NEXT: dotcompute.data
// CHECK-NEXT: dotcompute.atomic
dotcompute.kernel @fenced(%bins: !span {dotcompute.name = "bins"}) {
  %begin, %end, %y, %z = dccpu.work
  %p = dotcompute.data %bins : !span
  %old = dotcompute.atomic add %p, %y relaxed grid : i32
  dotcompute.fence seq_cst grid
  dotcompute.return
}
