#include "backends/cpu/Target.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/AArch64TargetParser.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

namespace dcc {

/// The extensions that kernels gain from. Leaving out the rest lets a module run on more machines.
static constexpr StringLiteral kUsefulFeatures[] = {
    "sse3",        "ssse3",        "sse4.1",         "sse4.2",   "popcnt",   "avx",
    "avx2",        "bmi",          "bmi2",           "f16c",     "fma",      "lzcnt",
    "avx512f",     "avx512bw",     "avx512cd",       "avx512dq", "avx512vl", "avx512vbmi",
    "avx512vbmi2", "avx512bitalg", "avx512vpopcntdq"};

static StringMap<bool> getFeaturesOf(StringRef name) {
  SmallVector<StringRef> listed;
  X86::getFeaturesForCPU(name, listed);
  StringMap<bool> features;
  for (StringRef feature : listed) {
    features[feature] = true;
    X86::updateImpliedFeatures(feature, true, features);
  }
  return features;
}

Expected<CpuTarget> CpuTarget::get(StringRef name) {
  if (name == "armv8-a" || (name != "generic" && AArch64::parseCpu(name)))
    return CpuTarget{
        "aarch64-unknown-linux-gnu", name == "armv8-a" ? "generic" : name.str(), {"neon"}};
  bool native = name == "native";
  if (!native && X86::parseArchX86(name, /*Only64Bit=*/true) == X86::CK_None)
    return createStringError("unknown CPU '" + name +
                             "'; try native, x86-64, x86-64-v2, x86-64-v3 or x86-64-v4");
  StringMap<bool> present = native ? sys::getHostCPUFeatures() : getFeaturesOf(name);
  CpuTarget target{"x86_64-unknown-linux-gnu", (native ? sys::getHostCPUName() : name).str(), {}};
  for (StringRef feature : kUsefulFeatures)
    if (present.lookup(feature))
      target.features.push_back(feature.str());
  return target;
}

unsigned CpuTarget::getVectorBits() const {
  if (is_contained(features, "avx512vl"))
    return 512;
  return is_contained(features, "avx2") ? 256 : 128;
}

} // namespace dcc
