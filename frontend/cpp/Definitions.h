// Finds the functions that a translation unit defines, and tells what kind each is.
#pragma once

#include "clang/AST/DeclCXX.h"

namespace dcc {

/// The user's functions, with templates and their instances, and any other that has a dc attribute.
llvm::SmallVector<const clang::FunctionDecl *> findDefinitions(const clang::ASTContext &ast);

/// A template's instance is a kernel only if the user asks for it by name, or launches it.
bool isExported(const clang::FunctionDecl *decl);

/// Whether a macro of the built-in headers, such as `__shared__`, has put `mark` on `decl`.
bool hasMark(const clang::Decl *decl, llvm::StringRef mark);

/// Whether `variable` is in shared memory: `__local` or `__shared__`.
bool isSharedVariable(const clang::VarDecl *variable);
/// Whether its memory comes with a launch: it is shared, or a device variable that may change.
bool isLaunchVariable(const clang::VarDecl *variable);

/// None, in C.
llvm::ArrayRef<clang::CXXBaseSpecifier> getBases(const clang::RecordDecl *record);

/// The first parameter that is an image or a sampler; else null.
const clang::ParmVarDecl *findImageParameter(const clang::FunctionDecl *decl);

bool hasReceiver(const clang::FunctionDecl *decl);
bool isCoroutine(const clang::FunctionDecl *decl);

/// Whether Clang recovered from an error in it.
bool containsErrors(const clang::FunctionDecl *decl);

/// The function as it is written: the template, for an instance.
const clang::FunctionDecl *getWritten(const clang::FunctionDecl *decl);

/// Unnamed parameters, and those of a pack, get names that the host can tell apart.
llvm::SmallVector<std::string> nameParameters(const clang::FunctionDecl *decl);

/// Visits `node`, which may be null, and all that is in it, parents first.
void forEachNode(const clang::Stmt *node, llvm::function_ref<void(const clang::Stmt *)> visit);

} // namespace dcc
