"""One game between players. It needs only the standard library, so it runs in a browser too."""
