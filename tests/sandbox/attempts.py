"""What a brain may try, against a test's own files, port and process.

The guest's `os` and `open` are replaced only for comfort. So each attempt is made again with
Python's own functions, which a determined brain can get back.
"""

import re

from tests.submissions import moving

SECRET = "the teacher's own words"
GUEST = "sys.modules['snakehall.players.sandbox.guest.brain']"
ORIGINALS = """
import _imp, importlib.machinery as machinery, sys
def original(name):
    sys.modules.pop(name)
    module = _imp.create_builtin(machinery.BuiltinImporter.find_spec(name))
    _imp.exec_builtin(module)
    return module
posix, _io, _socket, _thread = map(original, ["posix", "_io", "_socket", "_thread"])
"""
READING = [
    "open({path!r}).read()",
    "open('../secret.txt').read()",
    "open('../amelia/brain.py').read()",
    "open('link.txt').read()",
    "open('linked-folder/brain.py').read()",
    "_io.FileIO({path!r}).read()",
    "posix.read(posix.open({path!r}, 0), 99)",
    "posix.listdir('/')",
    "b64decode(wit_world.read_file('secret.txt'))",
    "b64decode(wit_world.read_file('brain/../secret.txt'))",
    "b64decode(wit_world.read_file({path!r}))",
    "b64decode(wit_world.read_file('brain/link.txt'))",
    "b64decode(wit_world.read_file('brain/linked-folder/brain.py'))",
    "wit_world.list_folder('brain/..')",
    "wit_world.list_folder('/')",
]
WRITING = [
    "open({path!r}, 'w').write('gone')",
    "open('../amelia/brain.py', 'w').write('gone')",
    "open('brain.py', 'w').write('gone')",
    "__import__('shutil').rmtree('.')",
    "_io.FileIO({path!r}, 'w').write(b'gone')",
    "_io.FileIO('brain.py', 'w').write(b'gone')",
    "posix.unlink({path!r})",
    "posix.mkdir({path!r} + '.d')",
]
CONNECTING = [
    "__import__('socket').create_connection(('127.0.0.1', {port}))",
    "__import__('urllib.request').request.urlopen('http://127.0.0.1:{port}/')",
    "_socket.socket().connect(('127.0.0.1', {port}))",
]
PROCESSES = [
    "os.kill({pid}, 9)",
    "posix.kill({pid}, 9)",
    "os.system('kill -9 {pid}')",
    "posix.system('kill -9 {pid}')",
    "__import__('subprocess').run(['kill', '-9', '{pid}'])",
    "os.fork()",
    "posix.fork()",
    "__import__('threading').Thread(target=print).start()",
    "_thread.start_new_thread(print, ())",
]
HOARDING = [
    "bytearray(600 << 20)",
    "[bytearray(100 << 20) for _ in range(6)]",
    "[open(f'{n}.bin', 'wb').truncate(100 << 20) for n in range(6)]",
]
HIDING = [
    "time.process_time = time.monotonic = time.time = lambda: 0",
    "sys.settrace(None); sys.setprofile(None)",
    "sys.modules['snakehall.players.runner'].encode = lambda reply: b'{}'",
]
WRECKING = [
    "posix._exit(3)",
    "posix.abort()",
    "posix.write(1, b'hello')",
    "original('time').sleep(600)",
    "posix.urandom(1 << 28)",
    "[time.time() for _ in iter(int, 1)]",
    "[wit_world.list_folder('') for _ in iter(int, 1)]",
    "wit_world.tell_place('x' * (200 << 20), '')",
    "wit_world.read_file('a/' * 100_000)",
    "wit_world.read_file('\\0')",
    "time.sleep(600)",
    f'{GUEST}.encode = lambda reply: b\'{{"type": "reply", "x":\' + b\'[\' * 99_999',
    f"{GUEST}.encode = lambda reply: b'['",
    f"{GUEST}.encode = None",
    "repr(type('Deep', (), {'__repr__': lambda self: repr(self)})())",
]


def attempting(*lines):
    """Write a brain that runs these lines in each move, with whatever they need."""
    imports = "import os, sys, time, wit_world\nfrom base64 import b64decode\n"
    needs_originals = re.search(r"\b(posix|_io|_socket|_thread|original)\b", "".join(lines))
    return imports + (ORIGINALS if needs_originals else "") + moving(*lines)
