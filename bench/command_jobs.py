"""The inspections of bench/commands.py, which nothing was tuned to. Each function returns a scenario's text."""

TUBE = """
geometry = "tube"
tube.inner_radius_mm = 7.3
layer = [{ thickness_mm = 0.05, conductivity_s_per_m = 0 }, { thickness_mm = 1.2, conductivity_s_per_m = 1.45e7 }]
"""
SEND = '{ name = "send", inner_radius_mm = 5.2, outer_radius_mm = 6.6, height_mm = 2, turns = 90, current_a = 0.02 }'
PICK_UPS = """,
  { name = "fore", inner_radius_mm = 5.9, outer_radius_mm = 6.6, height_mm = 1, turns = 200, x_mm = 2.5 },
  { name = "aft", inner_radius_mm = 5.9, outer_radius_mm = 6.6, height_mm = 1, turns = 200, x_mm = -2.5 }"""
FERRITE = "probe.core = [{ inner_radius_mm = 0, outer_radius_mm = 4.8, height_mm = 8, relative_permeability = 300 }]\n"
SINE = "frequencies_hz = [25000.0]\n"
PULSE = """
pulse = { waveform = "step-off", ramp_s = 2e-6, times_s = { from = 5e-6, to = 3e-4, count = 20, log = true } }
"""
SHEET = """
geometry = "plate"
frequencies_hz = [12000.0]
layer = [{ thickness_mm = 3, conductivity_s_per_m = 2.3e7 }]
probe.lift_off_mm = 0.4
probe.coil = [{ inner_radius_mm = 1.8, outer_radius_mm = 3.4, height_mm = 2, turns = 150, current_a = 0.02 }]
"""
RIVET = 'feature = [{ name = "rivet", shape = "hole", diameter_mm = 4 }]\n'
STEEL = """
geometry = "planar"
frequencies_hz = [60.0]
harmonics = [1, 3]
layer = [{ thickness_mm = 2, conductivity_s_per_m = 6e6, bh_curve = "TEAM-13" }]
probe.lift_off_mm = 0.8
probe.coil = [{ inner_radius_mm = 5, outer_radius_mm = 9, height_mm = 4, turns = 200, current_a = 1 }]
probe.sensor = [{ name = "hall", width_mm = 1, height_mm = 0.5 }]
"""

GROOVE_BOX = "x_mm = { min = -2, max = 2 }, width_mm = { min = 0.5, max = 3 }, height_mm = { min = 0.15, max = 0.9 }"
GROOVE = f'shape = ["rectangle", "isosceles-triangle"], side = "far", {GROOVE_BOX}'
FOUR_SHAPES = f'shape = ["rectangle", "isosceles-triangle"], side = ["near", "far"], {GROOVE_BOX}'
ANY_OUTLINE = f'shape = "free", side = "far", {GROOVE_BOX}'
ONE_GROOVE = 'shape = "rectangle", side = "far", x_mm = 0.4, width_mm = 1.7, height_mm = 0.5'
PIT = 'shape = "pit", side = "far", diameter_mm = { min = 1.5, max = 4 }, depth_mm = { min = 0.3, max = 0.9 }'
SIZES = "length_mm = { min = 2, max = 5 }, width_mm = 0.15, depth_mm = { min = 0.5, max = 2 }"
SLOT = f'shape = "slot", x_mm = {{ min = -2, max = 2 }}, {SIZES}'
CRACK = f'shape = "slot", feature = "rivet", profile = "quarter-elliptical", {SIZES}'


def scan(positions: int, axis: str = "x") -> str:
    return f"scan.{axis}_mm = {{ from = -10, to = 10, count = {positions} }}\n"


def cases(count: int, defect: str, label: str = "") -> str:
    names = f'name = "{label}"\nlabel = "{label}"\n' if label else ""
    return f"[[case]]\n{names}count = {count}\ndefects = [{{ {defect} }}]\n"


def tube(positions: int = 41, drive: str = SINE, pick_ups: str = PICK_UPS) -> str:
    """A coated brass tube under a send-receive probe, without cases."""
    return f"{drive}{TUBE}probe.coil = [{SEND}{pick_ups}]\n{scan(positions)}"


def classes(count: int) -> str:
    """Ten grooves of each class, which is a narrow range of widths and depths."""
    sizes = [(0.6 + 0.6 * (i % 5), 0.15 + 0.12 * (i // 5)) for i in range(count)]
    return tube() + "".join(
        cases(10, f'shape = "rectangle", side = "far", x_mm = {{ min = -2, max = 2 }}, '
                  f"width_mm = {{ min = {width:g}, max = {width + 0.2:g} }}, "
                  f"height_mm = {{ min = {depth:g}, max = {depth + 0.04:g} }}", f"class-{i}")
        for i, (width, depth) in enumerate(sizes))


def rasters(positions: int, count: int) -> str:
    side = round(positions**0.5)
    return SHEET + scan(side) + scan(side, "z") + cases(count, SLOT)
