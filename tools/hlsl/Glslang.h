// One HLSL file, as glslang reads it.
#pragma once

#include "tools/check/SourceFiles.h"
#include "tools/check/SourceOptions.h"

#include <set>

namespace dcc::hlsl {

using Words = std::vector<uint32_t>;

class Source {
public:
  Source(const check::SourceOptions &options, check::SourceFiles &files)
      : options(options), files(files) {}

  /// Call it first.
  Status preprocess();

  /// The functions with `[numthreads]`.
  std::vector<std::string> listEntries() const;

  /// Where a name first stands in the preprocessed text. glslang keeps no order of declarations.
  size_t positionOf(llvm::StringRef name) const;

  /// It may not be valid for Vulkan until it is legalised.
  Result<Words> translate(const std::string &entry);

  /// Reports an error at the first line of the source that has `name`.
  Error refuse(llvm::StringRef name, const std::string &why) const;

private:
  class Run;

  /// Prints what is new in glslang's log. Fails if it has an error, or unless `succeeded`.
  Status report(llvm::StringRef log, bool succeeded);

  const check::SourceOptions &options;
  check::SourceFiles &files;
  const check::SourceFile *main = nullptr;
  std::string preprocessed;
  std::set<std::string> reported;
};

} // namespace dcc::hlsl
