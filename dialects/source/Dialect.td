#ifndef DCC_DIALECTS_SOURCE_DIALECT_TD
#define DCC_DIALECTS_SOURCE_DIALECT_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"

def Source_Dialect : Dialect {
  let name = "dcsource";
  let cppNamespace = "::dcc::source";
  let summary = "What the diagnostic rules need to know of the source text";
  let description = [{
    A frontend records facts, in terms that fit any language; the rules decide what is wrong, and
    word it. Some facts are *anchors*: the places that a fix may edit. A frontend leaves out an
    anchor where an edit would not be sound, as inside a macro, and the fix is then not offered.
    `dc-drop-source-facts` removes the whole dialect before a module is compiled.
  }];
  let useDefaultAttributePrinterParser = 1;
}

def Source_RangeAttr : AttrDef<Source_Dialect, "Range"> {
  let mnemonic = "range";
  let summary = "a run of bytes in a file";
  let description = [{
    From `begin` up to `end`, in the `dcsource.file` with this path. An empty one is a position.

        #dcsource.range<"k.cpp", 40, 45>
  }];
  let parameters = (ins "::mlir::StringAttr":$path, "unsigned":$begin, "unsigned":$end);
  let assemblyFormat = "`<` $path `,` $begin `,` $end `>`";
}

def Source_Range : OptionalAttr<Source_RangeAttr>;
def Source_Ranges : OptionalAttr<TypedArrayAttrBase<Source_RangeAttr, "ranges">>;
def Source_Locations : TypedArrayAttrBase<LocationAttr, "locations">;

let cppNamespace = "::dcc::source" in {

def Source_Language : I32EnumAttr<"InputLanguage", "a source language", [
  I32EnumAttrCase<"Cpp", 0, "cpp">,
  I32EnumAttrCase<"CSharp", 1, "csharp">,
  I32EnumAttrCase<"OpenCl", 2, "opencl">,
  I32EnumAttrCase<"Cuda", 3, "cuda">
]>;

def Source_Defect : I32EnumAttr<"Defect", "why the host cannot pass a type", [
  I32EnumAttrCase<"Pointer", 0, "pointer">,
  I32EnumAttrCase<"Reference", 1, "reference">,
  I32EnumAttrCase<"Incomplete", 2, "incomplete">,
  I32EnumAttrCase<"Size", 3, "size">,
  I32EnumAttrCase<"Foreign", 4, "foreign">,
  I32EnumAttrCase<"NestedSpan", 5, "nested_span">,
  I32EnumAttrCase<"NotCopyable", 6, "not_copyable">
]>;

def Source_StatementKind : I32EnumAttr<"StatementKind", "a kind of statement", [
  I32EnumAttrCase<"Expression", 0, "expression">,
  I32EnumAttrCase<"Declaration", 1, "declaration">,
  I32EnumAttrCase<"Block", 2, "block">,
  I32EnumAttrCase<"Branch", 3, "branch">,
  I32EnumAttrCase<"Loop", 4, "loop">,
  I32EnumAttrCase<"Other", 5, "other">
]>;

}

#endif
