#include <dotcompute/kernel.h>

#ifndef VALUE
#define VALUE 7
#endif

[[dc::kernel]] void fill(dc::span<int> out) { out[dc::thread_id().x] = VALUE; }
