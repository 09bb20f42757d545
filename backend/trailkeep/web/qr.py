from io import BytesIO

import segno

MEDIA_TYPE = "image/svg+xml"


def svg(text: str) -> bytes:
    picture = BytesIO()
    # Scanners need the light ground in dark mode too.
    segno.make_qr(text, error="m").save(picture, kind="svg", scale=8, light="#fff")
    return picture.getvalue()
