"""`gemji pair`: print the way to the page, for a phone's camera."""

import segno

from gemji.box.address import invitation
from gemji.config.settings import PageAccess, load_settings
from gemji.errors import BadInput
from gemji.page.secret import load_secret
from gemji.wording.box import wifi_link


def pair() -> None:
    """Print the page's address and code, and a QR code that opens it on a phone."""
    settings = load_settings()
    if settings.page is not PageAccess.NETWORK or not settings.page_port:
        raise BadInput('Phones cannot open the page. Set page = "network", and a page_port.')
    way_in = invitation(settings.page_port, load_secret().code)
    if hotspot := way_in.hotspot:
        segno.make_qr("".join(wifi_link(hotspot))).terminal(compact=True)
        print(f"First join the Wi-Fi {hotspot.name}, password {hotspot.password}")
    segno.make_qr(way_in.link).terminal(compact=True)
    print(f"The page is at http://{way_in.address}, code {way_in.spaced_code}")
