#include "probe.h"

// The odd forms that these checks report are the ones under test.
// NOLINTBEGIN(bugprone-switch-missing-default-case, bugprone-infinite-loop)
// NOLINTBEGIN(bugprone-terminating-continue, bugprone-return-const-ref-from-parameter)

/// Writes its number to a trace when it dies.
struct Mark {
  Trace &trace;
  int id;
  ~Mark() { trace(id); }
  explicit operator bool() const { return id % 3 != 0; }
};

PROBE(switches) {
  Trace t;
  for (int k = 0; k < 6; ++k) {
    switch (int key = (seed + k) % 11; key) {
      int late;
    case 0:
      late = 5;
      t(late);
      [[fallthrough]];
    default:
      late = key;
      if (seed % 2)
        break;
      t(late);
      [[fallthrough]];
    case 2:
    [[likely]] case 3:
      t(2);
      continue;
    case 4 ... 6:
      switch (seed % 3) {
      case 0:
        return t(-1);
      case 1:
        continue;
      }
      t(4);
      break;
    case 7:;
    }
    t(k);
  }
  switch (seed)
  case 3:
    t(33);
  switch (static_cast<unsigned long long>(seed) << 33) {
  case 1ULL << 34:
    t(34);
  }
  return t;
}

PROBE(forward_goto) {
  Trace t;
  for (int a = 0; a < 4; ++a) {
    for (int b = 0; b < 4; ++b) {
      Mark mark{t, a * b};
      if ((seed + a + b) % 7 == 0)
        goto next;
      if (seed % 13 == a * b + 1)
        goto done;
    }
    t(a);
  next:;
  }
  if (seed % 2)
    goto last;
  int skipped;
  skipped = 3;
  t(skipped);
done:
  t(100);
last:
  skipped = seed;
  return t(skipped);
}

PROBE(loops) {
  Trace t;
  int n = seed % 9;
  while (Mark mark{t, n++}) {
    if (mark.id % 4 == 0)
      continue;
    t(50);
  }
  for (int k = seed % 5; int left = 6 - k; k += left > 2 ? 2 : 1)
    t(left);
  do {
    if (seed % 3 == 0)
      break;
    if (seed % 3 == 1)
      continue;
    t(7);
  } while (false);
  do {
    if (++n % 4 == 0)
      continue;
    if (n > 14 - seed % 7)
      break;
    t(n);
  } while (n < 12);
  for (;;)
    if (++n > seed % 20)
      return t(n);
}

static int leave(Trace &t, int seed) {
  Mark first{t, 1};
  if (seed % 5 == 0)
    return t(10), 1;
  Mark second{t, 2};
  for (int k = 0; k < 4; ++k) {
    Mark inner{t, 3};
    if ((seed + k) % 3 == 0)
      continue;
    Mark pair[2] = {{t, 4}, {t, 5}};
    if ((seed + k) % 7 == 0)
      break;
    if ((seed + k) % 11 == 0)
      return Mark{t, 6}.id;
  }
  return 3;
}

PROBE(destructors) {
  Trace t;
  int result = leave(t, seed);
  return t(result);
}

static int consume(Mark mark) { return mark.trace(-mark.id), mark.id; }
static const Mark &same(const Mark &mark) { return mark; }

PROBE(temporaries) {
  Trace t;
  {
    const Mark &kept = Mark{t, 1};
    const int &part = Mark{t, 2}.id;
    t(kept.id + part + same(Mark{t, 3}).id);
    t(seed % 2 && Mark{t, seed} ? consume({t, 5}) : same(Mark{t, 6}).id);
    t((seed % 3 ? same(Mark{t, 7}) : kept).id);
    Mark chosen = seed % 4 ? Mark{t, 8} : Mark{t, 9};
    (void)Mark{t, 10};
  }
  return t;
}

PROBE(evaluation_order) {
  Trace t;
  int cells[4] = {};
  auto at = [&](int k) { return t(k), k; };
  cells[at(1)] = at(2);
  cells[at(3)] += at(seed);
  (t(4), cells)[at(0)] = at(5) << at(1);
  struct Box {
    int value;
    Box &operator+=(int more) { return value += more, *this; }
  } boxes[2] = {{at(6)}, {at(7)}};
  boxes[at(0)] += at(8);
  boxes[at(1)] = boxes[at(0)];
  int block = ({
    int twice = 2 * seed;
    twice + 1;
  });
  return t(cells[0], cells[1], cells[3], boxes[1].value, block, seed % 3 ?: 9);
}

// NOLINTEND(bugprone-terminating-continue, bugprone-return-const-ref-from-parameter)
// NOLINTEND(bugprone-switch-missing-default-case, bugprone-infinite-loop)
