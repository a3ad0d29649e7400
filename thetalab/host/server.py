"""What the app adds to Streamlit's web server."""

from starlette.middleware import Middleware

from thetalab.host import channel, transfer
from thetalab.host.assets import Assets
from thetalab.host.document import BasePath, Documents
from thetalab.host.guard import Guard

ROUTES = [*channel.ROUTES, *transfer.ROUTES]
MIDDLEWARE = [Middleware(Guard), Middleware(BasePath), Middleware(Assets), Middleware(Documents)]
