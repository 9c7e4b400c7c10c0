#include "runtime/sanitize/Sanitizer.h"

#include "runtime/cpu/CpuDevice.h"
#include "runtime/cpu/SharedObject.h"
#include "runtime/sanitize/Checker.h"

namespace dcc::sanitize {
namespace {

using runtime::Argument;
using runtime::Geometry;
using runtime::Kernel;
using runtime::Launch;

class SanitizedLaunch final : public Launch {
public:
  SanitizedLaunch(std::unique_ptr<Launch> launch, const abi::Table *table, abi::Link &link,
                  Kernel kernel, const Geometry &geometry, std::span<const Argument> arguments,
                  FindingHandler report)
      : launch(std::move(launch)), table(table), link(link), kernel(std::move(kernel)),
        geometry(geometry), arguments(arguments.begin(), arguments.end()), report(report) {}

  Status run() override {
    Checker checker(table, link, kernel, geometry);
    DCC_TRY(checker.start(arguments));
    Status status = launch->run();
    if (checker.getFinding().empty())
      return status;
    report(checker.getFinding());
    return Error{ErrorCode::KernelFault, ""};
  }

  Result<double> time() override {
    return runtime::timeOnHost([&] { return run(); });
  }

  Status copyBack() override { return launch->copyBack(); }

private:
  std::unique_ptr<Launch> launch;
  Table table;
  abi::Link &link;
  Kernel kernel;
  Geometry geometry;
  std::vector<Argument> arguments;
  FindingHandler report;
};

} // namespace

Result<std::unique_ptr<runtime::Device>> openDevice(FindingHandler report) {
  auto wrap = [report](std::unique_ptr<Launch> launch, const runtime::SharedObject &image,
                       const Kernel &kernel, const Geometry &geometry,
                       std::span<const Argument> arguments) -> Result<std::unique_ptr<Launch>> {
    const auto *table =
        static_cast<const abi::Table *>(image.find(abi::kTablePrefix + kernel.name));
    const auto *link = static_cast<const abi::Link *>(image.find(abi::kLinkPrefix + kernel.name));
    if (!table || !link)
      return Error{ErrorCode::BadInput,
                   concat("kernel '", kernel.name, "' was not compiled for the sanitizer")};
    return std::make_unique<SanitizedLaunch>(std::move(launch), table,
                                             const_cast<abi::Link &>(*link), kernel, geometry,
                                             arguments, report);
  };
  return runtime::openWrappedCpuDevice({.workers = 1}, wrap);
}

} // namespace dcc::sanitize
