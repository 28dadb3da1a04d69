# lexbor's tree, read through the first fields of its structs. `check_layout` proves them at import.
# Uses no other .pxi file.

cdef struct String:
    const char* data
    size_t size


cdef struct CharacterNode:
    Node node
    String text


cdef struct AttributeNode:
    Node node
    uintptr_t upper_name
    uintptr_t qualified_name
    String* value
    Node* owner
    AttributeNode* next


cdef struct ElementNode:
    Node node
    uintptr_t upper_name
    uintptr_t qualified_name
    String* is_value
    AttributeNode* first_attribute


cdef union NameText:
    const char* elsewhere
    char in_place[17]


cdef struct NameEntry:
    NameText text
    size_t size


cdef enum:
    ELEMENT_NODE = 1
    TEXT_NODE = 3
    COMMENT_NODE = 8
    LONGEST_SHORT_NAME = 16
    # lexbor numbers the names that it knows. Any other name is the address of a NameEntry.
    NUMBERED_NAMES = 1024


_TAGS = (
    b"a abbr acronym address applet area article aside audio b base basefont bdi bdo bgsound big blink "
    b"blockquote body br button canvas caption center cite code col colgroup data datalist dd del desc "
    b"details dfn dialog dir div dl dt em embed fieldset figcaption figure font footer form frame frameset "
    b"h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe image img input ins isindex kbd keygen label "
    b"legend li link listing main map mark marquee math menu meta meter mfenced mi mn mo ms mtext multicol "
    b"nav nextid nobr noembed noframes noscript object ol optgroup option output p param path picture "
    b"plaintext pre progress q rb rp rt rtc ruby s samp script search section select selectedcontent slot "
    b"small source spacer span strike strong style sub summary sup svg table tbody td template textarea "
    b"tfoot th thead time title tr track tt u ul var video wbr xmp"
).split()
_ATTRIBUTES = (
    b"accept accept-charset active align alink alt axis bgcolor charset checked class clear codetype color "
    b"compact content declare defer dir direction disabled enctype face focus for frame height hover href "
    b"hreflang html http-equiv id is lang language link maxlength media method multiple nohref noresize "
    b"noshade nowrap placeholder pool public readonly rel required rev rules scheme scope scrolling selected "
    b"shape size slot src style system target text title type valign valuetype vlink width xmlns"
).split()
cdef Text[NUMBERED_NAMES] TAG_NAMES
cdef Text[NUMBERED_NAMES] ATTRIBUTE_NAMES
cdef list TAG_STRINGS = [""] * NUMBERED_NAMES
cdef list ATTRIBUTE_STRINGS = [""] * NUMBERED_NAMES
# Which of a LexborNode's words is the address of its node.
cdef int WRAPPED_WORD = 0


cdef inline Text name_in(uintptr_t name, const Text* numbered) noexcept nogil:
    if name < NUMBERED_NAMES:
        return numbered[name]
    cdef const NameEntry* found = <NameEntry*> name
    if found.size > LONGEST_SHORT_NAME:
        return Text(found.text.elsewhere, found.size)
    return Text(&found.text.in_place[0], found.size)


cdef bint is_element(const Node* node) noexcept nogil:
    return node != NULL and node.type == ELEMENT_NODE


cdef inline bint is_text(const Node* node) noexcept nogil:
    return node != NULL and node.type == TEXT_NODE


cdef Text tag_of(const Node* node) noexcept nogil:
    """Empty for anything but an element."""
    return name_in(node.name, TAG_NAMES) if is_element(node) else Text(NULL, 0)


cdef inline bint tag_is(const Node* node, const char* tag) noexcept nogil:
    return equals(tag_of(node), tag)


cdef bint is_heading(Text tag) noexcept nogil:
    return tag.size == 2 and tag.data[0] == c'h' and c'1' <= tag.data[1] <= c'6'


cdef Text data_of(const Node* node) noexcept nogil:
    """The text of a text node. Empty for any other."""
    return characters_of(node) if is_text(node) else Text(NULL, 0)


cdef inline Text characters_of(const Node* node) noexcept nogil:
    return Text((<CharacterNode*> node).text.data, (<CharacterNode*> node).text.size)


cdef inline AttributeNode* first_attribute(const Node* node) noexcept nogil:
    return (<ElementNode*> node).first_attribute if is_element(node) else NULL


cdef inline Text name_of(const AttributeNode* attribute) noexcept nogil:
    return name_in(attribute.node.name, ATTRIBUTE_NAMES)


cdef inline Text value_of(const AttributeNode* attribute) noexcept nogil:
    if attribute.value and attribute.value.data:
        return Text(attribute.value.data, attribute.value.size)
    return literal("")


cdef inline bint is_same_name(Text name, Text wanted) noexcept nogil:
    return name.size == wanted.size and name.size and name.data[0] == wanted.data[0] and same(name, wanted)


cdef Text attribute_named(const Node* node, Text name) noexcept nogil:
    cdef AttributeNode* each = first_attribute(node)
    while each:
        if is_same_name(name_of(each), name):
            return value_of(each)
        each = each.next
    return Text(NULL, 0)


cdef void find_attributes(const Node* node, const Text* names, int count, Text* values) noexcept nogil:
    """Like `attribute`, for several names in one pass."""
    cdef AttributeNode* each = first_attribute(node)
    cdef Text name
    cdef int which
    memset(values, 0, count * sizeof(Text))
    while each:
        name = name_of(each)
        for which in range(count):
            if is_same_name(name, names[which]) and not values[which].data:
                values[which] = value_of(each)
        each = each.next


cdef inline bint has_attribute(const Node* node, const char* name) noexcept nogil:
    return attribute(node, name).data != NULL


cdef Node* following(Node* node, const Node* root) noexcept nogil:
    """The next node in document order, within `root`."""
    if node.first_child:
        return node.first_child
    return past(node, root)


cdef inline Node* past(Node* node, const Node* root) noexcept nogil:
    """The next node that it does not hold."""
    while node != root and not node.next:
        node = node.parent
    return NULL if node == root else node.next


cdef inline Node* first_markup_child(const Node* node) noexcept nogil:
    cdef Node* child = node.first_child
    while is_text(child):
        child = child.next
    return child


cdef Text first_text(Node* element) noexcept nogil:
    """The first text in it that is not blank, if that comes within a few nodes."""
    cdef Node* node = element
    for _ in range(12):
        if not node:
            break
        if not is_blank(data_of(node)):
            return data_of(node)
        node = following(node, element)
    return Text(NULL, 0)


cdef Node* neighbour(const Node* node, bint forwards) noexcept nogil:
    """The sibling beside it, past a little whitespace and a comment or two."""
    cdef Node* other = node.next if forwards else node.previous
    for _ in range(4):
        if not other or is_element(other) or not is_blank(data_of(other)):
            break
        other = other.next if forwards else other.previous
    return other


cdef inline Node* element_beside(const Node* node, bint forwards) noexcept nogil:
    cdef Node* other = neighbour(node, forwards)
    return other if is_element(other) else NULL


cdef inline Text node_key(const Node* node) noexcept nogil:
    return number_key(<Py_ssize_t> node)


cdef Node* address_of(wrapper) except NULL:
    return <Node*> <size_t> wrapper.mem_id


cdef object wrapper_for(tree, Node* node):
    """selectolax cannot wrap an address, so a new wrapper of the root is pointed at it."""
    wrapper = tree.root
    (<Node**> <void*> wrapper)[WRAPPED_WORD] = node
    return wrapper


cdef int learn_names() except -1:
    tree = LexborHTMLParser(b"<p %s>" % b" ".join(_ATTRIBUTES))
    for name in _TAGS:
        number = tree.create_node(name.decode()).tag_id
        if number < NUMBERED_NAMES:
            TAG_NAMES[number], TAG_STRINGS[number] = text_of(name), name.decode()
    cdef AttributeNode* each = first_attribute(address_of(tree.body.first_child))
    for name in _ATTRIBUTES:
        if each.node.name < NUMBERED_NAMES:
            ATTRIBUTE_NAMES[each.node.name], ATTRIBUTE_STRINGS[each.node.name] = text_of(name), name.decode()
        each = each.next
    return 0


cdef bint check_layout() except -1:
    """Each field is compared with what selectolax says of it before it is followed, where possible."""
    global WRAPPED_WORD
    tree = LexborHTMLParser("<i></i><a-name-of-many-letters data-a=b>c<!--d--></a-name-of-many-letters><b>")
    wrapper = tree.body.first_child.next
    cdef Node* node = address_of(wrapper)
    for word in range(type(wrapper).__basicsize__ // sizeof(void*)):
        if (<Node**> <void*> wrapper)[<int> word] == node:
            WRAPPED_WORD = word
    cdef AttributeNode* first = first_attribute(node)
    return (
        WRAPPED_WORD > 0
        and (node.name, node.type) == (wrapper.tag_id, ELEMENT_NODE)
        and node.next == address_of(wrapper.next)
        and node.previous == address_of(wrapper.prev)
        and node.parent == address_of(wrapper.parent)
        and node.first_child == address_of(wrapper.first_child)
        and node.last_child == address_of(wrapper.last_child)
        and node.last_child.type == COMMENT_NODE
        and equals(data_of(node.first_child), "c")
        and tag_is(node, "a-name-of-many-letters")
        and first != NULL
        and first.owner == node
        and first.next == NULL
        and equals(attribute(node, "data-a"), "b")
    )


if not check_layout():
    raise ImportError(
        "pagepith cannot read the tree of this selectolax: install the version that it asks for"
    )
learn_names()
