#ifndef DCC_DIALECTS_DOTCOMPUTE_OPS_TD
#define DCC_DIALECTS_DOTCOMPUTE_OPS_TD

include "dialects/dotcompute/Types.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class DC_Op<string mnemonic, list<Trait> traits = []> : Op<DC_Dialect, mnemonic, traits>;

def DC_Scalar : AnyTypeOf<[I1, I8, I16, I32, I64, F16, F32, F64]>;
def DC_Storable : AnyTypeOf<[I1, I8, I16, I32, I64, F16, F32, F64, DC_PointerType]>;
def DC_Word : AnyTypeOf<[I32, I64, F32, F64]>;
def DC_Bytes : ConfinedAttr<I64Attr, [IntNonNegative]>;
def DC_Alignment : ConfinedAttr<I64Attr, [IntPositive, IntPowerOf2, IntMaxValue<4096>]>;

// These effects name no value, so no load or store may move across the op.
defvar DC_OrdersMemory = MemoryEffects<[MemRead, MemWrite]>;

// The result depends on which threads get here together, so the op may be neither moved nor merged.
def DC_WarpResource : Resource<"::dcc::WarpResource">;
defvar DC_Convergent = MemoryEffects<[MemRead<DC_WarpResource>, MemWrite<DC_WarpResource>]>;

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

def DC_KernelOp : DC_Op<"kernel", [FunctionOpInterface, IsolatedFromAbove,
                                   HasParent<"::mlir::ModuleOp">]> {
  let summary = "A function that every thread of a launch runs";
  let description = [{
    A parameter is a span, a scalar, or an aggregate data type passed by value. Each has a distinct
    `dotcompute.name`; an unsigned scalar is marked `dotcompute.unsigned`.

    `block_size` is the block of a launch that gives none. `barrier_scope` (default: block) and
    `consistency` (default: relaxed) are what `dc-resolve-defaults` writes onto barriers and
    accesses. `backends` names the targets that the kernel is for; all, if absent. `hints` holds
    tuning properties, by their names in the kernel language.

    With `ring`, the body is a handler, entered whenever messages wait. Its queues are the spans
    marked `dotcompute.queue`, with the direction that their messages allow: `input`, `output` or
    `bidirectional`. The first is the incoming queue; a second is the outgoing one.
    `dc-ring-make-step` sets `frame_bytes` and `tries_enqueue`.

        dotcompute.kernel @fill(%out: !dotcompute.span<f32> {dotcompute.name = "out"})
            attributes {block_size = array<i32: 64, 1, 1>} {
          dotcompute.return
        }
  }];
  let arguments = (ins SymbolNameAttr:$sym_name,
                       TypeAttrOf<FunctionType>:$function_type,
                       OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs,
                       OptionalAttr<DenseI32ArrayAttr>:$block_size,
                       OptionalAttr<DC_ScopeAttr>:$barrier_scope,
                       OptionalAttr<ConfinedAttr<I32Attr, [IntPositive]>>:$barrier_capacity,
                       OptionalAttr<DC_ConsistencyAttr>:$consistency,
                       OptionalAttr<StrArrayAttr>:$backends,
                       OptionalAttr<DictionaryAttr>:$hints,
                       OptionalAttr<DC_RingAttr>:$ring,
                       OptionalAttr<DC_Bytes>:$frame_bytes,
                       UnitAttr:$tries_enqueue);
  let regions = (region SizedRegion<1>:$body);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "::llvm::StringRef":$name, "::mlir::TypeRange":$parameters)>];
  let extraClassDeclaration = [{
    static constexpr ::llvm::StringLiteral kNameAttr = "dotcompute.name";
    static constexpr ::llvm::StringLiteral kUnsignedAttr = "dotcompute.unsigned";
    static constexpr ::llvm::StringLiteral kQueueAttr = "dotcompute.queue";
    /// On the length of an array in shared memory that the launch sizes: its element's size.
    static constexpr ::llvm::StringLiteral kLocalElementBytesAttr = "dotcompute.local_element_bytes";

    ::llvm::StringRef getParameterName(unsigned index);
    ::mlir::BlockArgument insertParameter(unsigned index, const ::llvm::Twine &name, ::mlir::Type type);
    ::mlir::BlockArgument appendParameter(const ::llvm::Twine &name, ::mlir::Type type) {
      return insertParameter(getNumArguments(), name, type);
    }
    /// The data type of a by-value parameter, or of a span's elements.
    ::mlir::Type getParameterDataType(unsigned index);
    bool isForBackend(::llvm::StringRef backend);
    /// The value of a hint that is a positive integer; else zero.
    int64_t getCountHint(::llvm::StringRef name);

    /// The incoming queue for 0, and the outgoing one for 1; null if there is none.
    ::mlir::BlockArgument getQueue(unsigned ordinal);
    bool isQueue(::mlir::Value parameter);
    /// Whether a ring kernel's queue ops have been lowered.
    bool isRingStep() { return getFrameBytes().has_value(); }
    bool hasOneThread() { return getRingAttr() && !getRingAttr().isParallel(); }

    ::mlir::Region *getCallableRegion() { return &getBody(); }
    ::llvm::ArrayRef<::mlir::Type> getArgumentTypes() { return getFunctionType().getInputs(); }
    ::llvm::ArrayRef<::mlir::Type> getResultTypes() { return getFunctionType().getResults(); }
  }];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def DC_ReturnOp : DC_Op<"return", [Pure, Terminator, ReturnLike, HasParent<"KernelOp">]> {
  let summary = "Ends the thread";
  let description = [{
    The last op of a kernel. An early return in the source is an `scf.if` around what follows it.
  }];
  let assemblyFormat = "attr-dict";
}

def DC_TrapOp : DC_Op<"trap", [DC_OrdersMemory]> {
  let summary = "Stops the launch with a fault";
  let description = [{
    The launch fails with `message`. What the spans hold afterwards is unspecified.

        dotcompute.trap "unreachable code was reached"
  }];
  let arguments = (ins StrAttr:$message);
  let assemblyFormat = "$message attr-dict";
}

def DC_PrintOp : DC_Op<"print", [DC_OrdersMemory]> {
  let summary = "Writes formatted text to the host's standard output";
  let description = [{
    As C's `printf`, with at most 32 arguments. An integer conversion takes an `i32`, or an `i64`
    after `ll`; a floating-point one takes an `f64`; `%s` takes a pointer. There is no other length,
    and no `%n` or `%p`. Threads print in any order.

        dotcompute.print "%d: %g\n"(%i, %x) : i32, f64
  }];
  let arguments = (ins StrAttr:$format,
                       Variadic<AnyTypeOf<[I32, I64, F64, DC_PointerType]>>:$arguments);
  let assemblyFormat = "$format attr-dict (`(` $arguments^ `)` `:` type($arguments))?";
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Indices
//===----------------------------------------------------------------------===//

class DC_IndexOp<string mnemonic, string meaning> : DC_Op<mnemonic, [Pure]> {
  let summary = meaning;
  let description = "Never negative.\n\n    %i = dotcompute." # mnemonic # " x";
  let arguments = (ins DC_AxisAttr:$axis);
  let results = (outs I32:$result);
  let assemblyFormat = "$axis attr-dict";
}

def DC_ThreadIdOp : DC_IndexOp<"thread_id", "The thread's index in the whole launch">;
def DC_ThreadIdxOp : DC_IndexOp<"thread_idx", "The thread's index in its block">;
def DC_BlockIdOp : DC_IndexOp<"block_id", "The block's index in the launch">;
def DC_BlockDimOp : DC_IndexOp<"block_dim", "The number of threads in a block, along one axis">;
def DC_GridDimOp : DC_IndexOp<"grid_dim", "The number of blocks in the launch, along one axis">;

def DC_LaneIdOp : DC_Op<"lane_id", [Pure]> {
  let summary = "The thread's index in its warp";
  let description = [{
    A block's threads are numbered with x fastest, and each run of 32 is a warp.

        %lane = dotcompute.lane_id
  }];
  let results = (outs I32:$result);
  let assemblyFormat = "attr-dict";
}

//===----------------------------------------------------------------------===//
// Roots and addresses
//===----------------------------------------------------------------------===//

def DC_DataOp : DC_Op<"data", [Pure]> {
  let summary = "The address of a span's first element";
  let description = [{
    Aligned as the element type is.

        %p = dotcompute.data %x : !dotcompute.span<const f32>
  }];
  let arguments = (ins DC_SpanType:$span);
  let results = (outs DC_PointerType:$result);
  let assemblyFormat = "$span attr-dict `:` qualified(type($span))";
}

def DC_SizeOp : DC_Op<"size", [Pure]> {
  let summary = "The number of elements in a span";
  let description = [{
    Never negative.

        %n = dotcompute.size %x : !dotcompute.span<const f32>
  }];
  let arguments = (ins DC_SpanType:$span);
  let results = (outs I32:$result);
  let assemblyFormat = "$span attr-dict `:` qualified(type($span))";
}

def DC_AddressOp : DC_Op<"address", [Pure]> {
  let summary = "The address of an aggregate parameter";
  let description = [{
    The memory is read-only, and all threads share it.

        %p = dotcompute.address %gain : vector<4xf32>
  }];
  let arguments = (ins AnyTypeOf<[DC_StructType, DC_ArrayType, AnyFixedVectorOfNonZeroRank]>:$parameter);
  let results = (outs DC_PointerType:$result);
  let assemblyFormat = "$parameter attr-dict `:` type($parameter)";
}

class DC_AllocationOp<string mnemonic> : DC_Op<mnemonic> {
  let arguments = (ins DC_Bytes:$size, DC_Alignment:$alignment, OptionalAttr<StrAttr>:$variable);
  let results = (outs Res<DC_PointerType, "", [MemAlloc<DefaultResource>]>:$result);
  let assemblyFormat = "($variable^)? `size` $size `align` $alignment attr-dict";
}

def DC_LocalOp : DC_AllocationOp<"local"> {
  let summary = "Memory that belongs to one thread";
  let description = [{
    `size` bytes, which last until the enclosing region ends. They start out unspecified, each time
    that the op runs. `variable` is the name in the source, if it has one.

        %window = dotcompute.local "window" size 28 align 4
  }];
}

def DC_SharedOp : DC_AllocationOp<"shared"> {
  let summary = "Memory that a block's threads share";
  let description = [{
    `size` bytes, not zeroed, which last as long as the block. Each op, after inlining, is one
    array, however often and in whichever threads it runs.

        %tile = dotcompute.shared size 1024 align 4
  }];
}

def DC_DynamicSharedOp : DC_Op<"dynamic_shared", [Pure]> {
  let summary = "The shared memory that the launch sizes";
  let description = [{
    Every such op gives the same memory, aligned to 16 bytes or more, and its size in bytes.

        %p, %bytes = dotcompute.dynamic_shared
  }];
  let results = (outs DC_PointerType:$address, I32:$size);
  let assemblyFormat = "attr-dict";
}

def DC_TableOp : DC_Op<"table", [Pure]> {
  let summary = "Read-only memory with known contents";
  let description = [{
    The bytes are little-endian, as on every target.

        %weights = dotcompute.table align 4 [0, 0, 0, 63]
  }];
  let arguments = (ins DenseI8ArrayAttr:$bytes, DC_Alignment:$alignment);
  let results = (outs DC_PointerType:$result);
  let assemblyFormat = "`align` $alignment $bytes attr-dict";
}

def DC_NullOp : DC_Op<"null", [Pure]> {
  let summary = "The address of nothing";
  let description = [{
    Its `distance` from any other root's address is not zero. An access through it is undefined.
  }];
  let results = (outs DC_PointerType:$result);
  let assemblyFormat = "attr-dict";
}

def DC_OffsetOp : DC_Op<"offset", [Pure]> {
  let summary = "Moves an address within its root";
  let description = [{
    `base + index * scale` bytes, with a signed index and no overflow. Any address may be formed,
    but an access outside the root is undefined.

        %q = dotcompute.offset %p[%i : i32] scale 4
  }];
  let arguments = (ins DC_PointerType:$base, AnyTypeOf<[I32, I64]>:$index,
                       ConfinedAttr<DC_Bytes, [IntMaxValue<2147483647>]>:$scale);
  let results = (outs DC_PointerType:$result);
  let assemblyFormat = "$base `[` $index `:` type($index) `]` `scale` $scale attr-dict";
  let hasFolder = 1;
}

def DC_DistanceOp : DC_Op<"distance", [Pure]> {
  let summary = "The number of bytes from one address to another";
  let description = [{
    `lhs - rhs`. Pointers are compared by comparing this with zero. Between different roots, it
    only tells whether the two are equal.

        %bytes = dotcompute.distance %end, %begin
  }];
  let arguments = (ins DC_PointerType:$lhs, DC_PointerType:$rhs);
  let results = (outs I64:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict";
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

def DC_LoadOp : DC_Op<"load", [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Reads a scalar";
  let description = [{
    A plain load may be merged with others or hoisted, and a race with a write is undefined. One
    with an order and a scope is atomic among the threads of that scope, and stays where it is.
    The address is aligned to the value's size. An `i1` is a byte that holds 0 or 1.

        %v = dotcompute.load %p : f32
        %flag = dotcompute.load %q acquire grid : i32
  }];
  let arguments = (ins DC_PointerType:$address, OptionalAttr<DC_OrderAttr>:$order,
                       OptionalAttr<DC_ScopeAttr>:$scope);
  let results = (outs DC_Storable:$result);
  let builders = [OpBuilder<(ins "::mlir::Type":$type, "::mlir::Value":$address), [{
    build($_builder, $_state, type, address, OrderAttr(), ScopeAttr());
  }]>, OpBuilder<(ins "::mlir::Type":$type, "::mlir::Value":$address, "Order":$order, "Scope":$scope), [{
    build($_builder, $_state, type, address, $_builder.getAttr<OrderAttr>(order),
          $_builder.getAttr<ScopeAttr>(scope));
  }]>];
  let assemblyFormat =
      "$address `` custom<Ordering>($order, $scope) attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def DC_StoreOp : DC_Op<"store", [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Writes a scalar";
  let description = [{
    Plain, or atomic with an order and a scope, as `load` is.

        dotcompute.store %v, %p : f32
        dotcompute.store %flag, %q release grid : i32
  }];
  let arguments = (ins DC_Storable:$value, DC_PointerType:$address,
                       OptionalAttr<DC_OrderAttr>:$order, OptionalAttr<DC_ScopeAttr>:$scope);
  let builders = [OpBuilder<(ins "::mlir::Value":$value, "::mlir::Value":$address), [{
    build($_builder, $_state, value, address, OrderAttr(), ScopeAttr());
  }]>, OpBuilder<(ins "::mlir::Value":$value, "::mlir::Value":$address, "Order":$order, "Scope":$scope), [{
    build($_builder, $_state, value, address, $_builder.getAttr<OrderAttr>(order),
          $_builder.getAttr<ScopeAttr>(scope));
  }]>];
  let assemblyFormat =
      "$value `,` $address `` custom<Ordering>($order, $scope) attr-dict `:` type($value)";
  let hasVerifier = 1;
}

def DC_AtomicOp : DC_Op<"atomic", [DC_OrdersMemory, AllTypesMatch<["value", "result"]>]> {
  let summary = "Updates a word in one step, and returns what it held";
  let description = [{
    `min` and `max` are signed for integers, and `fmin` and `fmax` for floats. The unsigned and
    bitwise kinds take integers only.

        %old = dotcompute.atomic add %p, %v relaxed grid : i32
  }];
  let arguments = (ins DC_AtomicKindAttr:$kind, DC_PointerType:$address, DC_Word:$value,
                       DC_OrderAttr:$order, DC_ScopeAttr:$scope);
  let results = (outs DC_Word:$result);
  let assemblyFormat = "$kind $address `,` $value $order $scope attr-dict `:` type($value)";
  let hasVerifier = 1;
}

def DC_CompareExchangeOp : DC_Op<"compare_exchange", [
    DC_OrdersMemory, AllTypesMatch<["expected", "desired", "result"]>]> {
  let summary = "Replaces a word if it holds an expected value, and returns what it held";
  let description = [{
    Compares bits, for floats too, and never fails spuriously.

        %old = dotcompute.compare_exchange %p, %expected, %desired relaxed grid : i32
  }];
  let arguments = (ins DC_PointerType:$address, DC_Word:$expected, DC_Word:$desired,
                       DC_OrderAttr:$order, DC_ScopeAttr:$scope);
  let results = (outs DC_Word:$result);
  let assemblyFormat =
      "$address `,` $expected `,` $desired $order $scope attr-dict `:` type($result)";
}

//===----------------------------------------------------------------------===//
// Synchronisation
//===----------------------------------------------------------------------===//

def DC_BarrierOp : DC_Op<"barrier", [DC_OrdersMemory]> {
  let summary = "Waits for every thread of a scope";
  let description = [{
    No thread of `scope` goes on until all have arrived. Each then sees what the others wrote
    before arriving, to spans and shared memory alike. One that has returned no longer counts;
    the others must all arrive at this same op. With no scope, it has the kernel's.

        dotcompute.barrier block
  }];
  let arguments = (ins OptionalAttr<DC_ScopeAttr>:$scope);
  let assemblyFormat = "`` custom<OptionalScope>($scope) attr-dict";
}

def DC_TileBarrierOp : DC_Op<"tile_barrier", [DC_OrdersMemory]> {
  let summary = "Waits for every thread of a tile";
  let description = [{
    As `barrier`, for a tile: a block's threads are numbered with x fastest, and each run of
    `threads` is one. The last may be shorter.

        dotcompute.tile_barrier 8
  }];
  let arguments = (ins ConfinedAttr<I32Attr, [IntPositive, IntMaxValue<1024>]>:$threads);
  let assemblyFormat = "$threads attr-dict";
}

def DC_NamedBarrierOp : DC_Op<"named_barrier", [DC_OrdersMemory]> {
  let summary = "Waits for a number of the block's threads";
  let description = [{
    Threads that arrive with one `id`, at this op or another, go on once there are `count` of them.
    Each then sees what the others wrote before arriving. `id` is 0 to 15 and `count` a multiple of
    32. A warp arrives as a whole, and counts as 32 even if some of its threads have returned.

        dotcompute.named_barrier %id, %count
  }];
  let arguments = (ins I32:$id, I32:$count);
  let assemblyFormat = "$id `,` $count attr-dict";
}

def DC_FenceOp : DC_Op<"fence", [DC_OrdersMemory]> {
  let summary = "Orders this thread's accesses, as the threads of a scope see them";
  let description = [{
    As `std::atomic_thread_fence`. It waits for no thread.

        dotcompute.fence seq_cst grid
  }];
  let arguments = (ins DC_OrderAttr:$order, DC_ScopeAttr:$scope);
  let assemblyFormat = "$order $scope attr-dict";
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Queues
//===----------------------------------------------------------------------===//

class DC_QueueOp<string mnemonic, string meaning, string outcome>
    : DC_Op<mnemonic, [DC_OrdersMemory]> {
  let summary = meaning;
  let description = "`slots` is the `data` of a ring kernel's queue. The result is the index of a "
                    # "slot, which is the thread's until its next queue op or its return. "
                    # outcome # "\n\n    %slot = dotcompute." # mnemonic # " %slots";
  let arguments = (ins DC_PointerType:$slots);
  let results = (outs I32:$result);
  let assemblyFormat = "$slots attr-dict";
}

def DC_TryDequeueOp : DC_QueueOp<"try_dequeue", "Takes the oldest incoming message",
                                 "It is -1 if no message is at hand.">;
def DC_EnqueueOp : DC_QueueOp<"enqueue", "Takes a slot for an outgoing message, waiting for one",
                              "The thread must fill it.">;
def DC_TryEnqueueOp : DC_QueueOp<"try_enqueue", "Takes a slot for an outgoing message, if one is free",
                                 "The thread must fill it. It is -1 if the queue is full.">;

//===----------------------------------------------------------------------===//
// Warps
//===----------------------------------------------------------------------===//

def DC_ShuffleOp : DC_Op<"shuffle", [DC_Convergent, AllTypesMatch<["value", "result"]>]> {
  let summary = "Reads a value from another lane of the warp";
  let description = [{
    The source lane is `operand`, or this lane plus, minus or xor `operand`. A lane keeps its own
    value if the source is outside 0 to 31, or does not run this op with it.

        %next = dotcompute.shuffle down %v, %one : f32
  }];
  let arguments = (ins DC_ShuffleKindAttr:$kind, DC_Scalar:$value, I32:$operand);
  let results = (outs DC_Scalar:$result);
  let assemblyFormat = "$kind $value `,` $operand attr-dict `:` type($value)";
}

def DC_BallotOp : DC_Op<"ballot", [DC_Convergent]> {
  let summary = "Collects one bit from each lane of the warp";
  let description = [{
    Bit n is set if lane n runs this op, with a true `vote`.

        %bits = dotcompute.ballot %positive
  }];
  let arguments = (ins I1:$vote);
  let results = (outs I32:$result);
  let assemblyFormat = "$vote attr-dict";
}

def DC_WarpReduceOp : DC_Op<"warp_reduce", [DC_Convergent, AllTypesMatch<["value", "result"]>]> {
  let summary = "Combines a value across the warp";
  let description = [{
    Every lane that runs this op gets the same result, made from those lanes' values. Floats are
    added as a tree: lanes 16 apart first, then 8, 4, 2 and 1. `min` and `max` are as in `atomic`.

        %total = dotcompute.warp_reduce add %v : i32
  }];
  let arguments = (ins DC_ReduceKindAttr:$kind, DC_Word:$value);
  let results = (outs DC_Word:$result);
  let assemblyFormat = "$kind $value attr-dict `:` type($value)";
  let hasVerifier = 1;
}

#endif
