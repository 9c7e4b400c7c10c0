#ifndef DCC_DIALECTS_DOTCOMPUTE_TYPES_TD
#define DCC_DIALECTS_DOTCOMPUTE_TYPES_TD

include "dialects/dotcompute/Attributes.td"
include "mlir/IR/AttrTypeBase.td"

class DC_Type<string name, string keyword> : TypeDef<DC_Dialect, name> {
  let mnemonic = keyword;
}

def DC_PointerType : DC_Type<"Pointer", "ptr"> {
  let summary = "an address";
  let description = [{
    A root plus an offset. The memory space is the root's, so one helper serves every space.
    A stored pointer takes 8 bytes.
  }];
}

def DC_SpanType : DC_Type<"Span", "span"> {
  let summary = "a span";
  let description = [{
    A kernel parameter that is a buffer of fewer than 2^31 elements. The element is a *data type*:
    `i1` (a one-byte bool), `i8` to `i64` (signed), `ui8` to `ui64`, `f16`, `f32`, `f64`, a packed
    `vector` of 2 to 4 of these, an `array` or a `struct`. Data types tell the host what to pass;
    accesses have their own types.

        !dotcompute.span<const f32>
  }];
  let parameters = (ins "::mlir::Type":$element, "bool":$readOnly);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def DC_ArrayType : DC_Type<"Array", "array"> {
  let summary = "an array";
  let description = [{
    A data type: `count` elements with no gaps.

        !dotcompute.array<3, f32>
  }];
  let parameters = (ins "int64_t":$count, "::mlir::Type":$element);
  let assemblyFormat = "`<` $count `,` $element `>`";
  let genVerifyDecl = 1;
}

def DC_StructType : DC_Type<"Struct", "struct"> {
  let summary = "a struct";
  let description = [{
    A data type with the host's layout, which the frontend states in bytes.

        !dotcompute.struct<"Rule", size 8, align 4, [<"shift", f32 at 0>, <"floor", i16 at 4>]>
  }];
  let parameters = (ins "::mlir::StringAttr":$name, "int64_t":$size, "int64_t":$alignment,
                        OptionalArrayRefParameter<"FieldAttr">:$fields);
  let assemblyFormat =
      "`<` $name `,` `size` $size `,` `align` $alignment (`,` ` ` `[` $fields^ `]`)? `>`";
  let genVerifyDecl = 1;
}

#endif
