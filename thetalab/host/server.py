"""What the app adds to Streamlit's web server."""

from starlette.middleware import Middleware

from thetalab.host import channel, transfer
from thetalab.host.assets import Assets
from thetalab.host.document import BasePath, Documents
from thetalab.host.guard import Guard
from thetalab.host.language import Languages

ROUTES = [*channel.ROUTES, *transfer.ROUTES]
MIDDLEWARE = [Middleware(kind) for kind in (Languages, Guard, BasePath, Assets, Documents)]
