// Tells the host code in a file of CUDA C from what its kernels need.
#pragma once

namespace dcc {

class CudaTokens;
class HeldErrors;
class ModuleEmitter;

/// Drops the diagnostics that cannot bear on a kernel: with no toolkit, host code is full of them.
/// Those in a function go to the module's `hiddenErrors`. Marks the variables that the host sets.
void ignoreHostCode(ModuleEmitter &module, const CudaTokens &tokens, HeldErrors &held);

} // namespace dcc
