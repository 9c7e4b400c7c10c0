#ifndef DCC_DIALECTS_DOTCOMPUTE_DIALECT_TD
#define DCC_DIALECTS_DOTCOMPUTE_DIALECT_TD

include "mlir/IR/DialectBase.td"

def DC_Dialect : Dialect {
  let name = "dotcompute";
  let cppNamespace = "::dcc";
  let summary = "Compute kernels: threads, memory and synchronisation";
  let description = [{
    A kernel's body is the program of one thread. Arithmetic is in `arith` and `math`, on scalars;
    control flow is `scf.if`, `scf.for` and `scf.while`; helpers are `func.func`. This dialect adds
    what those lack: thread indices, memory with ordering, barriers and warp operations.

    Every address is a root plus an offset in bytes. The roots are a span's `data`, a by-value
    parameter's `address`, a `shared`, `dynamic_shared` or `local` array, and a `table`. Two spans
    may overlap; no other two roots do. Aggregates live in memory and move one scalar at a time.
  }];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
  private:
    void registerTypesAndAttributes();
  }];
}

#endif
