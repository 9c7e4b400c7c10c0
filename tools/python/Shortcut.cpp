// dcc._shortcut: repeats a CPU launch without the cost of Python's checks. It declines any call
// that is not plainly like one that has passed them.

#define Py_LIMITED_API 0x030b0000 // NOLINT(readability-identifier-naming): Python's name
#include <python3.11/Python.h>

#include <cmath>
#include <cstring>
#include <dotcompute/runtime.h>
#include <vector>

namespace {

/// The items of a plan, and of each parameter's step in it. `Kernel._learn` makes them.
enum { kEntry, kStream, kKernel, kSizedBy, kSteps };
enum { kKind, kSize, kExample, kItemSize };

long long numberAt(PyObject *tuple, int index) {
  return PyLong_AsLongLong(PyTuple_GetItem(tuple, index));
}

void *addressAt(PyObject *tuple, int index) {
  return PyLong_AsVoidPtr(PyTuple_GetItem(tuple, index));
}

class Operand {
public:
  ~Operand() {
    if (view.obj)
      PyBuffer_Release(&view);
  }

  /// If it returns false, a Python error may be set.
  bool take(PyObject *step, PyObject *value, dc_memory &memory) {
    auto kind = static_cast<char>(numberAt(step, kKind));
    size = numberAt(step, kSize);
    PyObject *example = PyTuple_GetItem(step, kExample);
    bool isSpan = kind == 'R' || kind == 'W';
    if (!isSpan && reinterpret_cast<PyObject *>(Py_TYPE(value)) != example) {
      memory = dc_in_host(&word, size);
      return kind == 'f' ? takeFloat(value) : takeInteger(kind, value);
    }
    int flags = PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | (kind == 'W' ? PyBUF_WRITABLE : 0);
    if (PyObject_GetBuffer(value, &view, flags) != 0)
      return false;
    memory = dc_in_host(view.buf, view.len);
    return !isSpan || (view.format && std::strcmp(view.format, PyBytes_AsString(example)) == 0 &&
                       view.itemsize == numberAt(step, kItemSize) && view.len % size == 0);
  }

  int64_t count() const { return view.len / size; }

private:
  bool takeFloat(PyObject *value) {
    if (!PyFloat_Check(value) && !PyLong_Check(value))
      return false;
    double wide = PyFloat_AsDouble(value);
    auto narrow = static_cast<float>(wide);
    if (size == sizeof wide)
      std::memcpy(&word, &wide, sizeof wide);
    else
      std::memcpy(&word, &narrow, sizeof narrow);
    return !PyErr_Occurred() && (size == sizeof wide || std::isinf(narrow) == std::isinf(wide));
  }

  /// The host is little-endian, so the word starts with any narrower form of itself.
  bool takeInteger(char kind, PyObject *value) {
    if (kind == 'b' ? !PyBool_Check(value) : !PyLong_Check(value))
      return false;
    word = PyLong_AsLongLong(value);
    int64_t bits = 8 * size - (kind == 'i' ? 1 : 0);
    int64_t above = bits >= 63 ? (word < 0 ? -1 : 0) : word >> bits;
    return !PyErr_Occurred() && (above == 0 || (above == -1 && kind == 'i'));
  }

  Py_buffer view = {};
  int64_t size = 1;
  int64_t word = 0;
};

PyObject *decline() {
  PyErr_Clear();
  Py_RETURN_NONE;
}

/// launch(plan, arguments, the bytes of a dc_grid or None): the status, or None if it declines.
PyObject *launch(PyObject *, PyObject *const *given, Py_ssize_t) {
  PyObject *plan = given[0], *values = given[1], *steps = PyTuple_GetItem(plan, kSteps);
  Py_ssize_t count = PyTuple_Size(steps);
  if (PyTuple_Size(values) != count)
    return decline();
  std::vector<Operand> operands(count);
  std::vector<dc_memory> memory(count);
  for (Py_ssize_t i = 0; i < count; ++i)
    if (!operands[i].take(PyTuple_GetItem(steps, i), PyTuple_GetItem(values, i), memory[i]))
      return decline();

  dc_grid grid = {};
  if (given[2] != Py_None)
    std::memcpy(&grid, PyBytes_AsString(given[2]), sizeof grid);
  if (grid.threads.rank == 0) {
    long long sizedBy = numberAt(plan, kSizedBy);
    if (sizedBy < 0)
      return decline();
    grid.threads = dc_grid_1d(operands[sizedBy].count()).threads;
  }
  auto *entry = reinterpret_cast<decltype(&dc_launch)>(addressAt(plan, kEntry));
  auto *stream = static_cast<dc_stream *>(addressAt(plan, kStream));
  const auto *kernel = static_cast<const dc_kernel *>(addressAt(plan, kKernel));
  PyThreadState *state = PyEval_SaveThread();
  dc_status status = entry(stream, kernel, &grid, memory.data(), count);
  PyEval_RestoreThread(state);
  return PyLong_FromLong(status);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier): Python's name
PyMODINIT_FUNC PyInit__shortcut() {
  static PyMethodDef methods[] = {
      {"launch", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(launch)), METH_FASTCALL,
       nullptr},
      {}};
  static PyModuleDef module = {
      PyModuleDef_HEAD_INIT, "_shortcut", nullptr, 0, methods, nullptr, nullptr, nullptr, nullptr};
  return PyModule_Create(&module);
}
