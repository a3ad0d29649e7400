"""What the app adds to Streamlit's web server."""

from starlette.middleware import Middleware

from thetalab.host import assets, channel, transfer
from thetalab.host.document import Documents
from thetalab.host.guard import Guard

ROUTES = [*assets.ROUTES, *channel.ROUTES, *transfer.ROUTES]
MIDDLEWARE = [Middleware(Guard), Middleware(Documents)]
