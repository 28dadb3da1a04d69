# An array that grows. A zeroed Buffer is an empty one. Growing moves it, so keep indexes, not pointers.

from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memset

from pagepith.native.text cimport Text


cdef struct Buffer:
    char* data
    Py_ssize_t size  # in bytes
    Py_ssize_t capacity


cdef inline int out_of_memory() except -1 with gil:
    raise MemoryError()


cdef inline char* reserve(Buffer* buffer, Py_ssize_t size) except NULL nogil:
    """Room for `size` more bytes, which are not yet counted in the buffer's size."""
    cdef Py_ssize_t capacity
    cdef char* moved
    if buffer.size + size > buffer.capacity or not buffer.data:
        capacity = max(buffer.size + size, buffer.capacity + buffer.capacity // 2, 1024)
        moved = <char*> realloc(buffer.data, capacity)
        if not moved:
            out_of_memory()
        buffer.data, buffer.capacity = moved, capacity
    return buffer.data + buffer.size


cdef inline void* extend(Buffer* buffer, Py_ssize_t size) except NULL nogil:
    """Adds `size` zeroed bytes."""
    cdef char* added = reserve(buffer, size)
    buffer.size += size
    return memset(added, 0, size)


cdef inline int append(Buffer* buffer, const void* data, Py_ssize_t size) except -1 nogil:
    if size:
        memcpy(reserve(buffer, size), data, size)
        buffer.size += size
    return 0


cdef inline int write(Buffer* buffer, Text text) except -1 nogil:
    return append(buffer, text.data, text.size)


cdef inline Text written(const Buffer* buffer) noexcept nogil:
    return Text(buffer.data, buffer.size)


cdef inline bytes to_bytes(const Buffer* buffer):
    return PyBytes_FromStringAndSize(buffer.data, buffer.size)


cdef inline void release(Buffer* buffer) noexcept nogil:
    free(buffer.data)
    buffer[0] = Buffer(NULL, 0, 0)
