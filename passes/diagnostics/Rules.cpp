#include "passes/diagnostics/Rules.h"
#include "llvm/ADT/STLExtras.h"

namespace dcc {

static constexpr Rule kRules[] = {
    {1, "DC001", "A function should be a kernel", Rule::Warning, Rule::Advice, 3},
    {2, "DC002", "A kernel must return void", Rule::Error, Rule::Fatal, 0},
    {3, "DC003", "A kernel must be static", Rule::Error, Rule::Fatal, 0},
    {4, "DC004", "Unsupported parameter type", Rule::Error, Rule::Fatal, 0},
    {5, "DC005", "Write to a read-only span", Rule::Error, Rule::Fatal, 0},
    {6, "DC006", "Missing bounds check", Rule::Warning, Rule::Ordinary, 1},
    {7, "DC007", "Non-linear access", Rule::Warning, Rule::Advice, 3},
    {8, "DC008", "A kernel cannot be asynchronous", Rule::Error, Rule::Fatal, 0},
    {9, "DC009", "The thread's index is not used", Rule::Warning, Rule::Ordinary, 2},
    {10, "DC010", "Wasteful threading pattern", Rule::Warning, Rule::Advice, 3},
    {11, "DC011", "Passes over memory could be fused", Rule::Info, Rule::Advice, 4},
    {12, "DC012", "A kernel has no documentation", Rule::Warning, Rule::Advice, 4},
    {101, "DC101", "Some threads skip a barrier", Rule::Error, Rule::Ordinary, 1},
    {102, "DC102", "Data race", Rule::Warning, Rule::Ordinary, 1},
    {103, "DC103", "Spin-wait under relaxed consistency", Rule::Warning, Rule::Ordinary, 1},
    {104, "DC104", "ThreadId is used as the index in the block", Rule::Error, Rule::Ordinary, 1},
};

llvm::ArrayRef<Rule> getRules() { return kRules; }

const Rule &getRule(int number) {
  return *llvm::find_if(kRules, [&](const Rule &rule) { return rule.number == number; });
}

const Rule *findRule(llvm::StringRef id) {
  const Rule *found =
      llvm::find_if(kRules, [&](const Rule &rule) { return rule.id.equals_insensitive(id); });
  return found == std::end(kRules) ? nullptr : found;
}

} // namespace dcc
