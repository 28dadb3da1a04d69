"""From a site's address to an output folder that follows the site. It needs the extra `crawl`."""
