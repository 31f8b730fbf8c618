"""Seeded image pipelines, each under a schedule that a careful person might write.

A pipeline is one to three operators in a row, on a grey, planar or interleaved image.

usage: generated_pipelines.py SEED     prints that pipeline
"""

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass, field

SIDE = 1536
NUMPY = {"u8": "uint8", "u16": "uint16", "f32": "float32"}
WIDER = {"u8": "u16", "u16": "u32", "f32": "f32"}


@dataclass
class Case:
    """Shapes are numpy's, so dimension 0 comes last."""

    output: str
    inputs: dict[str, tuple[str, tuple[int, ...]]]
    shape: tuple[int, ...]
    params: dict[str, tuple[str, float]] = field(default_factory=dict)


@dataclass
class Stage:
    name: str
    # How it is read: at one point, at several nearby, or anywhere.
    use: str = "point"
    is_reduction: bool = False


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.element = self.pick(["u8", "u8", "u16", "f32"])
        self.layout = self.pick(["grey", "grey", "grey", "planar", "interleaved"])
        self.channels = self.pick([3, 3, 4])
        self.lanes = self.pick({"u8": [16, 32], "u16": [8, 16], "f32": [8, 8, 16]}[self.element])
        self.has_c = self.layout != "grey"
        self.lines: list[str] = []
        self.schedule: list[str] = []
        self.params: dict[str, tuple[str, float]] = {}
        self.stages: list[Stage] = []
        self.kinds: list[str] = []
        self.size = SIDE if self.layout == "grey" else SIDE * 2 // 3
        self.input_size = self.size
        self.names = 0

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def at(self, name: str, x: str = "x", y: str = "y", c: str = "c") -> str:
        return f"{name}({x}, {y}, {c})" if self.has_c else f"{name}({x}, {y})"

    def define(self, stem: str, value: str, use: str = "point") -> str:
        self.stages.append(Stage(self.fresh(stem), use))
        self.lines.append(f"func {self.at(self.stages[-1].name)} = {value}")
        return self.stages[-1].name

    def reduce(self, stem: str, start: str, step: Callable[[str], str]) -> str:
        name = self.define(stem, start)
        self.stages[-1].is_reduction = True
        self.lines.append(f"update {self.at(name)} = {step(self.at(name))}")
        return name

    def source(self, use: str) -> str:
        self.stages[-1].use = use
        return self.stages[-1].name

    def param(self, stem: str, kind: str, value: float) -> str:
        name = self.fresh(stem)
        self.lines.append(f"param {name}: {kind}")
        self.params[name] = (kind, value)
        return name

    def domain(self, bounds: str) -> str:
        name = self.fresh("r")
        self.lines.append(f"rdom {name}({bounds})")
        return name

    def mean(self, values: list[str], weights: list[int]) -> str:
        wide = WIDER[self.element]
        terms = [
            f"{wide}({value})" + (f" * {weight}" if weight > 1 else "")
            for value, weight in zip(values, weights, strict=True)
        ]
        if self.element == "f32":
            return f"({' + '.join(terms)}) * {1 / sum(weights):.6f}"
        return f"{self.element}(({' + '.join(terms)} + {sum(weights) // 2}) / {sum(weights)})"

    def along(self, axis: str, name: str, coordinate: str) -> str:
        return self.at(name, **{axis: coordinate.replace("@", axis)})

    def stencil(self) -> None:
        weights = self.pick([[1, 2, 1], [1, 1, 1], [1, 4, 6, 4, 1], [1, 2, 3, 4, 3, 2, 1]])
        for axis in self.pick(["xy", "yx"]):
            source = self.source("nearby")
            offsets = range(-(len(weights) // 2), len(weights) // 2 + 1)
            taps = [self.along(axis, source, f"@ + {offset}") for offset in offsets]
            self.define("smooth", self.mean(taps, weights))

    def gradient(self) -> None:
        source = self.source("nearby")
        across, down = (
            f"absd({self.along(axis, source, '@ + 1')}, {self.along(axis, source, '@ - 1')})"
            for axis in "xy"
        )
        is_float = self.element == "f32"
        self.define(
            "slope", f"{across} + {down}" if is_float else f"saturating_add({across}, {down})"
        )

    def window(self) -> None:
        is_square = self.random.random() < 0.35
        radius = self.param("radius", "i32", self.pick([1, 2] if is_square else [2, 3, 5]))
        span = f"-{radius}, 2 * {radius} + 1"
        combine = self.pick(["sum", "sum", "max", "min"])
        for axes in ["xy"] if is_square else self.pick([["x", "y"], ["y", "x"], ["x"]]):
            r = self.domain(", ".join(span for _ in axes))
            moved = {axis: f"{axis} + {r}.{part}" for axis, part in zip(axes, "xy", strict=False)}
            tap = self.at(self.source("nearby"), **moved)
            if combine != "sum":
                start = f"{self.element}({0 if combine == 'max' else 255})"
                self.reduce("extreme", start, lambda old, tap=tap: f"{combine}({old}, {tap})")
                continue
            wide = WIDER[self.element]
            total = self.reduce(
                "total", f"{wide}(0)", lambda old, t=tap, w=wide: f"{old} + {w}({t})"
            )
            count = " * ".join(f"(2 * {radius} + 1)" for _ in axes)
            self.define("mean", f"{self.element}({self.at(total)} / {wide}({count}))")

    def shrink(self) -> None:
        factor = self.pick([2, 2, 3, 4])
        weights = self.pick([[1] * factor, [1, 3, 3, 1] if factor == 2 else [1, 2, 1]])
        for axis in self.pick(["xy", "yx"]):
            source = self.source("nearby")
            taps = [self.along(axis, source, f"{factor} * @ + {i}") for i in range(len(weights))]
            self.define("small", self.mean(taps, weights))
        self.size //= factor

    def enlarge(self) -> None:
        factor = self.pick([2, 2, 4])
        is_nearest = self.random.random() < 0.3
        wide = WIDER[self.element]
        for axis in "xy":
            source = self.source("nearby")
            near, far = (self.along(axis, source, f"@ / {factor} + {i}") for i in range(2))
            weight = f"{wide}({axis} % {factor})"
            blend = f"{wide}({near}) * ({factor} - {weight}) + {wide}({far}) * {weight}"
            self.define("large", near if is_nearest else f"{self.element}(({blend}) / {factor})")
        self.size = min(self.size * factor, 2048)

    def turn(self) -> None:
        last = self.size - 1
        moved = self.pick([{"x": f"{last} - x"}, {"x": "y", "y": "x"}])
        self.define(
            "turned", self.at(self.source("anywhere" if "y" in moved else "point"), **moved)
        )

    def scan(self) -> None:
        axis = self.pick("xyy")
        name = self.define("scan", self.at(self.source("point")), "own")
        r = self.domain(f"1, {self.size - 1}")
        here, before = (self.along(axis, name, f"{r}.x{back}") for back in ("", " - 1"))
        self.lines.append(f"update {here} = {self.mean([before, here], [3, 1])}")
        self.schedule.append(f"{name}.compute_root().parallel(y, 16).vectorize(x, {self.lanes})")
        self.schedule.append(
            f"{name}.update(0).parallel(y)"
            if axis == "x"
            else f"{name}.update(0).split(x, xo, xi, 128, GuardWithIf)"
            f".reorder(xi, {r}.x, xo).vectorize(xi, {self.lanes}).parallel(xo)"
        )
        # What comes next may read beyond the scanned square.
        inside = {axis: f"clamp({axis}, 0, {self.size - 1})" for axis in "xy"}
        self.define("scanned", self.at(name, **inside), "edge")

    def lookup(self) -> None:
        table = self.fresh("table")
        entries = 256 if self.element == "u8" else self.pick([256, 1024])
        self.lines.append(f"func {table}(i) = {self.element}(sqrt(f32(i)) * 7.5)")
        self.schedule.append(f"{table}.compute_root()")
        index = f"i32({self.at(self.source('point'))})"
        if self.element != "u8":
            index = f"clamp({index}, 0, {entries - 1})"
        self.define("mapped", f"{table}({index})")

    def tone(self) -> None:
        value = self.at(self.source("point"))
        gain = self.param("gain", "f32", 1.25)
        level = self.param("level", self.element, 90)
        choices = [f"select({value} > {level}, {value}, {value} / 2)"]
        if self.element == "f32":
            choices += [f"clamp({value} * {gain} + {level}, 0.0, 255.0)", f"sqrt({value}) * {gain}"]
        else:
            choices += [
                f"{self.element}_sat(f32({value}) * {gain} + 0.5)",
                f"{self.element}_sat(widening_mul({value}, {level}) / 64)",
                f"lerp({value}, saturating_sub({value}, {level}), {level})",
            ]
        self.define("toned", self.pick(choices))

    def mix(self) -> None:
        source = self.source("nearby")
        value = self.mean([self.at(source, c=str(c)) for c in range(3)], [5, 9, 2])
        self.has_c = False
        self.define("luma", value)

    def read_input(self) -> None:
        x, y = ("1", "2") if self.layout == "interleaved" else ("0", "1")
        at_x, at_y = (f"clamp({v}, img.min({d}), img.max({d}))" for v, d in (("x", x), ("y", y)))
        self.lines.append(f"input img: {self.element}[{3 if self.has_c else 2}]")
        if self.layout == "interleaved":
            self.schedule.append(
                f"img.dim(0).set_bounds(0, {self.channels}).dim(1).set_stride({self.channels})"
            )
            self.define("edge", f"img(c, {at_x}, {at_y})")
        else:
            self.define("edge", self.at("img", at_x, at_y))

    def place_stages(self) -> None:
        """A stage that is read at several points gets storage, unless it only reads the input."""
        vectors = f"vectorize(x, {self.lanes})"
        strips = self.pick(["store_at(out, yo).compute_at(out, yi)", "compute_at(out, yo)"])
        # Only the stages after the last that is computed whole can be computed in strips.
        is_last_part = True
        consumer: str | None = "out"
        for stage in reversed(self.stages[1:]):
            is_scan = stage.name.startswith("scan") and not stage.name.startswith("scanned")
            is_stored = stage.use != "point" and not stage.name.startswith("scanned")
            if is_scan:
                is_last_part = False
            elif is_stored and is_last_part and stage.use == "nearby":
                level = strips if self.is_by_rows() else "compute_at(out, yo)"
                self.schedule.append(f"{stage.name}.{level}.{vectors}")
            elif is_stored:
                is_last_part = False
                self.schedule.append(f"{stage.name}.compute_root().parallel(y, 16).{vectors}")
            elif stage.is_reduction and consumer is not None and self.random.random() < 0.5:
                self.schedule.append(f"{stage.name}.compute_at({consumer}, x).{vectors}")
            else:
                # A reduction that is left alone is computed in each lane of its consumer.
                consumer = None if stage.is_reduction else consumer
                continue
            consumer = None if is_scan or stage.is_reduction else stage.name
            if stage.is_reduction:
                self.schedule.append(f"{stage.name}.update(0).{vectors}")

    def is_by_rows(self) -> bool:
        return not (self.has_c and self.layout == "interleaved")

    def write_output(self) -> tuple[int, ...]:
        value = self.at(self.source("point"))
        rows = (
            f"out.split(y, yo, yi, {self.pick([16, 32])}).parallel(yo).vectorize(x, {self.lanes})"
        )
        if not self.is_by_rows():
            n = self.channels
            self.lines.append(f"func out(c, x, y) = {value}")
            self.schedule += [
                f"out.dim(0).set_bounds(0, {n}).dim(1).set_stride({n})",
                f"{rows}.bound(c, 0, {n}).unroll(c)",
            ]
            return (self.size, self.size, n)
        self.lines.append(f"func {self.at('out')} = {value}")
        self.schedule.append(rows)
        return (self.channels,) * self.has_c + (self.size, self.size)

    def generate(self) -> tuple[str, Case]:
        self.read_input()
        operators = [self.stencil, self.gradient, self.window, self.window, self.shrink]
        operators += [self.enlarge, self.turn, self.scan, self.lookup, self.tone]
        operators += [self.mix] * self.has_c
        for operator in self.random.sample(operators, self.pick([1, 2, 2, 3])):
            self.kinds.append(operator.__name__)
            operator()
        shape = self.write_output()
        self.place_stages()
        side, n = self.input_size, self.channels
        given = {"grey": (side, side), "planar": (n, side, side), "interleaved": (side, side, n)}
        heading = f"# {self.element} {self.layout}: {', '.join(self.kinds)}"
        text = [heading, *self.lines, "output out", "", "schedule fast {"]
        text += [f"  {line}" for line in self.schedule] + ["}", ""]
        element = NUMPY[self.element]
        inputs = {"img": (element, given[self.layout])}
        return "\n".join(text), Case(element, inputs, shape, self.params)


def generate(seed: int) -> tuple[str, Case]:
    return Generator(seed).generate()


if __name__ == "__main__":
    print(generate(int(sys.argv[1]))[0], end="")
