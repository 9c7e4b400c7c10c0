// dcc-run: launches a kernel from a .dcm module. It holds no compiler.

#include "tools/cli/Console.h"
#include "tools/cli/Signals.h"
#include "tools/cli/Version.h"
#include "tools/launch/Run.h"

using namespace dcc;

static constexpr char kUsage[] = R"(Runs a kernel from a module that dcc has compiled.

Usage:
  dcc-run MODULE.dcm [options] name=VALUE...
  dcc-run devices

Options:
)";

static Status run(std::span<const std::string> words) {
  using enum cli::Option::Form;
  launch::LaunchOptions options;
  bool help = false;
  bool version = false;
  cli::OptionTable table = options.table();
  table.push_back({Flag, "--help", "", "print this text", cli::setTrue(help)});
  table.push_back({Flag, "-h", "", "", cli::setTrue(help)});
  table.push_back({Flag, "--version", "", "print the version", cli::setTrue(version)});
  std::vector<std::string> operands = DCC_TRY(cli::parseOptions(table, words));

  if (help)
    return cli::print(concat(kUsage, cli::describeOptions(table), "\n", launch::kAssignmentsHelp));
  if (version)
    return cli::print(concat("dcc-run ", cli::kVersion, "\n"));
  if (words.size() == 1 && words[0] == "devices")
    return launch::listDevices();
  DCC_TRY(options.setOperands(operands));
  return launch::runKernel(DCC_TRY(launch::readModuleFile(options.input)), options);
}

int main(int argc, char **argv) {
  cli::installSignalHandlers();
  return cli::finish(run(std::vector<std::string>(argv + 1, argv + argc)));
}
