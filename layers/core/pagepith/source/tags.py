"""Families of HTML elements."""


def names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


HEADING_TAGS = names("h1 h2 h3 h4 h5 h6")
BLOCK_TAGS = HEADING_TAGS | names(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form header hgroup hr legend li listing main marquee menu "
    "nav ol p plaintext pre search section summary table tbody td tfoot th thead tr ul xmp"
)
VOID_TAGS = names(
    "area base basefont bgsound br col embed frame hr image img input keygen link meta param source track wbr"
)
PREFORMATTED_TAGS = names("pre listing plaintext xmp")
MEDIA_TAGS = names("img iframe video audio embed object amp-img amp-iframe amp-youtube lite-youtube")
