#ifndef DCC_DIALECTS_SOURCE_OPS_TD
#define DCC_DIALECTS_SOURCE_OPS_TD

include "dialects/source/Dialect.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Source_Op<string mnemonic, list<Trait> traits = []> : Op<Source_Dialect, mnemonic, traits>;

class Source_Fact<string mnemonic, string parent> : Source_Op<mnemonic, [HasParent<parent>]> {
  let assemblyFormat = "attr-dict";
}

class Source_Group<string mnemonic, list<Trait> traits>
    : Source_Op<mnemonic, traits # [SingleBlock, NoTerminator, NoRegionArguments]> {
  let regions = (region AnyRegion:$contents);
}

def Source_ThreadExitOp : Source_Op<"thread_exit", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Marks a return statement of a kernel";
  let description = [{
    The one op that stands in a kernel's body. A thread that gets here has returned, and so does not
    skip the barriers that follow. The op does nothing; its effects only keep it in place.
  }];
  let assemblyFormat = "attr-dict";
}

def Source_FactsOp : Source_Group<"facts", [IsolatedFromAbove, HasParent<"::mlir::ModuleOp">]> {
  let summary = "Holds the facts of a translation unit";
  let description = [{
    `language` chooses how messages and fixes are spelled.

        dcsource.facts cpp {
          dcsource.function "sum" attributes {kernel, result_type = "float"} {}
        }
  }];
  let arguments = (ins Source_Language:$language);
  let assemblyFormat = "$language attr-dict-with-keyword $contents";
}

def Source_FileOp : Source_Fact<"file", "FactsOp"> {
  let summary = "The text that ranges refer to";
  let description = [{
    All the bytes of the file, as the frontend read them.

        dcsource.file "k.cpp" "void f() {}"
  }];
  let arguments = (ins StrAttr:$path, StrAttr:$text);
  let assemblyFormat = "$path $text attr-dict";
}

def Source_PragmaOp : Source_Fact<"pragma", "FactsOp"> {
  let summary = "A pragma that turns rules off or on";
  let description = [{
    `verb` and `rules` are as written, and may be wrong. Pragmas stand in the order that they were
    read in. `covers` is the text from this one to the next, with both ends included.

        dcsource.pragma "disable" ["DC006"] covers [loc("k.cpp":3:1 to 9:1)]
  }];
  let arguments = (ins StrAttr:$verb, StrArrayAttr:$rules, Source_Locations:$covers);
  let assemblyFormat = "$verb $rules `covers` $covers attr-dict";
}

//===----------------------------------------------------------------------===//
// Signatures
//===----------------------------------------------------------------------===//

def Source_FunctionOp : Source_Group<"function", [HasParent<"FactsOp">]> {
  let summary = "A function that is marked as a kernel, or could be";
  let description = [{
    A marked function that breaks a fatal rule has this op, and no `dotcompute.kernel`.

    | Attribute | The function |
    |---|---|
    | `kernel` | is marked as a kernel |
    | `result_type` | returns this type, and not void |
    | `result_element` | could store its result in a span of this type |
    | `receiver`, `uses_receiver` | is called on an object; needs that object |
    | `coroutine` | can suspend |
    | `documented` | has a documentation comment |
    | `exported` | is visible outside its file and its class |
    | `referenced` | is named by other code |
    | `library` | is written for other files to call: it is inline, or in an included file |
    | `host_only` | does what no kernel can |
    | `reads_indices`, `reads_rows` | reads a thread's or block's index; reads one along y or z |
    | `generic` | is an instance of a template |

    It holds its parameters; its declarations, if all can be edited; and its returns, likewise.
  }];
  let arguments = (ins StrAttr:$function_name, UnitAttr:$kernel, OptionalAttr<StrAttr>:$result_type,
                       OptionalAttr<StrAttr>:$result_element, UnitAttr:$receiver,
                       UnitAttr:$uses_receiver, UnitAttr:$coroutine, UnitAttr:$documented,
                       UnitAttr:$exported, UnitAttr:$referenced, UnitAttr:$library,
                       UnitAttr:$host_only, UnitAttr:$reads_indices, UnitAttr:$reads_rows,
                       UnitAttr:$generic);
  let assemblyFormat = "$function_name attr-dict-with-keyword $contents";
}

def Source_ParameterOp : Source_Fact<"parameter", "FunctionOp"> {
  let summary = "A parameter, and what is wrong with its type";
  let description = [{
    `defect` is why the host cannot pass it. `culprit` is the type at fault; if that is a member's,
    `member` is the path to it. A container that is used only as a span could be has the span's
    `element`, and the `types` to replace. A read-only span has `marks`, as in `read_only_write`.

        dcsource.parameter "p" defect pointer {culprit = "float *"}
  }];
  let arguments = (ins StrAttr:$parameter_name, UnitAttr:$unnamed, UnitAttr:$span,
                       OptionalAttr<Source_Defect>:$defect, OptionalAttr<StrAttr>:$culprit,
                       OptionalAttr<StrAttr>:$member, OptionalAttr<LocationAttr>:$member_location,
                       OptionalAttr<StrAttr>:$element, Source_Ranges:$types, Source_Ranges:$marks);
  let assemblyFormat = "$parameter_name (`defect` $defect^)? attr-dict";
}

def Source_DeclarationOp : Source_Fact<"declaration", "FunctionOp"> {
  let summary = "The anchors in one declaration of a function";
  let description = [{
    | Attribute | Is |
    |---|---|
    | `start` | where it starts, with its attributes |
    | `specifiers` | where an attribute or `static` can go |
    | `result_type` | the type that it returns |
    | `next_parameter` | what a further parameter would replace |
    | `qualifiers` | what a static member cannot have; absent if it cannot be static |
    | `marker` | the kernel attribute, if another can follow it in its list |
    | `order` | the argument of the consistency attribute, if it is `ordered` |
    | `suspensions` | what makes it a coroutine, if removing that changes no result |

    The first declaration comes first.
  }];
  let arguments = (ins Source_RangeAttr:$start, Source_RangeAttr:$specifiers,
                       Source_Range:$result_type, Source_Range:$next_parameter,
                       Source_Range:$qualifiers, Source_Range:$marker, Source_Range:$order,
                       UnitAttr:$ordered, UnitAttr:$definition, Source_Ranges:$suspensions);
}

def Source_ReturnOp : Source_Fact<"return", "FunctionOp"> {
  let summary = "A statement that returns a value";
  let description = [{
    `in_block` if it is directly in a block, and `last` if it ends the function. A `pure` value has
    no effect but to be computed; a `loose` one needs parentheses to be assigned.
  }];
  let arguments = (ins Source_RangeAttr:$range, Source_RangeAttr:$value, UnitAttr:$in_block,
                       UnitAttr:$last, UnitAttr:$pure, UnitAttr:$loose);
}

def Source_ReadOnlyWriteOp : Source_Fact<"read_only_write", "FactsOp"> {
  let summary = "A write through a read-only span, which the frontend could not compile";
  let description = [{
    It is `indirect` if the code only asks for the right to write, as by passing an element to a
    function that may change it. `marks` is the text that makes the span read-only, in each
    declaration that it passes through.

        dcsource.read_only_write "data"
  }];
  let arguments = (ins StrAttr:$span, UnitAttr:$indirect, Source_Ranges:$marks);
  let assemblyFormat = "$span attr-dict";
}

//===----------------------------------------------------------------------===//
// Bodies
//===----------------------------------------------------------------------===//

def Source_BodyOp : Source_Group<"body", [HasParent<"FactsOp">]> {
  let summary = "The statements of a function that was compiled";
  let description = [{
    It has its function's location. A template has one for each instance, and a fix must suit all.
    `thread_ids` are the reads of the thread's index along x, if the function and its callees read
    that index in no other way; `tight_thread_ids` are those of them that are an operator's operand.
  }];
  let arguments = (ins UnitAttr:$returns_value, Source_Ranges:$thread_ids,
                       Source_Ranges:$tight_thread_ids);
  let assemblyFormat = "attr-dict-with-keyword $contents";
}

def Source_StatementOp : Source_Group<"statement", [ParentOneOf<["BodyOp", "StatementOp"]>]> {
  let summary = "A statement, with the statements and anchors in it";
  let description = [{
    Its location is a range that holds the locations of its ops. It `synchronizes` if it reaches a
    barrier or a warp operation, and `jumps` if control may leave it, or enter it, by a jump.

    A loop that is `stepped` advances in its header. If it counts up by ones to a bound, it has the
    name of its `counter`, that variable's `first` value, and the `step`. A `loose` first value needs
    parentheses to be added to.
  }];
  let arguments = (ins Source_StatementKind:$kind, Source_Range:$range, UnitAttr:$synchronizes,
                       UnitAttr:$jumps, UnitAttr:$stepped, Source_Range:$counter,
                       Source_Range:$first, Source_Range:$step, UnitAttr:$loose);
  let assemblyFormat = "$kind attr-dict-with-keyword $contents";
}

def Source_SubscriptOp : Source_Fact<"subscript", "StatementOp"> {
  let summary = "An element of a span, named by its index";
  let description = [{
    `accesses` are the locations that its loads and stores may have. One with no `span` cannot be
    guarded.

    | Attribute | Meaning |
    |---|---|
    | `pure` | The index can be computed twice |
    | `loose` | The index needs parentheses to be compared |
    | `unsigned_index` | The index cannot be negative |
    | `leading` | The statement always uses the element, and the index can be computed before it |
    | `target` | The element is assigned to |
    | `read`, `zero` | The expression that only reads it, and a value that can stand in for that |
    | `tight` | `read` is an operator's operand |
    | `needed` | What is read goes to a variable or to shared memory, which must get some value |
  }];
  let arguments = (ins Source_Locations:$accesses, Source_Range:$span, Source_Range:$index,
                       UnitAttr:$pure, UnitAttr:$loose, UnitAttr:$unsigned_index,
                       UnitAttr:$leading, UnitAttr:$target, Source_Range:$read,
                       OptionalAttr<StrAttr>:$zero, UnitAttr:$tight, UnitAttr:$needed);
}

def Source_AmbiguousIdOp : Source_Fact<"ambiguous_id", "FactsOp"> {
  let summary = "A name for the thread's index in the launch, which some take for that in the block";
  let description = [{
    It has the location of the `dotcompute.thread_id` that it stands for. `local` is the name that
    could take the place of `range` to give the index in the block.
  }];
  let arguments = (ins Source_RangeAttr:$range, StrAttr:$local);
}

def Source_UpdateOp : Source_Fact<"update", "StatementOp"> {
  let summary = "An expression such as `a += x`, `a++` or `a = a + x`, whose value is not used";
  let description = [{
    Its location is that of the store, and `arithmetic` that of the operation. `kind` is `add`,
    `sub`, `and`, `or` or `xor`, in the case that the language's atomics have. With no `amount`, that
    is 1; a `loose` one needs parentheses to be multiplied. It is `atomic` if an atomic of that kind computes the same.
  }];
  let arguments = (ins StrAttr:$kind, LocationAttr:$arithmetic, Source_RangeAttr:$range,
                       Source_RangeAttr:$target, Source_Range:$amount, UnitAttr:$loose,
                       UnitAttr:$atomic);
}

#endif
