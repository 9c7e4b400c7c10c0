#include "runtime/cuda/Code.h"

#include "runtime/abi/cuda_abi.h"
#include "runtime/cuda/ImageChoice.h"
#include "runtime/support/Rounding.h"

#include <bit>

namespace dcc::runtime::cuda {

static Result<CUmodule> loadModule(const Image &image, int maxRegisters) {
  std::string log(size_t{16} << 10, '\0');
  std::vector<int> options = {CU_JIT_ERROR_LOG_BUFFER};
  std::vector<void *> values = {log.data()};
  auto addNumber = [&](int option, uintptr_t number) {
    options.push_back(option);
    values.push_back(std::bit_cast<void *>(number));
  };
  addNumber(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, log.size());
  if (maxRegisters > 0)
    addNumber(CU_JIT_MAX_REGISTERS, maxRegisters);
  if (isPtx(image) && image.bytes.find("\t.file\t") != std::string::npos)
    addNumber(CU_JIT_GENERATE_LINE_INFO, 1);

  CUmodule module = nullptr;
  Status loaded = api().cuModuleLoadDataEx(&module, image.bytes.c_str(), options.size(),
                                           options.data(), values.data());
  if (loaded.ok())
    return module;
  log.erase(log.find_last_not_of(std::string_view("\n\0", 2)) + 1);
  return Error{
      loaded.error().code,
      concat("cannot load the CUDA image: ", loaded.error().cause, log.empty() ? "" : "\n", log),
      loaded.error().remedy};
}

static Result<Function> findFunction(CUmodule module, const Entry &entry) {
  Function function;
  DCC_TRY(api().cuModuleGetFunction(&function.handle, module, entry.symbol.c_str()));
  auto get = [&](int &value, int attribute) {
    return api().cuFuncGetAttribute(&value, attribute, function.handle);
  };
  DCC_TRY(get(function.maxBlockThreads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
  DCC_TRY(get(function.registers, CU_FUNC_ATTRIBUTE_NUM_REGS));
  DCC_TRY(get(function.staticSharedBytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
  if (int64_t preference = entry[abi::kCudaCachePreference];
      preference != CU_FUNC_CACHE_PREFER_NONE)
    DCC_TRY(api().cuFuncSetCacheConfig(function.handle, static_cast<int>(preference)));
  return function;
}

Result<std::unique_ptr<Code>> Code::load(SharedContext context, const Image &image) {
  auto code = std::make_unique<Code>(std::move(context), image);
  Context::Scope scope = DCC_TRY(code->context->enter());
  DCC_TRY(code->moduleWith(0));
  return code;
}

Result<CUmodule> Code::moduleWith(int maxRegisters) {
  std::lock_guard lock(mutex);
  if (!modules.contains(maxRegisters)) {
    CUmodule module = DCC_TRY(loadModule(image, maxRegisters));
    modules.try_emplace(maxRegisters, context, module, api().cuModuleUnload);
  }
  return modules.at(maxRegisters).get();
}

Result<Function> Code::find(const Entry &entry) {
  return findFunction(DCC_TRY(moduleWith(0)), entry);
}

Result<Function> Code::findForBlockOf(int64_t threads, const Entry &entry) {
  if (!isPtx(image))
    return find(entry);
  // A GPU deals registers to four warps at a time, in multiples of eight a thread.
  constexpr int kThreadGrain = 128;
  constexpr int kRegisterGrain = 8;
  int registers = context->gpu.registersPerBlock / static_cast<int>(roundUp(threads, kThreadGrain));
  return findFunction(DCC_TRY(moduleWith(registers / kRegisterGrain * kRegisterGrain)), entry);
}

} // namespace dcc::runtime::cuda
