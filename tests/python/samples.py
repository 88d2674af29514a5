"""What the module's tests work on."""
import xarray as xr

TEAM15 = "examples/measured/team15-900hz.csv"


def opened(file):
    """As xarray opens it, less HDF5's own note of the dimensions."""
    dataset = xr.load_dataset(file, engine="h5netcdf")
    for variable in dataset.variables.values():
        variable.attrs.pop("DIMENSION_LABELS", None)
    return dataset


def grooves(count=1, **defect):
    """A scenario that solves in milliseconds."""
    return {
        "geometry": "tube", "frequencies_hz": [1e5], "seed": 3, "tolerance": 0.01, "tube": {"inner_radius_mm": 9.84},
        "layer": [{"thickness_mm": 1.27, "conductivity_s_per_m": 1e6}],
        "probe": {"coil": [{"name": "lead", "inner_radius_mm": 7.5, "outer_radius_mm": 9, "height_mm": 1.5, "turns": 70,
                            "current_a": 0.01}]},
        "scan": {"x_mm": {"from": -8, "to": 8, "step": 1}},
        "case": [{"name": "groove", "count": count, "defects": [
            {"shape": "rectangle", "side": "far", "x_mm": {"min": -2, "max": 2}, "width_mm": {"min": 1, "max": 3},
             "height_mm": {"min": 0.2, "max": 0.9}, **defect}]}]}
