"""The rules of secrecy behind `pbp.render.view`."""
