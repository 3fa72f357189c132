"""Graphviz's DOT, and dagitty's language, which adds `<-`, `<->` and `[latent]` to it."""

import re
from dataclasses import replace
from itertools import product
from typing import NamedTuple, NoReturn

from causalrates.errors import InputError
from causalrates.graphs.notations import ARROW, CIRCLE, TAIL, NamedGraph, from_marks

_COMMENT = r"//[^\n]*|\#[^\n]*|/\*[\s\S]*?\*/"
_OPENING = re.compile(
    rf'(?:\s|{_COMMENT})*+(?:strict\s+)?(digraph|graph|dag|pdag|mag|pag)\b\s*(?:"[^"]*"|[\w.]+)?\s*(?=\{{)',
    re.IGNORECASE,
)
_LINK = r"[<@]?-{1,2}[>@]|[<@]-{1,2}|-{2,3}|→"
_HTML = r"(?<==)\s*<(?:[^<>]|<[^<>]*>)*>"
# Graphviz shows a doubled backslash as one. dagitty knows no escape but \".
_QUOTED = {False: r'"(?:\\[\s\S]|[^"\\])*"', True: r'"(?:\\"|[^"])*"'}
_ESCAPE = {False: r'\\(["\\])|\\\n', True: r'\\(")'}
_PLAIN = r"-?\d*\.?\d+(?![\w.])|[\w.]+"

Attributes = dict[str, str]


class _Token(NamedTuple):
    kind: str  # "quoted", "plain", "link" or "sign"
    text: str
    start: int


def is_dot(text: str) -> bool:
    return _OPENING.match(text) is not None


def _arrow_mark(shape: str) -> str:
    return TAIL if shape == "none" else CIRCLE if shape in ("odot", "dot") else ARROW


def _marks(link: str, attributes: Attributes) -> tuple[str, str]:
    """At the left and the right end. In DOT the attributes decide, and `->` only sets their default."""
    signs = {"<": ARROW, ">": ARROW, "→": ARROW, "@": CIRCLE, "-": TAIL}
    if link[0] in "<@" or link[-1] == "@":
        return signs[link[0]], signs[link[-1]]
    # Tetrad writes both ends' shapes, and leaves out the dir=both without which Graphviz draws only the head.
    default = "both" if {"arrowtail", "arrowhead"} <= attributes.keys() else "forward" if link[-1] != "-" else "none"
    direction = attributes.get("dir", default)
    left = _arrow_mark(attributes.get("arrowtail", "normal")) if direction in ("back", "both") else TAIL
    right = _arrow_mark(attributes.get("arrowhead", "normal")) if direction in ("forward", "both") else TAIL
    return left, right


class _Parser:
    """Descends through the statements, and collects the nodes with their attributes and the edges with their marks."""

    def __init__(self, text: str, start: int, dagitty: bool, source: str) -> None:
        self.text, self.source, self.dagitty = text, source, dagitty
        kinds = {
            "skip": _COMMENT,
            "quoted": f"{_HTML}|{_QUOTED[dagitty]}",
            "link": _LINK,
            "plain": _PLAIN,
            "sign": r"\S",
        }
        pattern = re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in kinds.items()))
        tokens = [_Token(str(found.lastgroup), found[0], found.start()) for found in pattern.finditer(text, start)]
        self.waiting = [_Token("sign", "", len(text)), *(token for token in tokens[::-1] if token.kind != "skip")]
        self.nodes: dict[str, Attributes] = {}
        self.edges: list[tuple[str, str, str, str]] = []

    def fail(self, expected: str) -> NoReturn:
        token = self.waiting[-1]
        line = self.text.count("\n", 0, token.start) + 1
        raise InputError(
            f"Line {line} of {self.source} has {repr(token.text) if token.text else 'nothing more'} where {expected} "
            "should stand. Put names with spaces or punctuation in double quotes."
        )

    def takes(self, *texts: str) -> bool:
        """Pass over the next token if it is one of these signs or keywords."""
        found = self.waiting[-1].text.casefold() in texts
        if found:
            self.waiting.pop()
        return found

    def name(self) -> str:
        if self.waiting[-1].kind not in ("quoted", "plain"):
            self.fail("a name")
        token = self.waiting.pop()
        return re.sub(_ESCAPE[self.dagitty], r"\1", token.text[1:-1]).strip() if token.kind == "quoted" else token.text

    def attributes(self) -> Attributes:
        found = {}
        while self.takes("["):
            while not self.takes("]"):
                key = self.name()
                found[key] = self.name() if self.takes("=") else "true"
                self.takes(",", ";")
        return found

    def group(self, edge_defaults: Attributes) -> list[str]:
        """One node, or all those inside braces."""
        if not self.dagitty and self.takes("subgraph") and self.waiting[-1].text != "{":
            self.name()
        if self.takes("{"):
            return self.statements(dict(edge_defaults), closing="}")
        node = self.name()
        while self.takes(":"):  # a port says where on the node an edge is drawn
            self.name()
        self.nodes.setdefault(node, {})
        return [node, *self.group(edge_defaults)] if not self.dagitty and self.takes(",") else [node]

    def chain(self, edge_defaults: Attributes) -> list[str]:
        groups, links = [self.group(edge_defaults)], []
        while self.waiting[-1].kind == "link":
            links.append(self.waiting.pop().text)
            groups.append(self.group(edge_defaults))
        attributes = self.attributes()
        for node in [] if links else groups[0]:
            self.nodes[node] |= attributes
        attributes = edge_defaults | attributes
        if "invis" not in attributes.get("style", ""):  # such edges only steer the layout
            for lefts, link, rights in zip(groups, links, groups[1:], strict=False):
                self.edges += [(left, *_marks(link, attributes), right) for left, right in product(lefts, rights)]
        return [node for group in groups for node in group]

    def statements(self, edge_defaults: Attributes, closing: str) -> list[str]:
        nodes = []
        while not self.takes(closing):
            if len(self.waiting) == 1:
                self.fail("a closing brace")
            following = self.waiting[-2].text
            if following == "=":  # a setting of the whole graph
                self.name(), self.takes("="), self.name()
            elif following == "[" and self.takes("graph", "node"):
                self.attributes()
            elif following == "[" and not self.dagitty and self.takes("edge"):
                edge_defaults |= self.attributes()
            elif not self.takes(";", ","):
                nodes += self.chain(edge_defaults)
        return nodes


def parse_dot(text: str, source: str) -> NamedGraph:
    """Without an opening such as `dag {`, the text is the inside of one: `a -> b` on each line."""
    opening = _OPENING.match(text)
    dagitty = opening is None or "graph" not in opening[1].casefold()
    parser = _Parser(text, opening.end() if opening else 0, dagitty, source)
    try:
        parser.statements({}, closing="")
    except RecursionError:
        raise InputError(f"The braces of {source} are nested too deeply.") from None
    # causal-learn and igraph number the nodes, and keep the names in an attribute.
    labels = {node: own.get("name", own.get("label", node)) for node, own in parser.nodes.items()}
    numbered = all(node.isdigit() for node in labels) and len(set(labels.values())) == len(labels)
    names = labels if numbered else {node: node for node in labels}
    edges = [(names[left], at_left, at_right, names[right]) for left, at_left, at_right, right in parser.edges]
    graph = from_marks(names.values(), edges, source)

    def marked(*flags: str) -> frozenset[str]:
        return frozenset(names[node] for node, own in parser.nodes.items() if own.keys() & set(flags))

    return replace(graph, latent=graph.latent | marked("latent", "unobserved"), selected=marked("selected"))
