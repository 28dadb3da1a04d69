# A hash map from texts, or from numbers, to 64 bits. A zeroed HashMap is an empty one.
# It does not copy its keys, so their texts must outlive it.

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from pagepith.native.buffer cimport out_of_memory
from pagepith.native.text cimport Text, same


cdef struct Slot:
    uint64_t hash  # zero in a free slot
    Text key  # a number is held as the size of an absent text
    uint64_t value


cdef struct HashMap:
    Slot* slots
    size_t capacity
    size_t count


cdef inline uint64_t _mixed(uint64_t value) noexcept nogil:
    value = (value ^ value >> 32) * 0x9E3779B97F4A7C15ULL
    return (value ^ value >> 29) * 0xD6E8FEB86659FD93ULL


cdef inline uint64_t hash_of(Text key) noexcept nogil:
    """Seeded by where the C library was loaded, so that a page cannot be written to collide."""
    cdef uint64_t word, value = _mixed(<uint64_t> <size_t> <void*> free + <uint64_t> key.size)
    cdef Py_ssize_t at = 0
    if key.data:
        while at + 8 <= key.size:
            memcpy(&word, key.data + at, 8)
            value = _mixed(value ^ word)
            at += 8
        word = 0
        while at < key.size:
            word = word << 8 | <unsigned char> key.data[at]
            at += 1
        value = _mixed(value ^ word)
    return (value ^ value >> 32) | 1ULL << 63


cdef inline Text number_key(Py_ssize_t number) noexcept nogil:
    return Text(NULL, number)


cdef inline Slot* _slot_for(const HashMap* table, Text key, uint64_t hash) noexcept nogil:
    cdef size_t at = hash & (table.capacity - 1)
    cdef Slot* slot = table.slots + at
    while slot.hash:
        if slot.hash == hash and slot.key.size == key.size:
            if same(slot.key, key) if slot.key.data and key.data else slot.key.data == key.data:
                break
        at = (at + 1) & (table.capacity - 1)
        slot = table.slots + at
    return slot


cdef inline uint64_t lookup(const HashMap* table, Text key) noexcept nogil:
    """Zero for a key that is not there."""
    return _slot_for(table, key, hash_of(key)).value if table.count else 0


cdef inline uint64_t* entry(HashMap* table, Text key) except NULL nogil:
    """The key's value, which starts at zero. The pointer holds until another key is added."""
    cdef uint64_t hash = hash_of(key)
    cdef Slot* slot
    if 3 * table.count >= 2 * table.capacity:
        _grow(table)
    slot = _slot_for(table, key, hash)
    if not slot.hash:
        slot.hash, slot.key = hash, key
        table.count += 1
    return &slot.value


cdef inline int _grow(HashMap* table) except -1 nogil:
    cdef size_t at
    cdef HashMap larger = HashMap(NULL, max(2 * table.capacity, <size_t> 256), table.count)
    larger.slots = <Slot*> calloc(larger.capacity, sizeof(Slot))
    if not larger.slots:
        out_of_memory()
    for at in range(table.capacity):
        if table.slots[at].hash:
            _slot_for(&larger, table.slots[at].key, table.slots[at].hash)[0] = table.slots[at]
    free(table.slots)
    table[0] = larger
    return 0


cdef inline void release_map(HashMap* table) noexcept nogil:
    free(table.slots)
    table[0] = HashMap(NULL, 0, 0)
