"""The docs' nginx samples, run by the real program."""

import shutil
from contextlib import contextmanager

from tests.support import listening, skip_unless_in_ci

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log error.log; events {{ }}
http {{
    access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;
    uwsgi_temp_path t; scgi_temp_path t;
    {}
}}
"""


@contextmanager
def behind_nginx(folder, sample, port):
    """`sample` is the upstream and server blocks, as the docs give them."""
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        skip_unless_in_ci("needs nginx")
    (folder / "nginx.conf").write_text(NGINX.format(sample))
    with listening([nginx, "-p", folder, "-e", "error.log", "-c", "nginx.conf"], port):
        yield
