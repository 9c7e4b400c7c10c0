/* usage: groups MODULE BACKEND...   One launch on each backend, and this thread, take turns. */
#include <dotcompute/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kCells = 70, kMostLaunches = 3 };

static void require(dc_status status) {
  if (status != DC_OK) {
    printf("error: %s\n", dc_last_error());
    exit(1);
  }
}

int main(int argc, char **argv) {
  dc_module *module;
  const dc_kernel *relay;
  require(dc_module_open(argv[1], &module));
  require(dc_module_find(module, "relay", &relay));

  static int cells[kCells];
  int count = argc - 2, members = count + 1, gpus = 0, numbers[kMostLaunches];
  dc_memory arguments[kMostLaunches][3];
  dc_group_launch launches[kMostLaunches];
  for (int i = 0; i < count; ++i) {
    dc_device_options options = {argv[2 + i], strcmp(argv[2 + i], "cuda") == 0 ? gpus++ : 0, 0};
    numbers[i] = i;
    arguments[i][0] = dc_in_host(cells, sizeof cells);
    arguments[i][1] = dc_in_host(&numbers[i], sizeof(int));
    arguments[i][2] = dc_in_host(&members, sizeof(int));
    launches[i] = (dc_group_launch){NULL, relay, dc_grid_1d(kCells), arguments[i], 3};
    require(dc_device_open(&options, &launches[i].device));
  }

  dc_group *group;
  require(dc_group_start(launches, count, 1, &group));
  /* A group keeps what it needs. */
  for (int i = 0; i < count; ++i)
    dc_device_close(launches[i].device);
  dc_module_close(module);
  if (dc_group_arrive(group, 1) == DC_ERROR_USAGE)
    puts(dc_last_error());

  /* This thread leaves after one round, and the launches go on for another. */
  for (int turn = 0; turn < members; ++turn) {
    for (int i = 0; turn == count && i < kCells; ++i)
      cells[i] = 10 * cells[i] + 9;
    require(dc_group_arrive(group, 0));
  }
  require(dc_group_leave(group, 0));
  require(dc_group_finish(group));
  printf("%d %d\n", cells[0], cells[kCells - 1]);
}
