"""The logo: a Θ whose bar is a weight."""

from thetalab.views.palette import BLUE, ORANGE

LOGO = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" aria-hidden="true" fill="none" stroke-width="3.2">'
    f'<circle cx="12" cy="12" r="9.8" stroke="{BLUE}"/>'
    f'<path d="M8 12h8" stroke="{ORANGE}" stroke-linecap="round"/></svg>'
)
