"""Before any test imports anything: no AWS account, no metadata service and no telemetry can be reached."""

import os

from infra.loopback import stay_on_loopback

stay_on_loopback()
for name in [name for name in os.environ if name.startswith(("PAGEPITH_", "ARTICLE_EXTRACTOR_"))]:
    del os.environ[name]
os.environ.setdefault("OMP_NUM_THREADS", "1")
