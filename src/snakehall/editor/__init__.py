"""What /code runs in the browser, on Pyodide, and the files that it needs."""
