"""Tells one caller's credential from another's, in a batch's record, without storing it."""

import hashlib
import json
from contextlib import suppress

import jwt
from pydantic import SecretStr


def credential_digest(credential: SecretStr | None) -> str | None:
    """A token expires within a long batch, so it counts as its issuer and subject. The service verifies it."""
    if credential is None:
        return None
    holder: object = (secret := credential.get_secret_value().strip())
    with suppress(jwt.PyJWTError, KeyError):
        claims = jwt.decode(secret, options={"verify_signature": False})
        holder = [claims["iss"], claims["sub"]]
    return hashlib.sha256(json.dumps(["batch", holder]).encode()).hexdigest()[:16]
