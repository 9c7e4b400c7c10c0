#include <dotcompute/kernel.h>

#include <cstdint>

struct Item {
  uint8_t tag;
  int64_t count;
  bool live;
  float position[3];
  int16_t level;
};

struct Rule {
  float shift;
  int16_t floor;
  bool keeps(const Item &item) const { return item.live && item.level >= floor; }
};

[[dc::kernel]]
void structs(dc::span<Item> items, Rule rule) {
  int i = dc::thread_id().x;
  if (i >= items.size())
    return;
  Item copy = items[i];
  if (!rule.keeps(copy)) {
    items[i].live = false;
    return;
  }
  copy.position[copy.tag % 3] += rule.shift;
  copy.count += copy.level;
  items[i] = copy;
}
