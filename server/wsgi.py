"""The entry point for any WSGI server. docs/deploy.md lists its environment variables."""

from hayoo.web.app import create_app
from hayoo.web.settings import Settings

application = create_app(Settings.from_environment(), is_daemon=True)
application.extensions["hayoo"].watch()
