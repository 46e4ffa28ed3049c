"""What a server does with pupils' work, besides saving it and letting a room play it.

The runtime passes these requests on, since it knows no game itself.
"""
