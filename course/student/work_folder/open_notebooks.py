"""Asking this user's running Jupyter servers whether they have a notebook open."""

from pathlib import Path

import requests
from jupyter_server.serverapp import list_running_servers

PATIENCE_SECONDS = 5


def is_open(notebook: Path) -> bool:
    """Whether a server whose folder holds the notebook has a kernel for it, or will not say."""
    for server in list_running_servers():
        root = Path(server["root_dir"]).resolve()
        if not notebook.is_relative_to(root):
            continue
        try:
            with requests.Session() as session:
                session.trust_env = False  # The token must not go to a proxy.
                reply = session.get(
                    f"{server['url']}api/sessions",
                    headers={"Authorization": f"token {server['token']}"},
                    timeout=PATIENCE_SECONDS,
                    allow_redirects=False,
                )
            reply.raise_for_status()
            if any(root / each["path"] == notebook for each in reply.json()):
                return True
        except requests.exceptions.SSLError:
            return True
        except requests.ConnectionError:
            continue  # It was killed, and another process has its number now.
        except requests.RequestException:
            return True
    return False
