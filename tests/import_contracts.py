"""A contract for import-linter, whose own can only forbid libraries by name."""

import sys

from importlinter import Contract, ContractCheck, fields, output


class StandardLibraryOnly(Contract):
    modules = fields.ListField(subfield=fields.StringField())

    def check(self, graph, verbose):
        reached = set().union(*(graph.find_upstream_modules(name, True) for name in self.modules))
        libraries = {name.partition(".")[0] for name in reached}
        libraries -= {"snakehall", *sys.stdlib_module_names}
        return ContractCheck(kept=not libraries, metadata={"libraries": sorted(libraries)})

    def render_broken_contract(self, check):
        output.print_error(f"They import {', '.join(check.metadata['libraries'])}.")
