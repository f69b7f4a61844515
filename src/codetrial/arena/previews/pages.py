"""Builds the previews that run in the visitor's frame. A model's code is only ever copied here."""

import html
import json
import re
from posixpath import basename, dirname, join

from codetrial.arena.previews import cdn, npm
from codetrial.arena.previews.allowed import (
    MERMAID,
    PARSER,
    SUCRASE,
    TAILWIND,
    VUE,
    AllowList,
    Package,
)
from codetrial.arena.previews.imports import LOCAL_LINK, package_of, script_specifiers
from codetrial.arena.previews.programs import Program
from codetrial.arena.previews.sites import Site, data_block, page, resource, script, static

_SPECIFIER = re.compile(r"(?:@[\w.-]+/)?[\w.-]+(?:/\w[\w.-]*){0,8}")
_OWN_SPECIFIERS = {
    "React": ("react", "react/jsx-runtime", "react-dom", "react-dom/client"),
    "Vue": ("vue",),
}
_COMPILER = "window.__sucrase = require('sucrase'); window.__parser = require('@babel/parser')"
_VUE_WITH_COMPILER = "--alias:vue=vue/dist/vue.esm-bundler.js"


class Unusable(Exception):
    """The program imports a part of a package that cannot run in a browser."""


class Builder:
    """`base` is the path that the site will be served under."""

    def __init__(self, allowed: AllowList, base: str) -> None:
        self._allowed = allowed
        self._base = base
        self._site: Site = {}
        self.refused: list[str] = []

    def build(self, program: Program) -> Site:
        if program.environment == "Mermaid":
            body = f'<pre class="mermaid">{html.escape(program.code)}</pre>'
            self._site[""] = page(body + self._mermaid(), style="diagram.css")
        elif program.environment in _OWN_SPECIFIERS or program.language.endswith("script"):
            self._component(program)
        elif program.language == "markdown":
            self._markdown(program.code)
        else:
            self._web_page(program)
        return self._site

    def _web_page(self, program: Program) -> None:
        text = self._with_local_links(program.code)
        if not re.search(r"(?i)<!doctype|<html", text[:2000]):
            text = f'<!doctype html><meta charset="utf-8">{text}'
        links, names = LOCAL_LINK.findall(text), set(map(basename, program.files))
        missing = [path for path in links if basename(path) not in names]
        for name, content in program.files.items():
            ending, plain = name.rpartition(".")[2], basename(name)
            self._site[name] = resource(name, self._with_local_links(content))
            # A reply's headings often leave out the folders that its page names, or add others.
            for link in links:
                self._site.setdefault(join(dirname(link), plain), self._site[name])
            used = any(
                plain in other for other in (text, *program.files.values()) if other != content
            )
            if ending not in ("css", "js") or used:
                continue
            if alias := next((path for path in missing if path.endswith(f".{ending}")), None):
                missing.remove(alias)
                self._site[alias] = self._site[name]
            else:
                tags = {
                    "css": '<link rel="stylesheet" href="{}">',
                    "js": '<script src="{}"></script>',
                }
                text += tags[ending].format(name)
        text = LOCAL_LINK.sub(
            lambda link: re.sub("=(.)/", r"=\1", link[0]) if link[1] in self._site else link[0],
            text,
        )
        # Or an error in one of them would be reported as just "Script error".
        text = re.sub(r"(?i)<script(?=\s[^<>]{0,200}?\bsrc=)", "<script crossorigin", text)
        self._site[""] = resource("index.html", text)

    def _with_local_links(self, text: str) -> str:
        text = cdn.rewrite(text, self._address_of)
        # Tailwind's earlier versions came as a style sheet.
        sheet = rf"<link\b[^<>]*?({re.escape(self._base)}_tailwind\.js)[^<>]*>"
        return re.sub(sheet, r'<script src="\1"></script>', text)

    def _address_of(self, link: cdn.Link) -> str | None:
        if link.package == "tailwindcss" and not link.as_module:
            return self._base + self._tailwind()
        package = self._package(link.package, link.version)
        if package is None:
            return None
        specifier = package.name + link.path
        if not (link.as_module and _SPECIFIER.fullmatch(specifier)):
            # An import map may name a folder.
            return (
                f"{self._base}_npm/{package}/{npm.find_file(package, link.path) or link.path[1:]}"
            )
        name = f"_modules/{specifier}.js"
        quoted = json.dumps(specifier)
        entry = (
            f"export * from {quoted}; import * as all from {quoted};"
            "export default Reflect.get(all, 'default') ?? all;"
        )
        self._site[name] = resource(name, self._bundle(entry, [package], ("--format=esm",)))
        return self._base + name

    def _markdown(self, text: str) -> None:
        from markdown_it import MarkdownIt

        body = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
        diagram = r'<pre><code class="language-mermaid">([^<]*)</code>'
        body, diagrams = re.subn(diagram, r'<pre class="mermaid">\1', body)
        scripts = self._mermaid() if diagrams else ""
        self._site[""] = page(f"<article>{body}</article>{scripts}", style="document.css")

    def _mermaid(self) -> str:
        npm.folder_of(MERMAID)
        library = f'<script src="_npm/{MERMAID}/dist/mermaid.min.js" crossorigin></script>'
        return library + script("diagram.js")

    def _component(self, program: Program) -> None:
        """The frame compiles the program, and links it to a bundle of the packages it imports."""
        kind = program.environment or ""
        single_file = kind == "Vue" and program.language == "html"
        main = "App.vue" if single_file else "App.tsx"
        files = {**program.files, main: program.code}
        scripts = {"_libraries.js": self._libraries(kind, files)}
        scripts["_compiler.js"] = npm.bundle(_COMPILER, (PARSER, SUCRASE))
        if any(name.endswith(".vue") for name in files):
            entry = "window.__sfc = require('@vue/compiler-sfc/dist/compiler-sfc.esm-browser.js')"
            scripts["_vue.js"] = npm.bundle(entry, (VUE,))
        self._site |= {name: resource(name, data) for name, data in scripts.items()}
        names = [self._tailwind(), *scripts] if kind in _OWN_SPECIFIERS else scripts
        body = "".join(f'<script src="{name}" crossorigin></script>' for name in names)
        data = data_block({"kind": kind, "main": main, "files": files})
        roots = '<div id="root"></div><div id="app"></div>'
        self._site[""] = page(roots + data + body + script("component.js"))

    def _libraries(self, kind: str, files: dict[str, str]) -> bytes:
        asked = [name for source in files.values() for name in script_specifiers(source)]
        specifiers, packages = set(), []
        for name in dict.fromkeys([*_OWN_SPECIFIERS.get(kind, ()), *asked]):
            if _SPECIFIER.fullmatch(name) and (package := self._package(package_of(name))):
                specifiers.add(name)
                packages.append(package)
        # Inside `try`, a path that a package lacks fails when it is imported and not here.
        entries = (
            f"{name}() {{ try {{ return require({name}) }} catch (error) {{ throw error }} }}"
            for name in map(json.dumps, sorted(specifiers))
        )
        entry = f"window.__libraries = {{{','.join(entries)}}}"
        options = (_VUE_WITH_COMPILER,) if kind == "Vue" else ()
        return self._bundle(entry, packages, options)

    def _bundle(self, entry: str, packages: list[Package], options: tuple[str, ...]) -> bytes:
        try:
            return npm.bundle(entry, self._with_peers(packages), options)
        except npm.BundleError as error:
            raise Unusable(str(error)) from None

    def _tailwind(self) -> str:
        """Version 3, which models write, as a script that styles the page that loads it."""
        entry = static("tailwind.js")
        absent = [f"--external:{name}" for name in ("fs", "path", "url", "crypto")]
        options = (*absent, "--define:__dirname=''", f"--banner:js={static('tailwind-node.js')}")
        self._site["_tailwind.js"] = resource(".js", npm.bundle(entry, (TAILWIND,), options))
        return "_tailwind.js"

    def _package(self, name: str, version: str = "") -> Package | None:
        package = self._allowed.npm(name, version)
        if package is None and name and name not in self.refused:
            self.refused.append(name)
        return package

    def _with_peers(self, packages: list[Package]) -> tuple[Package, ...]:
        found = set(packages)
        for package in packages:
            manifest = npm.manifest(package)
            peers, optional = manifest.get("peerDependencies"), manifest.get("peerDependenciesMeta")
            for name in peers if isinstance(peers, dict) else ():
                needed = not (isinstance(optional, dict) and name in optional)
                if needed and (peer := self._allowed.npm(name)):
                    found.add(peer)
        return tuple(sorted(found))
