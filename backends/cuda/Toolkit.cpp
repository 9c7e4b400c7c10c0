#include "backends/cuda/Toolkit.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace dcc {

static constexpr StringLiteral kLibdevice = "nvvm/libdevice/libdevice.10.bc";
static constexpr StringLiteral kPtxas = "bin/ptxas";

/// A toolkit that the user names is the only candidate.
static SmallVector<std::string> listRoots(const std::string &given) {
  if (!given.empty())
    return {given};
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
    if (std::string value = sys::Process::GetEnv(variable).value_or(""); !value.empty())
      return {value};
  SmallVector<std::string> roots;
  SmallString<128> path;
  if (ErrorOr<std::string> ptxas = sys::findProgramByName("ptxas");
      ptxas && !sys::fs::real_path(*ptxas, path))
    roots.emplace_back(sys::path::parent_path(sys::path::parent_path(path)));
  if (!is_contained(roots, "/usr/local/cuda"))
    roots.emplace_back("/usr/local/cuda");
  return roots;
}

Expected<std::string> CudaToolkit::find(StringRef part) const {
  SmallVector<std::string> roots = listRoots(root);
  for (const std::string &candidate : roots)
    if (std::string path = (candidate + "/" + part).str(); sys::fs::exists(path))
      return path;
  return createStringError("no CUDA toolkit was found: there is no " + part + " under '" +
                           join(roots, "' or '") +
                           "'; name a toolkit with --cuda-path or CUDA_HOME");
}

Expected<std::string> CudaToolkit::findLibdevice() const { return find(kLibdevice); }

std::vector<std::string> CudaToolkit::listCandidates() const {
  std::vector<std::string> paths;
  for (const std::string &candidate : listRoots(root))
    for (StringRef part : {kLibdevice, kPtxas})
      paths.push_back((candidate + "/" + part).str());
  return paths;
}

static Expected<std::string> readFile(const Twine &path) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> file = MemoryBuffer::getFile(path);
  if (!file)
    return createFileError(path, file.getError());
  return (*file)->getBuffer().str();
}

/// `log` is what `ptxas -v` prints. It leaves out a figure that is zero.
static std::vector<KernelUsage> readUsage(StringRef log) {
  std::vector<KernelUsage> usage;
  for (StringRef text : drop_begin(split(log, "Compiling entry function '"))) {
    auto numberBefore = [&](const Twine &unit) {
      SmallVector<StringRef> groups;
      int64_t number = 0;
      if (Regex(("([0-9]+) " + unit).str()).match(text, &groups))
        to_integer(groups[1], number);
      return number;
    };
    usage.push_back({text.split('\'').first.str(), numberBefore("registers"),
                     numberBefore("bytes smem"), numberBefore("bytes stack frame"),
                     numberBefore("bytes spill stores"), numberBefore("bytes spill loads")});
  }
  return usage;
}

Expected<Cubin> CudaToolkit::assemble(StringRef ptx, StringRef architecture, unsigned optLevel,
                                      bool lineInfo, bool isRelocatable) const {
  Expected<std::string> ptxas = find(kPtxas);
  if (!ptxas)
    return ptxas.takeError();
  SmallString<128> folder;
  if (std::error_code error = sys::fs::createUniqueDirectory("dcc", folder))
    return createStringError("cannot make a temporary folder: " + error.message());
  scope_exit cleanUp([&] { std::ignore = sys::fs::remove_directories(folder); });
  std::string input = (folder + "/kernels.ptx").str();
  std::string output = (folder + "/kernels.cubin").str();
  std::string logPath = (folder + "/log").str();
  if (Error error = writeToOutput(input, [&](raw_ostream &os) {
        // Unless a source has a time other than 0, ptxas puts the file's own in the cubin.
        for (StringRef line : split(ptx, '\n'))
          os << line << (line.starts_with("\t.file\t") ? ", 1, 0\n" : "\n");
        return Error::success();
      }))
    return error;

  std::string level = "-O" + utostr(optLevel);
  SmallVector<StringRef> arguments = {*ptxas,       "-v", level,  "-arch",
                                      architecture, "-o", output, input};
  if (lineInfo)
    arguments.push_back("-lineinfo");
  if (isRelocatable)
    arguments.push_back("--compile-only");
  std::string whyNot;
  int status =
      sys::ExecuteAndWait(*ptxas, arguments, std::nullopt, {"", logPath, logPath}, 0, 0, &whyNot);
  if (status < 0)
    return createStringError("cannot run '" + *ptxas + "': " + whyNot);
  Expected<std::string> log = readFile(logPath);
  if (!log)
    return log.takeError();
  if (status != 0)
    return createStringError("ptxas cannot build for " + architecture + ":\n" +
                             StringRef(*log).trim());
  Expected<std::string> bytes = readFile(output);
  if (!bytes)
    return bytes.takeError();
  return Cubin{std::move(*bytes), readUsage(*log)};
}

} // namespace dcc
