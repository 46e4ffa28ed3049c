// Adds bytecode to Pyodide's standard library: node compile_stdlib.mjs FOLDER
//
// Pyodide ships only the sources, and compiling those that it imports is most of each start. Only
// its own Python can make bytecode for it, so hatch_build.py runs this. The sources stay, for
// tracebacks to quote.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const ADD_BYTECODE = `
import difflib, hashlib  # the workbench imports these, beyond what Pyodide does
import py_compile, shutil, sys, zipfile

library = next(path for path in sys.path if path.endswith(".zip"))
specs = [getattr(module, "__spec__", None) for module in sys.modules.values()]
origins = {spec.origin for spec in specs if spec and spec.has_location}
shutil.copy(library, "compiled.zip")
with zipfile.ZipFile("compiled.zip", "a") as archive:
    for name in archive.namelist():
        origin = f"{library}/{name}"
        if origin not in origins:
            continue
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        source = archive.extract(name)
        py_compile.compile(source, "module.pyc", origin, doraise=True, invalidation_mode=mode)
        entry = zipfile.ZipInfo(f"{name}c")  # it has no date, so that every build is the same
        with open("module.pyc", "rb") as bytecode:
            archive.writestr(entry, bytecode.read(), zipfile.ZIP_DEFLATED)
`;

const folder = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")).href);
const python = await loadPyodide({ indexURL: folder, env: { PYTHONHASHSEED: "0" } });
python.runPython(ADD_BYTECODE);
writeFileSync(join(folder, "python_stdlib.zip"), python.FS.readFile("compiled.zip"));
