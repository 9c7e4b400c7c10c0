/* A program written against version 1 of the C API. It is never edited: each release must build it
 * and pass it. Its arguments are v1.dcm and a backend. */
#include <dotcompute/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(holds) ((holds) ? (void)0 : fail(__LINE__))
#define OK(call) REQUIRE((call) == DC_OK)

/* What a program that is not built again relies on. */
_Static_assert(DC_ERROR_USAGE == 1 && DC_ERROR_BAD_INPUT == 2 && DC_ERROR_UNSUPPORTED == 3 &&
                   DC_ERROR_LIMIT == 4 && DC_ERROR_SYSTEM == 5 && DC_ERROR_KERNEL_FAULT == 6 &&
                   DC_TIMEOUT == 7 && DC_CLOSED == 8,
               "statuses");
_Static_assert(DC_IN_HOST == 0 && DC_IN_BUFFER == 1 && DC_IN_DEVICE == 2, "places");
_Static_assert(sizeof(dc_memory) == 32 && offsetof(dc_memory, offset) == 16, "dc_memory");
_Static_assert(sizeof(dc_grid) == 72 && offsetof(dc_grid, block) == 32, "dc_grid");
_Static_assert(sizeof(dc_device_options) == 16 && sizeof(dc_embedded) == 32, "other structs");

static void fail(int line) {
  fprintf(stderr, "line %d: %s\n", line, dc_last_error());
  exit(1);
}

int main(int count, char **words) {
  REQUIRE(count == 3 && dc_api_version() >= 1);
  dc_module *module;
  const dc_kernel *saxpy, *total, *absent;
  const char *text;
  OK(dc_module_open(words[1], &module));
  OK(dc_module_describe(module, &text));
  REQUIRE(strstr(text, "\"bodies\""));
  OK(dc_module_find(module, "saxpy", &saxpy));
  OK(dc_module_find(module, "total", &total));
  REQUIRE(dc_module_find(module, "absent", &absent) != DC_OK && *dc_last_error());
  REQUIRE(dc_kernel_module(saxpy) == module);

  dc_device_options options = {words[2], 0, 2};
  dc_device *device;
  dc_stream *stream;
  OK(dc_device_open(&options, &device));
  REQUIRE(strcmp(dc_device_backend(device), words[2]) == 0 && *dc_device_description(device));
  OK(dc_device_prepare(device, saxpy, &text));
  OK(dc_stream_open(device, &stream));

  int sum = 0;
  dc_grid grid = dc_grid_1d(128);
  grid.shared_bytes = 256;
  dc_memory one = dc_in_host(&sum, sizeof sum);
  OK(dc_launch(dc_device_stream(device), total, &grid, &one, 1));
  REQUIRE(sum == 127 * 64);

  float a = 2, numbers[8] = {1, 2, 3, 4, 10, 20, 30, 40};
  dc_buffer *buffer;
  dc_event *start, *end;
  OK(dc_buffer_open(device, sizeof numbers, &buffer));
  OK(dc_copy(stream, dc_in_buffer(buffer), dc_in_host(numbers, sizeof numbers)));
  dc_memory three[] = {dc_in_host(&a, sizeof a), dc_in_part(buffer, 0, 16),
                       dc_in_part(buffer, 16, 16)};
  grid = dc_grid_1d(4);
  REQUIRE(dc_launch(stream, saxpy, &grid, three, 2) == DC_ERROR_USAGE);
  OK(dc_stream_record(stream, &start));
  OK(dc_launch(stream, saxpy, &grid, three, 3));
  OK(dc_stream_record(stream, &end));
  OK(dc_stream_wait(dc_device_stream(device), end));
  OK(dc_copy(dc_device_stream(device), dc_in_host(numbers, sizeof numbers), dc_in_buffer(buffer)));
  REQUIRE(numbers[3] == 4 && numbers[4] == 12 && numbers[7] == 48);

  int is_reached = 0;
  double milliseconds = -1;
  OK(dc_event_wait(end));
  OK(dc_event_query(end, &is_reached));
  OK(dc_event_elapsed(start, end, &milliseconds));
  REQUIRE(is_reached && milliseconds >= 0);
  OK(dc_stream_synchronize(stream));

  dc_event_close(start);
  dc_event_close(end);
  dc_buffer_close(buffer);
  dc_stream_close(stream);
  dc_device_close(device);
  dc_module_close(module);
  return 0;
}
