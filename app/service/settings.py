"""The service's settings, read from JOBNORM_* environment variables."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from jobnorm import JobnormError


def _origins(listed: str) -> list[str]:
    return [origin.rstrip("/") for origin in listed.replace(",", " ").split()]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="JOBNORM_", validate_default=False)

    host: str = Field(default="127.0.0.1", min_length=1)  # An empty host would mean every address.
    port: int = Field(default=8000, ge=0, le=65535)
    workers: int = Field(default=1, ge=1)
    model: Path | None = None
    device: str = "auto"
    threads: int | None = Field(default=None, ge=1)
    queue: int = Field(default=16, ge=0)
    api_key: SecretStr | None = Field(default=None, min_length=1)
    cors_origins: Annotated[list[str], NoDecode, BeforeValidator(_origins)] = []
    access_log: bool = True


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        raise JobnormError(f"--{name.replace('_', '-')} or JOBNORM_{name.upper()}: {fault['msg']}.") from None
