import subprocess


def self_signed(folder, address="127.0.0.1"):
    """The files of a certificate for this address, and of its key."""
    certificate, key = folder / "cert.pem", folder / "key.pem"
    request = f"openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=IP:{address}"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key
