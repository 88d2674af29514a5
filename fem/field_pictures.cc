#include "foucault/fem/field_pictures.h"

#include <vtkCellArray.h>
#include <vtkCellType.h>
#include <vtkCleanPolyData.h>
#include <vtkContourFilter.h>
#include <vtkDecimatePolylineFilter.h>
#include <vtkDoubleArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStripper.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <algorithm>
#include <cmath>

#include "foucault/fem/make_solver.h"
#include "foucault/fem/nonlinear/nonlinear_solver.h"
#include "foucault/fem/steel_picture.h"
#include "foucault/inspection/problem/probe_geometry.h"
#include "foucault/inspection/problem/time_slot.h"
#include "foucault/support/error.h"
#include "foucault/support/files.h"

namespace foucault {
namespace {

vtkSmartPointer<vtkUnstructuredGrid> grid_in_millimetres(const FieldMap& fields) {
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  for (const FieldSample& sample : fields.samples)
    points->InsertNextPoint(sample.position[0] / millimetre, sample.position[1] / millimetre,
                            sample.position[2] / millimetre);
  const bool is_flat = fields.cell_kind == FieldMap::CellKind::triangle;
  vtkNew<vtkCellArray> cells;
  for (std::size_t i = 0; i < fields.cells.size(); ++i) {
    if (i % (is_flat ? 3 : 8) == 0) cells->InsertNextCell(is_flat ? 3 : 8);
    cells->InsertCellPoint(static_cast<vtkIdType>(fields.cells[i]));
  }
  auto grid = vtkSmartPointer<vtkUnstructuredGrid>::New();
  grid->SetPoints(points);
  grid->SetCells(is_flat ? VTK_TRIANGLE : VTK_HEXAHEDRON, cells);
  return grid;
}

/// `value(sample, component)` fills it.
template <class Value>
void add_point_array(vtkUnstructuredGrid& grid, const FieldMap& fields, const std::string& name,
                     int components, const Value& value) {
  vtkNew<vtkDoubleArray> array;
  array->SetName(name.c_str());
  array->SetNumberOfComponents(components);
  for (const FieldSample& sample : fields.samples)
    for (int i = 0; i < components; ++i) array->InsertNextValue(value(sample, i));
  grid.GetPointData()->AddArray(array);
}

using VectorField = std::array<Complex, 3> FieldSample::*;
constexpr std::array<std::pair<const char*, VectorField>, 3> vector_fields{
    {{"A", &FieldSample::a}, {"B", &FieldSample::b}, {"J", &FieldSample::j}}};

void add_magnitude(vtkUnstructuredGrid& grid, const FieldMap& fields, const std::string& name,
                   VectorField field) {
  add_point_array(grid, fields, name + "_abs", 1, [&](const FieldSample& at, int) {
    return std::sqrt(std::norm((at.*field)[0]) + std::norm((at.*field)[1]) + std::norm((at.*field)[2]));
  });
}

/// Adds the loss, which all field files have.
void write_grid(vtkUnstructuredGrid* grid, const FieldMap& fields, const std::filesystem::path& file) {
  add_point_array(*grid, fields, "loss_density", 1,
                  [](const FieldSample& at, int) { return at.loss_density; });
  if (fields.cell_kind == FieldMap::CellKind::triangle)
    add_point_array(*grid, fields, "relative_permeability", 1,
                    [](const FieldSample& at, int) { return at.relative_permeability; });
  for (const auto& [name, member] : {std::pair("B_peak", &Magnetisation::peak_b),
                                     {"differential_permeability", &Magnetisation::differential_permeability},
                                     {"hysteresis_loss_density", &Magnetisation::hysteresis_loss}}) {
    if (fields.magnetisation.empty()) break;
    add_point_array(*grid, fields, name, 1, [&, part = member](const FieldSample& at, int) {
      return fields.magnetisation[&at - fields.samples.data()].*part;
    });
  }
  grid->GetPointData()->SetActiveScalars("B_abs");

  vtkNew<vtkXMLUnstructuredGridWriter> writer;
  writer->SetInputData(grid);
  writer->SetCompressionLevel(1);
  writer->WriteToOutputStringOn();
  if (writer->Write() == 0) throw Error("{}: VTK could not encode the fields", file.string());
  write_file(file, writer->GetOutputString());
}

constexpr int even_line_count = 24;
constexpr int lines_per_decade = 4;

/// Lines amid `count` equal steps from `low` to `high`, joined end to end, in millimetres.
vtkSmartPointer<vtkPolyData> contours_of(vtkUnstructuredGrid* grid, const char* name, int count, double low,
                                         double high) {
  const double step = (high - low) / count;
  grid->GetPointData()->SetActiveScalars(name);
  vtkNew<vtkContourFilter> contours;
  contours->SetInputData(grid);
  contours->GenerateValues(count, low + step / 2, high - step / 2);
  // Neighbouring cells have samples of their own, so their pieces meet only to rounding.
  vtkNew<vtkCleanPolyData> merged;
  merged->SetInputConnection(contours->GetOutputPort());
  merged->SetTolerance(1e-6);
  merged->ConvertLinesToPointsOff();
  vtkNew<vtkStripper> joined;
  joined->SetInputConnection(merged->GetOutputPort());
  joined->JoinContiguousSegmentsOn();
  joined->Update();
  return joined->GetOutput();
}

/// Most points crowd into the skin. A figure that had to thin them would leave too few for the open air.
vtkSmartPointer<vtkPolyData> without_needless_points(vtkPolyData* lines, double error_mm) {
  vtkNew<vtkDecimatePolylineFilter> filter;
  filter->SetInputData(lines);
  filter->SetTargetReduction(0.99);
  filter->SetMaximumError(error_mm * error_mm);  // it compares squared distances
  filter->Update();
  return filter->GetOutput();
}

/// Whether the field over a plate is the same all round a coil's axis, so that its flux lines lie in a plane.
bool is_round_about(const Coil& driver, const Setup& setup) {
  const auto keeps_symmetry = [&](const ProbePiece& piece) {
    const bool is_passive =
        piece.kind == ProbePiece::Kind::sensor ||
        (piece.kind == ProbePiece::Kind::coil && setup.probe.coils[piece.index].current == 0);
    return is_passive || (piece.axis == Axis::y && piece.straight == std::array{0.0, 0.0} &&
                          piece.place.x == driver.place.x && piece.place.z == driver.place.z);
  };
  return setup.specimen.has_z() && setup.probe.tilt == 0 &&
         std::ranges::all_of(pieces_of(setup), keeps_symmetry);
}

constexpr double nonlinear_picture_tolerance = 0.02;

/// Makes the drive read the bias, if there is one, or else the fundamental, and returns its frequency.
double read_strongest_field(Setup& setup, double frequency_hz) {
  const bool is_biased =
      std::ranges::any_of(setup.probe.coils, [](const Coil& coil) { return coil.bias != 0; });
  const double drive_hz = setup.drive.harmonic_at(frequency_hz).drive_hz;
  setup.drive.harmonics = {{drive_hz, is_biased || drive_hz == 0 ? 0 : 1}};
  return setup.drive.harmonics.front().frequency_hz();
}

/// The least amplitude of the flux through a pick-up of a tube; infinite if there is none.
template <class Flux>
double faintest_pick_up(const Setup& setup, const FieldMap& fields, double probe_x, const Flux& flux) {
  double faintest = infinity;
  for (const Coil& coil : setup.probe.coils) {
    if (setup.specimen.geometry != Geometry::tube || coil.current != 0) continue;
    const auto nearest = std::ranges::min_element(fields.samples, {}, [&](const FieldSample& at) {
      return std::hypot(at.position[0] - probe_x - coil.place.x, at.position[1] - coil.outer_radius);
    });
    faintest = std::min(faintest, std::abs(flux(*nearest)));
  }
  return faintest;
}

}  // namespace

void write_fields(const FieldMap& fields, const std::filesystem::path& file) {
  const vtkSmartPointer<vtkUnstructuredGrid> grid = grid_in_millimetres(fields);
  const auto add_phasor = [&](const std::string& name, VectorField field) {
    add_point_array(*grid, fields, name + "_re", 3,
                    [&](const FieldSample& at, int i) { return (at.*field)[i].real(); });
    add_point_array(*grid, fields, name + "_im", 3,
                    [&](const FieldSample& at, int i) { return (at.*field)[i].imag(); });
    add_magnitude(*grid, fields, name, field);
  };
  for (const auto& [name, field] : vector_fields) add_phasor(name, field);
  write_grid(grid, fields, file);
}

void write_instant(const FieldMap& fields, const std::filesystem::path& file) {
  const vtkSmartPointer<vtkUnstructuredGrid> grid = grid_in_millimetres(fields);
  for (const auto& [name, member] : vector_fields) {
    add_point_array(*grid, fields, name, 3,
                    [field = member](const FieldSample& at, int i) { return (at.*field)[i].real(); });
    add_magnitude(*grid, fields, name, member);
  }
  write_grid(grid, fields, file);
}

FluxLines flux_lines(const Inspection& inspection, double frequency_hz, double probe_x) {
  Inspection pictured{in_time_slot(inspection.setup, 0), inspection.defects};
  const Setup& setup = pictured.setup;
  const Coil& driver = *std::ranges::find_if(
      setup.probe.coils, [](const Coil& coil) { return coil.current != 0 || coil.bias != 0; });
  if (!has_2d_probe(setup) && !is_round_about(driver, setup)) return {};

  // Lines are straight between the nodes. A tube's long cells need a high order to have enough of those.
  const double picture_tolerance = setup.specimen.geometry == Geometry::tube ? 1e-5 : 1e-2;
  std::erase_if(pictured.defects, [](const Body& defect) { return defect.is_3d(); });
  std::erase_if(pictured.setup.specimen.features,
                [](const Feature& feature) { return feature.body.is_3d(); });
  FluxLines found;
  const bool is_nonlinear = nonlinear_method.can_solve(pictured);
  if (is_nonlinear) frequency_hz = read_strongest_field(pictured.setup, frequency_hz);
  found.frequency_hz = frequency_hz;
  found.fields = make_solver(is_nonlinear ? nonlinear_picture_tolerance : picture_tolerance)
                     ->fields(pictured, frequency_hz, probe_x, -driver.place.z);
  const FieldMap& fields = found.fields;
  const vtkSmartPointer<vtkUnstructuredGrid> grid = grid_in_millimetres(fields);
  // The flux between a point and the axis is 2πrA; in a planar problem it is A itself.
  const auto flux = [&](const FieldSample& at) {
    if (setup.specimen.geometry == Geometry::planar) return at.a[2];
    return at.a[2] * (setup.specimen.geometry == Geometry::tube ? at.position[1]
                                                                : at.position[0] - probe_x - driver.place.x);
  };
  double strongest = 0;
  for (const FieldSample& at : fields.samples) strongest = std::max(strongest, std::abs(flux(at)));
  const double faintest = std::max(faintest_pick_up(setup, fields, probe_x, flux) / strongest, 1e-8);

  if (frequency_hz > 0 && faintest < 0.5 / even_line_count) found.per_decade = lines_per_decade;
  vtkSmartPointer<vtkPolyData> contours;
  if (found.per_decade > 0) {
    const int decades = static_cast<int>(std::ceil(0.5 - std::log10(faintest)));
    add_point_array(*grid, fields, "flux", 1, [&](const FieldSample& at, int) {
      return std::fmax(std::log10(std::abs(flux(at)) / strongest), -decades - 1);
    });
    contours = contours_of(grid, "flux", decades * lines_per_decade, -decades, 0);
  } else {
    add_point_array(*grid, fields, "flux", 1, [&](const FieldSample& at, int) { return flux(at).real(); });
    const double* range = grid->GetPointData()->GetArray("flux")->GetRange();
    contours = contours_of(grid, "flux", even_line_count, range[0], range[1]);
  }
  contours = without_needless_points(contours, 1e-3 * driver.outer_radius / millimetre);
  vtkNew<vtkIdList> ids;
  for (contours->GetLines()->InitTraversal(); contours->GetLines()->GetNextCell(ids) != 0;) {
    std::vector<SectionPoint>& line = found.lines.emplace_back();
    for (const vtkIdType id : *ids) {
      const double* point = contours->GetPoint(id);
      line.push_back(section_point(setup.specimen, {point[0] * millimetre, point[1] * millimetre}));
    }
  }
  return found;
}

}  // namespace foucault
