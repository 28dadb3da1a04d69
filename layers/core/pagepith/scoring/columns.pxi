# A model's inputs, by name. A name is `source.feature`, or `source.feature.part` for one of a family.
# Uses block_features.pxi: BlockFeatures
# Uses network_features.pxi: NetworkFeatures
# Uses selection_features.pxi: SCORE_BANDS
# Uses statistics.pxi: Arena

cdef enum Source:
    BLOCK, PREVIOUS, NEXT, REGION, PARENT, GRANDPARENT, NETWORK, PAGE, PAGE_TYPE, SELECTION, KEPT


cdef enum:
    # The rows and columns that are written together, so that they stay in the processor's cache.
    CHUNK = 256
    CHUNK_COLUMNS = 16


_SOURCES = {
    "block": BLOCK,
    "previous": PREVIOUS,  # a block column of the block before, or zero
    "next": NEXT,
    "region": REGION,  # a region column; for a block, of its innermost region
    "parent": PARENT,
    "grandparent": GRANDPARENT,
    "network": NETWORK,
    "page": PAGE,
    "type": PAGE_TYPE,
    "selection": SELECTION,
    "kept": KEPT,  # a block column's mean over the selection
}
_LEVELS = ("region", "parent", "grandparent")
_FAMILIES = {
    "role": vocabulary.ROLES,
    "tag": vocabulary.TAG_KINDS,
    "style": vocabulary.STYLES,
    "link": vocabulary.LINK_KINDS,
    "characters": vocabulary.CHARACTER_KINDS,
    **dict.fromkeys(("phrase", "under_phrase"), vocabulary.PHRASES),
    **dict.fromkeys(("probability", "url", "schema", "marker"), PAGE_TYPES),
    **dict.fromkeys(("density", "content_share", "content_outside"), _LEVELS),
    **dict.fromkeys(("score_back", "score_on", "score_band"), tuple(map(str, range(SCORE_BANDS)))),
}


@cython.final
cdef class Column:
    cdef str name
    cdef bytes feature_name
    cdef Text feature
    cdef Source source
    cdef int part

    def __init__(self, str name not None):
        source, feature, part = (name.split(".", 2) + ["", ""])[:3]
        self.name, self.feature_name = name, feature.encode(errors="replace")
        parts = _FAMILIES.get(feature, ("",))
        if source not in _SOURCES or part not in parts:
            self.refuse()
        self.source, self.feature, self.part = _SOURCES[source], text_of(self.feature_name), parts.index(part)

    cdef double refuse(self) except? -1:
        raise BundleError(f"a model asks for the feature {self.name!r}, which this pagepith cannot give it")


cdef struct Request:
    Source source
    Text feature
    int part
    float page_wide


@cython.final
cdef class Columns:
    cdef readonly tuple names
    cdef list parsed

    def __init__(self, names):
        self.names = tuple(names)
        self.parsed = [Column(name) for name in self.names]


cdef float page_wide(BlockFeatures features, Column column) except? -1:
    if column.source == PAGE_TYPE and equals(column.feature, "probability"):
        return features.page_types[column.part]
    return features.page.value(column)


cdef object fill_rows(
    BlockFeatures features, NetworkFeatures network, Columns columns, rows, bint of_regions
):
    rows = np.ascontiguousarray(rows, np.int32)
    cdef int count = len(rows), width = len(columns.parsed), index, unknown
    cdef const int* at = <int*> memory_of(rows, count * sizeof(int))
    for index in range(count):
        if not 0 <= at[index] < (features.region_count if of_regions else features.block_count):
            raise IndexError(at[index])
    if network is not None and network.features is not features:
        raise ValueError("the network's verdict is on another page")
    cdef Arena arena = Arena()
    cdef Request* requests = <Request*> arena.zeros(width, sizeof(Request))
    cdef Column column
    for index, column in enumerate(columns.parsed):
        requests[index] = Request(column.source, column.feature, column.part, 0)
        if column.source in (PAGE, PAGE_TYPE):
            requests[index].page_wide = page_wide(features, column)
        elif (column.source == NETWORK and network is None) or (of_regions and column.source != REGION):
            column.refuse()
    values = np.empty((count, width), np.float32)
    cdef float* out = <float*> memory_of(values, <size_t> count * width * sizeof(float))
    with nogil:
        unknown = fill_chunks(features, network, requests, width, at, count, of_regions, out)
    if unknown >= 0:
        (<Column> columns.parsed[unknown]).refuse()
    return values


cdef int fill_chunks(
    BlockFeatures features, NetworkFeatures network, const Request* requests, int width,
    const int* at, int count, bint of_regions, float* out,
) noexcept nogil:
    """Returns the number of a column that has no such feature, or -1."""
    cdef float[CHUNK_COLUMNS][CHUNK] values
    cdef float* row
    cdef int chunk, start, size, band, first, columns, column, k
    for chunk in range((count + CHUNK - 1) // CHUNK):
        start = chunk * CHUNK
        size = min(count - start, CHUNK)
        for band in range((width + CHUNK_COLUMNS - 1) // CHUNK_COLUMNS):
            first = band * CHUNK_COLUMNS
            columns = min(width - first, CHUNK_COLUMNS)
            for column in range(columns):
                if not fill_column(
                    features, network, &requests[first + column], at + start, size, of_regions, values[column]
                ):
                    return first + column
            for k in range(size):
                row = out + <size_t> (start + k) * width + first
                for column in range(columns): row[column] = values[column][k]
    return -1


cdef bint fill_column(
    BlockFeatures features, NetworkFeatures network, const Request* request, const int* at, int n,
    bint of_regions, float* out,
) noexcept nogil:
    cdef int[CHUNK] others
    cdef int k, step = -1 if request.source == PREVIOUS else 1
    if request.source in (PAGE, PAGE_TYPE):
        for k in range(n): out[k] = request.page_wide
        return True
    if of_regions:
        return features.region_column(request.feature, request.part, at, n, out)
    if request.source == BLOCK:
        return features.block_column(request.feature, request.part, at, n, out)
    if request.source == NETWORK:
        return network.column(request.feature, request.part, at, n, out)
    if request.source in (REGION, PARENT, GRANDPARENT):
        for k in range(n): others[k] = features.region_around(at[k], request.source - REGION)
        return features.region_column(request.feature, request.part, others, n, out)
    for k in range(n): others[k] = min(max(at[k] + step, 0), features.block_count - 1)
    if request.source not in (PREVIOUS, NEXT) or not features.block_column(
        request.feature, request.part, others, n, out
    ):
        return False
    for k in range(n): out[k] = 0 if others[k] == at[k] else out[k]
    return True
