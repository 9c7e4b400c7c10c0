#include "runtime/sanitize/Wording.h"

#include "runtime/support/Concat.h"

#include <algorithm>
#include <utility>

namespace dcc::sanitize {

using runtime::Extent;

static Extent split(uint64_t number, const Extent &extent) {
  auto rest = static_cast<int64_t>(number);
  return {rest % extent[0], rest / extent[0] % extent[1], rest / extent[0] / extent[1]};
}

static std::string countElements(int64_t count) {
  return concat(count, count == 1 ? " element" : " elements");
}

static std::string_view verbOf(abi::Access access) {
  constexpr std::string_view kVerbs[] = {"reads", "writes", "atomically reads", "atomically writes",
                                         "atomically updates"};
  return kVerbs[static_cast<size_t>(access)];
}

void Wording::add(Finding &finding, uint32_t site, std::string text) const {
  uint32_t next = table.siteList[site].location;
  if (next == abi::kNone) {
    finding.push_back({{}, std::move(text)});
    return;
  }
  for (; next != abi::kNone; next = table.locationList[next].caller) {
    const abi::Location &location = table.locationList[next];
    finding.push_back({{table.text + location.file, location.line, location.column},
                       std::exchange(text, "called from here")});
  }
}

std::string Wording::nameThread(Thread thread) const {
  Extent threads = geometry.threads();
  size_t axes = threads[2] > 1 ? 3 : threads[1] > 1 ? 2 : 1;
  auto spell = [&](const Extent &index) {
    return axes == 1 ? concat(index[0])
                     : concat("(", join(std::span(index).first(axes), ", "), ")");
  };
  if (!table.groupsAreBlocks)
    return "thread " + spell(split(thread, threads));
  uint64_t blockThreads = runtime::volumeOf(geometry.block);
  Extent block = split(thread / blockThreads, geometry.grid);
  Extent within = split(thread % blockThreads, geometry.block);
  Extent id;
  for (size_t axis = 0; axis < id.size(); ++axis)
    id[axis] = block[axis] * geometry.block[axis] + within[axis];
  if (threads == geometry.block)
    return "thread " + spell(id);
  return concat("thread ", spell(id), " (thread ", spell(within), " of block ", spell(block), ")");
}

std::string Wording::nameRoot(uint32_t root) const {
  std::string_view name = table.text + table.rootList[root].name;
  if (!name.empty())
    return concat("'", name, "'");
  switch (table.rootList[root].memory) {
  case abi::Memory::Shared:
    return "a shared array";
  case abi::Memory::DynamicShared:
    return "dynamic shared memory";
  case abi::Memory::Constant:
    return "a constant table";
  default:
    return "a local object";
  }
}

int64_t Wording::getElementBytes(uint32_t site, uint32_t root) const {
  const abi::Root &memory = table.rootList[root];
  if (memory.memory == abi::Memory::Span)
    return std::max<int64_t>(1, kernel.parameters[memory.parameter].type.size);
  return table.siteList[site].elementBytes;
}

std::string Wording::describe(const Touch &touch, uint32_t root) const {
  int64_t bytes = getElementBytes(touch.site, root);
  int64_t index = touch.offset / bytes - (touch.offset % bytes < 0 ? 1 : 0);
  return concat(nameThread(touch.thread), " ", verbOf(table.siteList[touch.site].access), " ",
                nameRoot(root), " at index ", index);
}

std::string Wording::describe(const Touch &touch) const {
  return describe(touch, table.siteList[touch.site].root);
}

Finding Wording::outOfBounds(const abi::Link &link, int lane, Thread thread) const {
  const abi::Site &site = table.siteList[link.site];
  auto column = [&](int index) { return link.columns[index][lane]; };
  auto root = static_cast<uint32_t>(column(0));
  int64_t offset = column(1);
  int64_t rootBytes = column(2);
  std::string who = concat(nameThread(thread), " ", verbOf(site.access));
  std::string text;
  if (root == 0 || root >= table.roots)
    text = who + " through a pointer that is null or was never set";
  else if (offset >= 0 && offset <= rootBytes - site.bytes)
    text = concat(who, " a subspan of ", nameRoot(root), " at index ", column(3), ", but it has ",
                  countElements(column(4)));
  else
    text = concat(describe({link.site, thread, offset}, root), ", but it has ",
                  countElements(rootBytes / getElementBytes(link.site, root)));
  Finding finding;
  add(finding, link.site, "out-of-bounds access: " + text);
  return finding;
}

Finding Wording::race(const Race &race) const {
  Finding finding;
  add(finding, race.later.site, "data race: " + describe(race.later));
  add(finding, race.earlier.site, describe(race.earlier) + " here, and nothing orders the two");
  return finding;
}

Finding Wording::unwritten(const Touch &read) const {
  Finding finding;
  add(finding, read.site,
      concat("uninitialized shared memory: ", describe(read),
             ", which no thread of its block has written"));
  return finding;
}

Finding Wording::divergence(const Divergence &divergence) const {
  std::string other = nameThread(divergence.other);
  bool waitsElsewhere = divergence.otherPlace < Block::kEnded;
  std::string cause = other + " goes past it without having returned";
  if (divergence.cause == Divergence::Cause::TooFew)
    cause = "fewer threads arrive than its count";
  else if (waitsElsewhere)
    cause = other + " waits at a different one";
  Finding finding;
  add(finding, divergence.site,
      concat("divergent barrier: ", nameThread(divergence.waiter), " waits here, but ", cause));
  if (waitsElsewhere)
    add(finding, divergence.otherPlace, other + " waits here");
  return finding;
}

} // namespace dcc::sanitize
