"""The offline pipeline that builds and measures models."""
