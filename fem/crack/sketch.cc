#include "foucault/fem/crack/sketch.h"

#include "foucault/fem/core/gauss.h"
#include "foucault/fem/crack/sheet_kernel.h"
#include "foucault/fem/plate/incident/receivers.h"
#include "foucault/fem/plate/incident/sound_plate.h"
#include "foucault/inspection/problem/probe_geometry.h"
#include "foucault/support/dense/factorisations.h"

namespace foucault::crack {
namespace {

/// A node whose metal is cut by a share f has the contact resistance of (1 - f)/f times this share of its own
/// entry. That is about its entry once its neighbours have answered, which makes the signal linear in f.
constexpr double contact_share = 0.5;
constexpr double least_coverage = 1e-4;

const Slot& slot_of(const Inspection& inspection) { return std::get<Slot>(inspection.defects.front().shape); }

/// The sheet of one crack at one frequency: K p = s a, with a the incident potential across it. A receiver's
/// flux changes by its own a'ᵀp.
class Sheet {
 public:
  Sheet(const Inspection& inspection, const Frequency& frequency, plate::WindingCache& windings)
      : centre_(inspection),
        frequency_(frequency),
        windings_(windings),
        lattice_(slot_of(inspection), inspection.setup) {
    for (int column = -lattice_.last_column(); column <= lattice_.last_column(); ++column)
      for (int row = 0; row < Lattice::rows; ++row)
        if (const double share = lattice_.coverage({column, row}, slot_of(centre_), 0);
            share > least_coverage) {
          nodes_.push_back({column, row});
          coverages_.push_back(share);
        }
    kernel_ = kernel_of(centre_);
    Eigen::MatrixXcd system = kernel_;
    for (Eigen::Index i = 0; i < system.rows(); ++i)
      system(i, i) *= 1 + contact_share * (1 / coverages_[i] - 1);
    incident_ = incident_of(centre_, 0);
    dipoles_ = Lu<Complex>(std::move(system)).solve(incident_);
  }

  /// To first order in its difference from the centre, as 2 aᵀp - pᵀK p is stationary in p.
  [[nodiscard]] std::vector<Complex> delta_of(const Inspection& inspection) const {
    const Slot &centre = slot_of(centre_), &slot = slot_of(inspection);
    const Complex offset = Complex(slot.x - centre.x, slot.z - centre.z) * std::polar(1.0, -slot.angle);
    const Setup& setup = inspection.setup;
    Eigen::VectorXcd contacts(std::ssize(nodes_));
    for (Eigen::Index i = 0; i < contacts.size(); ++i)
      contacts[i] = contact_share * kernel_(i, i) *
                    (lattice_.coverage(nodes_[i], slot, offset.real()) - coverages_[i]) /
                    std::pow(coverages_[i], 2);
    Eigen::MatrixXcd loads = incident_ + contacts.asDiagonal() * dipoles_;
    if (setup.specimen != centre_.setup.specimen || slot.width != centre.width)
      loads -= times(Eigen::MatrixXcd(kernel_of(inspection) - kernel_), dipoles_);
    Eigen::VectorXcd fluxes = fluxes_of(dipoles_, loads, setup);
    if (setup != centre_.setup || slot.angle != centre.angle || offset.imag() != 0) {
      const Eigen::MatrixXcd change = incident_of(inspection, offset.real()) - incident_;
      fluxes += fluxes_of(dipoles_, change, setup) + fluxes_of(change, dipoles_, setup);
    }
    const std::vector<Channel> channels = channels_of(setup);
    std::vector<Complex> delta(fluxes.begin(), fluxes.end());
    for (std::size_t i = 0; i < delta.size(); ++i)
      delta[i] *= frequency_.s * reading_per_flux(setup.probe, channels[i % channels.size()], frequency_);
    return delta;
  }

 private:
  /// Both have a column for each (position, channel).
  static Eigen::VectorXcd fluxes_of(const Eigen::MatrixXcd& read, const Eigen::MatrixXcd& driven,
                                    const Setup& setup) {
    const Eigen::Index channels = read.cols() / std::ssize(setup.scan.x_mm);
    Eigen::VectorXcd fluxes = Eigen::VectorXcd::Zero(read.cols());
    for (Eigen::Index column = 0; column < read.cols(); ++column)
      for (Eigen::Index coil = 0; coil < std::ssize(setup.probe.coils); ++coil)
        if (const double current = setup.probe.coils[coil].current; current != 0)
          fluxes[column] +=
              current * read.col(column).cwiseProduct(driven.col(column - column % channels + coil)).sum();
    return fluxes;
  }

  [[nodiscard]] Eigen::MatrixXcd kernel_of(const Inspection& inspection) const {
    const Slot& slot = slot_of(inspection);
    const Specimen& specimen = inspection.setup.specimen;
    // The kernel fills the opening with the metal's permeability, where it has that of air.
    const double width =
        slot.width / specimen.material_at((slot.top + slot.bottom) / 2).relative_permeability;
    const SheetKernel kernel(lattice_, specimen, frequency_.s, width);
    Eigen::MatrixXcd matrix(nodes_.size(), nodes_.size());
    for (std::size_t j = 0; j < nodes_.size(); ++j)
      for (std::size_t i = 0; i < nodes_.size(); ++i) matrix(i, j) = kernel.between(nodes_[i], nodes_[j]);
    return matrix;
  }

  /// On the lattice laid in that slot's plane, with the slot's middle `along` from the lattice's. The field
  /// is smooth along the crack, so each column takes it at its own place.
  [[nodiscard]] Eigen::MatrixXcd incident_of(const Inspection& inspection, double along) const {
    const Slot& slot = slot_of(inspection);
    const Scan& scan = inspection.setup.scan;
    const std::vector<double> kinks = lattice_.kinks();
    const double skin =
        inspection.setup.specimen.material_at((slot.top + slot.bottom) / 2).skin_depth(frequency_.highest_hz);
    const auto& rule =
        gauss_rule(static_cast<std::size_t>(std::min(2 + 2 * lattice_.row_step() / skin, 16.0)));
    std::vector<double> depths;
    RealRows weights((kinks.size() - 1) * rule.size(), Lattice::rows);
    for (std::size_t i = 0; i + 1 < kinks.size(); ++i)
      for (const auto& [position, weight] : rule) {
        const double depth = depths.emplace_back(std::lerp(kinks[i], kinks[i + 1], position));
        for (int row = 0; row < Lattice::rows; ++row)
          weights(std::ssize(depths) - 1, row) =
              lattice_.hat(row, depth) * weight * (kinks[i + 1] - kinks[i]) * lattice_.column_step();
      }

    plate::Receivers field(inspection.setup, frequency_, 0, 0, windings_);
    const Eigen::Index channels = std::ssize(channels_of(inspection.setup));
    const Complex way = std::polar(1.0, slot.angle);
    std::vector<SurfacePoint> points(2 * lattice_.last_column() + 1);
    ComplexRows of_x(points.size(), depths.size()), of_z = of_x;
    Eigen::MatrixXcd incident(nodes_.size(), std::ssize(scan.x_mm) * channels);
    for (Eigen::Index column = 0; column < incident.cols(); ++column) {
      const std::size_t position = column / channels;
      const Complex probe =
          Complex(scan.x_mm[position], scan.z_mm.empty() ? 0 : scan.z_mm[position]) * millimetre;
      for (int i = 0; i < std::ssize(points); ++i) {
        const Complex place = Complex(slot.x, slot.z) +
                              ((i - lattice_.last_column()) * lattice_.column_step() - along) * way - probe;
        points[i] = {place.real(), place.imag()};
      }
      const auto size = static_cast<std::size_t>(of_x.size());
      field.evaluate(column % channels, points, depths, {{of_x.data(), size}, {of_z.data(), size}});
      const ComplexRows rows = times(ComplexRows(way.real() * of_z - way.imag() * of_x), weights);
      for (std::size_t i = 0; i < nodes_.size(); ++i)
        incident(i, column) = rows(nodes_[i].column + lattice_.last_column(), nodes_[i].row);
    }
    return incident;
  }

  const Inspection& centre_;
  Frequency frequency_;
  plate::WindingCache& windings_;
  Lattice lattice_;
  std::vector<Lattice::Node> nodes_;
  std::vector<double> coverages_;
  Eigen::MatrixXcd kernel_;
  Eigen::MatrixXcd incident_;
  Eigen::MatrixXcd dipoles_;  ///< K⁻¹ a.
};

class Sketch : public Solver {
 public:
  Response solve(const Inspection& inspection) override { return solve_nearby(inspection, {}).front(); }

  std::vector<Response> solve_nearby(const Inspection& centre, std::span<const Inspection> nearby) override {
    std::vector<Response> responses{sound_response(centre.setup)};
    for (const Inspection& other : nearby)
      responses.push_back(other.setup == centre.setup ? responses.front() : sound_response(other.setup));
    for (const Frequency& frequency : centre.setup.drive.frequencies()) {
      const Sheet sheet(centre, frequency, windings_);
      for (std::size_t i = 0; i < responses.size(); ++i)
        std::ranges::copy(sheet.delta_of(i == 0 ? centre : nearby[i - 1]),
                          std::back_inserter(responses[i].delta));
    }
    return responses;
  }

  FieldMap fields(const Inspection& /*inspection*/, const Frequency& /*frequency*/, double /*x*/,
                  double /*z*/) override {
    throw Error("the sketch of a crack has no fields");
  }

 private:
  static Response sound_response(const Setup& setup) {
    const std::vector<Complex> readings = plate::sound_readings(setup);
    const Eigen::Index channels = std::ssize(channels_of(setup));
    Response response;
    for (auto first = readings.begin(); first != readings.end(); first += channels)
      for (std::size_t i = 0; i < setup.scan.x_mm.size(); ++i)
        response.base.insert(response.base.end(), first, first + channels);
    return response;
  }

  plate::WindingCache windings_;
};

bool is_lone_crack(const Inspection& inspection) {
  const Setup& setup = inspection.setup;
  const Specimen& specimen = setup.specimen;
  if (!specimen.has_z() || !specimen.features.empty() || !has_plain_probe(setup) || setup.drive.pulse ||
      inspection.defects.size() != 1 || !inspection.defects.front().is<Slot>() ||
      inspection.defects.front().material != Material{})
    return false;
  const auto [top, bottom] = metal_round(slot_of(inspection), specimen);
  return top < bottom && slot_of(inspection).lean == 0;
}

}  // namespace
}  // namespace foucault::crack

const foucault::Method foucault::crack_sketch{
    crack::is_lone_crack,
    [](double /*tolerance*/) -> std::unique_ptr<Solver> { return std::make_unique<crack::Sketch>(); }};
