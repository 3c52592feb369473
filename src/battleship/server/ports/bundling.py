"""Joins the page's ES modules into one, so that a browser need not ask for a hundred files.

Each module becomes a function that runs once and returns its exports. That means the same as long
as there is no circle of imports and no export is assigned again, so only the forms of `import` and
`export` that the page is written in are accepted.
"""

import posixpath
import re
from collections.abc import Mapping

_IMPORT = re.compile(r'^import (?:\* as (\w+)|(\{[^}]*\})) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(
    r"^export (?=(?:const|class|function\*?|async function\*?) ([\w$]+))", re.MULTILINE
)
_OTHER_FORM = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def bundle(entry: str, sources: Mapping[str, str]) -> str:
    """A module to be served beside `entry`. What is not in `sources` is left for it to import."""
    parts: list[str] = []
    variables: dict[str, str] = {}

    def add(path: str, importers: tuple[str, ...]) -> str:
        """Returns the variable that holds the module's exports."""
        if path in importers:
            raise ValueError(f"{path} imports itself, through {importers[-1]}")
        if path in variables:
            return variables[path]
        variables[path] = variable = f"$module{len(variables)}"
        if path not in sources:
            address = posixpath.relpath(path, posixpath.dirname(entry))
            parts.append(f'import * as {variable} from "./{address}";')
            return variable

        def as_constants(found: re.Match[str]) -> str:
            whole, names, address = found.groups()
            other = posixpath.normpath(posixpath.join(posixpath.dirname(path), address))
            wanted = whole or names.replace(" as ", ": ")
            return f"const {wanted} = {add(other, (*importers, path))};"

        text = _IMPORT.sub(as_constants, sources[path])
        exports, text = ", ".join(_EXPORT.findall(text)), _EXPORT.sub("", text)
        if line := _OTHER_FORM.search(text):
            raise ValueError(f"{path} cannot be bundled: write `{line[0]}` in a plainer form")
        parts.append(
            f"// {path}\nconst {variable} = (() => {{\n{text}return {{ {exports} }};\n}})();"
        )
        return variable

    add(entry, ())
    return "\n\n".join(parts) + "\n"
