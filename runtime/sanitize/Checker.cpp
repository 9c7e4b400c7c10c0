#include "runtime/sanitize/Checker.h"

#include <algorithm>

namespace dcc::sanitize {

static constexpr char kOutOfMemory[] = "there is not enough memory to sanitize this launch";

Checker::Checker(const Table &table, abi::Link &link, const runtime::Kernel &kernel,
                 const runtime::Geometry &geometry)
    : table(table), link(link), kernel(kernel), geometry(geometry),
      states(reinterpret_cast<int64_t *>(&link + 1), table.roots),
      groupThreads(table.groupsAreBlocks ? runtime::volumeOf(geometry.block)
                                         : geometry.threads()[0]),
      usages(table.roots), spans(table.roots), order(groupThreads), barriers(table, order, blocks),
      wording(table, kernel, geometry) {
  for (const abi::Site &site : table.siteList) {
    if (site.event != abi::Event::Access && site.event != abi::Event::OrderedAccess)
      continue;
    Usage usage = {.cellBytes = site.bytes};
    usage.has[static_cast<size_t>(site.access)] = site.event == abi::Event::Access;
    usages[site.root].add(usage);
  }
}

Status Checker::start(std::span<const runtime::Argument> arguments) {
  link = {};
  link.report = report;
  link.checker = this;
  std::ranges::fill(states, abi::kWatched);
  return watchSpans(arguments);
}

/// The spans of a command line are the same buffer, or are apart.
Status Checker::watchSpans(std::span<const runtime::Argument> arguments) {
  std::map<const void *, std::vector<uint32_t>> buffers;
  for (uint32_t root = 0; root < table.roots; ++root)
    if (table.rootList[root].memory == abi::Memory::Span)
      buffers[arguments[table.rootList[root].parameter].data].push_back(root);
  auto getElementBytes = [&](uint32_t root) {
    return kernel.parameters[table.rootList[root].parameter].type.size;
  };

  for (const auto &[data, roots] : buffers) {
    Usage usage;
    int64_t bytes = 0;
    bool isOwned = geometry.threads()[1] == 1 && geometry.threads()[2] == 1;
    for (uint32_t root : roots) {
      const abi::Root &span = table.rootList[root];
      usage.add(usages[root]);
      bytes = std::max(bytes, arguments[span.parameter].count * getElementBytes(root));
      isOwned &= span.isOwned && getElementBytes(root) == getElementBytes(roots.front());
    }
    auto memory = std::make_shared<Memory>();
    if (usage.canRace() && !isOwned) {
      memory->shadow = Shadow::create(bytes, usage);
      if (!memory->shadow)
        return Error{ErrorCode::LimitExceeded, kOutOfMemory};
    }
    for (uint32_t root : roots) {
      spans[root] = memory;
      states[root] = memory->shadow ? abi::kWatched : abi::kUnwatched;
    }
  }
  return {};
}

std::optional<uint64_t> Checker::getSharedBytes(uint32_t root) const {
  if (table.rootList[root].memory == abi::Memory::Shared)
    return table.rootList[root].bytes;
  if (table.rootList[root].memory == abi::Memory::DynamicShared)
    return geometry.dynamicSharedBytes;
  return std::nullopt;
}

std::unique_ptr<Block> Checker::createBlock() const {
  auto fresh = std::make_unique<Block>();
  fresh->progress.resize(groupThreads);
  for (uint32_t root = 0; root < table.roots; ++root) {
    std::optional<uint64_t> bytes = getSharedBytes(root);
    if (!bytes)
      continue;
    fresh->shared.resize(root + 1);
    if (!usages[root].canRace())
      continue;
    fresh->shared[root].shadow = Shadow::create(*bytes, usages[root]);
    if (!fresh->shared[root].shadow)
      return nullptr;
  }
  return fresh;
}

/// A spare block's shadows need no clearing, since all that they hold is older than its time.
bool Checker::enterBlock(int64_t number) {
  std::unique_ptr<Block> &entry = blocks[number];
  block = entry.get();
  if (block)
    return true;
  if (spareBlocks.empty())
    spareBlocks.push_back(createBlock());
  entry = std::move(spareBlocks.back());
  spareBlocks.pop_back();
  block = entry.get();
  if (!block)
    return false;
  block->number = number;
  block->first = number * groupThreads;
  block->time = ++order.now;
  block->places.assign(groupThreads, Block::kRunning);
  block->waiting = block->ended = 0;
  block->spareWarps = {};
  for (uint32_t root = 0; root < block->shared.size(); ++root) {
    block->shared[root].written.reset(getSharedBytes(root).value_or(0), usages[root].cellBytes);
    block->shared[root].published.clear();
  }
  return true;
}

void Checker::report(abi::Link *link) {
  auto &checker = *static_cast<Checker *>(link->checker);
  checker.handle(checker.table.siteList[link->site], Lanes(link->lanes));
  link->lanes = 0;
  if (!checker.finding.empty())
    checker.stopIfSettled();
}

void Checker::handle(const abi::Site &site, Lanes lanes) {
  if (table.groupsAreBlocks) {
    if ((!block || block->number != link.group) && !enterBlock(link.group))
      return find(Rank::Other, {{{}, kOutOfMemory}}, false);
    if (std::optional<Divergence> divergence = barriers.resume(*block, link.first, lanes))
      return find(Rank::Divergence, wording.divergence(*divergence), false);
  }
  Thread first = link.group * groupThreads + link.first;
  switch (site.event) {
  case abi::Event::OutOfBounds:
    return find(Rank::Other, wording.outOfBounds(link, *lanes, first + *lanes), false);
  case abi::Event::Access:
  case abi::Event::OrderedAccess:
    return access(site, lanes, first);
  case abi::Event::Fence:
    for (int lane : lanes)
      order.fence(first + lane, block ? block->time : 0);
    return;
  case abi::Event::PastBarrier:
    block->time = order.meetAsBlock(block->first, table.hasFences);
    return;
  case abi::Event::End:
    return end(lanes, first);
  default:
    return barriers.stop(*block, link, lanes);
  }
}

void Checker::access(const abi::Site &site, Lanes lanes, Thread first) {
  bool isShared = !spans[site.root];
  Memory &memory = isShared ? block->shared[site.root] : *spans[site.root];
  Accesses accesses = {.siteNumber = link.site,
                       .site = site,
                       .lanes = lanes,
                       .first = first,
                       .offsets = link.columns[0],
                       .values = link.columns[1],
                       .since = isShared ? block->time : order.gridTime,
                       .block = {block ? block->first : 0, groupThreads},
                       .blockTime = block ? block->time : 0};
  bool canRace = memory.shadow && site.event == abi::Event::Access;

  if (isShared && !memory.written.isComplete())
    if (std::optional<int> lane = memory.written.record(accesses); lane && finding.empty())
      find(Rank::Unwritten, wording.unwritten({link.site, first + *lane, accesses.offsets[*lane]}),
           canRace || table.tracksProgress);
  if (isShared && memory.written.isComplete())
    states[site.root] = block->number;

  bool synchronises = table.hasFences && isAtomic(site.access);
  if (synchronises)
    for (int lane : lanes)
      synchronise(memory, accesses, lane);
  if (canRace && findingRank < Rank::Race)
    if (std::optional<Race> race = memory.shadow->record(accesses, order))
      find(Rank::Race, wording.race(*race), table.tracksProgress);
  if (synchronises && site.isFenced)
    for (int lane : lanes)
      order.fence(first + lane, accesses.blockTime);
}

/// An update passes on what the word carried, and a store replaces it.
void Checker::synchronise(Memory &memory, const Accesses &accesses, int lane) {
  Thread thread = accesses.first + lane;
  int64_t offset = accesses.offsets[lane];
  if (accesses.site.isFenced)
    order.fence(thread, accesses.blockTime);
  Knowledge carried;
  if (auto word = memory.published.find(offset);
      word != memory.published.end() && reads(accesses.site.access)) {
    carried = word->second;
    order.observe(thread, carried);
  }
  if (!writes(accesses.site.access))
    return;
  carried.join(order.getReleased(thread));
  if (carried.empty())
    memory.published.erase(offset);
  else
    memory.published[offset] = std::move(carried);
}

void Checker::end(Lanes lanes, Thread first) {
  if (!block) {
    for (int lane : lanes)
      order.forget({first + lane, 1});
    return;
  }
  barriers.stop(*block, link, lanes);
  if (block->ended != std::ssize(block->places))
    return;
  order.forget({block->first, groupThreads});
  spareBlocks.push_back(std::move(blocks.extract(block->number).mapped()));
  block = nullptr;
}

void Checker::find(Rank rank, Finding found, bool mayBeSymptom) {
  if (finding.empty() || rank > findingRank) {
    finding = std::move(found);
    findingRank = rank;
    findingTime = order.now;
  }
  link.hasFailed |= mayBeSymptom ? 0 : 1;
}

void Checker::stopIfSettled() {
  constexpr int64_t kPatience = 1 << 20;
  if (!block || block->time > findingTime || ++eventsSinceFinding > kPatience)
    link.hasFailed = 1;
}

} // namespace dcc::sanitize
