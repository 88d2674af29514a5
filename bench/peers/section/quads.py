"""Tensor-product elements for one nonlinear layer with rectangular voids. The air is condensed onto its faces."""
import math
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.polynomial import legendre
from scipy.sparse.linalg import SuperLU, splu

import scenario as sc
from scenario import MM, MU0, Table


def factorise(matrix: sp.spmatrix) -> SuperLU:
    return splu(matrix.tocsc(), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})


def grid(breaks: list[float], seeds: list[tuple[float, float, float, float]]) -> np.ndarray:
    """Lines through every break. A seed (from, to, size, growth) bounds the spacing by size + growth * distance."""
    ends = np.unique(np.round(breaks, 9))
    lines, crowd = [ends[:1]], np.geomspace(1e-9, 0.5, 600)
    for a, b in zip(ends, ends[1:]):
        x = a + (b - a) * np.concatenate([[0], crowd, 1 - crowd[-2::-1], [1]])
        middle = (x[1:] + x[:-1]) / 2
        size = np.min([h + g * np.maximum(0, np.maximum(lo - middle, middle - hi)) for lo, hi, h, g in seeds], axis=0)
        count = np.concatenate([[0], np.cumsum(np.diff(x) / size)])
        lines.append(np.interp(np.linspace(0, count[-1], math.ceil(count[-1]) + 1)[1:], count, x))
    return np.concatenate(lines)


class Axis(NamedTuple):
    """Gauss points in metres, their weights, and the basis functions' values and slopes there."""
    points: np.ndarray
    weights: np.ndarray
    value: sp.csr_matrix
    slope: sp.csr_matrix


def axis(lines_mm: np.ndarray, order: int) -> Axis:
    """Lagrange elements on Lobatto nodes; the two end nodes are dropped, which makes A = 0 there."""
    nodes = np.concatenate([[-1], legendre.Legendre.basis(order).deriv().roots(), [1]])
    x, w = legendre.leggauss(order + 1)
    basis = np.linalg.inv(legendre.legvander(nodes, order))
    value, slope = legendre.legval(x, basis).T, legendre.legval(x, legendre.legder(basis)).T
    half = np.diff(lines_mm) * MM / 2
    local = (order * np.arange(len(half))[:, None] + np.arange(order + 1)).ravel()
    gather = sp.identity(order * len(half) + 1, format="csr")[local][:, 1:-1]
    return Axis((lines_mm[:-1, None] * MM + half[:, None] * (1 + x)).ravel(), np.outer(half, w).ravel(),
                sp.kron(sp.identity(len(half)), value, "csr") @ gather,
                sp.kron(sp.diags(1 / half), slope, "csr") @ gather)


def grids(s: Table, voids: list[sc.Box], x: float, size: float, skin: float,
          far: float) -> tuple[np.ndarray, np.ndarray]:
    (wall, _), = sc.layers(s, far)
    parts = [box for f in [sc.source(s, x), *sc.channels(s, x)] for box, _ in f.boxes]
    thickness, result = wall.sides()[1], []
    for k, ends in enumerate([(-far, far), (0 if s["geometry"] == "tube" else -far, far)]):
        def span(box: sc.Box) -> tuple[float, float]:
            return box[2 * k], box[2 * k + 1]

        seeds = [(*span(box), size * box.sides()[k], size) for box in parts]
        seeds += [(v, v, size**2 * min(box.sides()) / 30, 1.3 * size) for box in voids for v in span(box)]
        if k:  # skins on both faces, and a saturation front that crosses the wall
            seeds += [(v, v, size * skin / 2, size) for v in span(wall)] + [(*span(wall), size * skin, 2 * size)]
        else:  # the saturated zone's ends move along the wall
            low, high = min(b.x0 for b in parts + voids), max(b.x1 for b in parts + voids)
            seeds += [(low, high, 2 * size * thickness, 0.5 * size)]
        result.append(grid([*ends, *(v for box in parts + voids + [wall] for v in span(box))], seeds))
    return result[0], result[1]


class Model:
    """air a + curl' (volume H(curl a)) + value' (volume sigma value da/dt) = load, on the layer's unknowns."""

    def __init__(self, s: Table, case: Table, x: float, size: float, order: int, skin: float, far: float) -> None:
        assert s["geometry"] != "plate" and not s["probe"]["core"]
        assert all(defect["shape"] == "rectangle" for defect in case["defects"])
        (wall, _), = sc.layers(s, far)
        voids = [sc.bounds(sc.outline(s, defect)) for defect in case["defects"]]
        ax, ay = (axis(lines, order) for lines in grids(s, voids, x, size, skin, far))
        tube = s["geometry"] == "tube"
        px, py = (p.ravel() for p in np.meshgrid(ax.points / MM, ay.points / MM, indexing="ij"))
        area = np.outer(ax.weights, ay.weights).ravel()
        volume = area * (2 * math.pi * py * MM if tube else 1)
        value = sp.kron(ax.value, ay.value, "csr")
        bx = sp.kron(ax.value, ay.slope + sp.diags(tube / ay.points) @ ay.value, "csr")
        by = -sp.kron(ax.slope, ay.value, "csr")

        inside = wall.holds(px, py)
        weight = sp.diags(volume * ~inside / MU0)
        air = (bx.T @ weight @ bx + by.T @ weight @ by).tocsr()
        kept = np.unique(value[inside].indices)
        rest = np.setdiff1d(np.arange(air.shape[0]), kept)
        functionals = [sc.source(s, x), sc.source(s, x, "dc_a"), *sc.channels(s, x)]
        rows = np.array([(value, bx, by)[f.kind].T @ (f.weights(px, py) * (area if f.kind else volume))
                         for f in functionals])

        # Schur complement of the air; each functional gains a direct part from the sources.
        lu, coupling = factorise(air[rest][:, rest]), air[rest][:, kept].tocsc()
        face = np.flatnonzero(np.diff(coupling.indptr))
        block = sp.coo_matrix(np.hstack([coupling[:, face].T @ lu.solve(coupling[:, part].toarray())
                                         for part in np.array_split(face, 8)]))
        self.air = air[kept][:, kept] - sp.csr_matrix((block.data, (face[block.row], face[block.col])),
                                                      (len(kept),) * 2)
        solved = lu.solve(rows[:, rest].T.copy())
        condensed = rows[:, kept] - (coupling.T @ solved).T
        self.loads, self.readers = condensed[:2], condensed[2:]  # loads: alternating, then direct current
        self.direct = rows[2:, rest] @ solved[:, :2]
        self.value, self.bx, self.by = (m[inside][:, kept] for m in (value, bx, by))
        self.volume, self.x, self.y = volume[inside], px[inside], py[inside]
        self.in_void = sum((box.holds(self.x, self.y) for box in voids), np.zeros(len(self.x), bool))

    def mass(self, sigma: np.ndarray) -> sp.csr_matrix:
        return (self.value.T @ sp.diags(self.volume * sigma) @ self.value).tocsr()

    def stiffness(self, xx: np.ndarray, xy: np.ndarray, yx: np.ndarray, yy: np.ndarray) -> sp.csr_matrix:
        """For this tensor dH/dB at the Gauss points; the air is included."""
        xx, xy, yx, yy = (sp.diags(self.volume * part) for part in (xx, xy, yx, yy))
        return self.air + self.bx.T @ (xx @ self.bx + xy @ self.by) + self.by.T @ (yx @ self.bx + yy @ self.by)

    def divergence(self, hx: np.ndarray, hy: np.ndarray) -> np.ndarray:
        """The weak form's term of a field H, given with one column per time or harmonic."""
        return self.bx.T @ (self.volume[:, None] * hx) + self.by.T @ (self.volume[:, None] * hy)
